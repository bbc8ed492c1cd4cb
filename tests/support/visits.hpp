#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/command.hpp"
#include "runner/session.hpp"
#include "runner/virtual/virtual_rig.hpp"
#include "tests/support/process.hpp"

namespace dipper {

/// A quick protocol, `small`, with conditions, blocks, practice, catch trials, drawn variables and
/// noise. Each of its 3 sessions has 2 practice trials and 26 others.
std::string small_protocol();
inline constexpr const char* small_observer = "{kind: psychometric, threshold: 4%}";

/// Simulates small.yaml, which it writes unless the folder has it, into `db`.
Outcome simulate_small(const Folder& folder, const std::string& db, const std::string& subject,
                       const Words& more = {});

/// What `dipper run` does with these arguments, saving each trial, but on a virtual rig.
struct VirtualVisit {
  Arguments::Given given;
  std::string observer = small_observer;
  std::function<void(VirtualRig&)> prepare = [](VirtualRig&) {};
  std::function<void(const TrialRecord&, VirtualRig&)> on_saved = [](const TrialRecord&,
                                                                     VirtualRig&) {};

  /// Whether the subject had a session left.
  bool attend() const;  // NOLINT(*-nodiscard)
};
VirtualVisit small_visit(const Folder& folder, const std::string& db, const std::string& subject);
/// Presses Escape once this trial, after practice, has been saved.
VirtualVisit stopping_after(int trial, VirtualVisit visit);

/// Each trial of a study, with all that an interruption must not change.
std::vector<std::string> trial_facts(const std::string& path);

}  // namespace dipper
