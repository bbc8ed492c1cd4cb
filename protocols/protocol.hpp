#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/records.hpp"
#include "core/station.hpp"
#include "protocols/procedure.hpp"
#include "protocols/sections.hpp"
#include "protocols/source.hpp"
#include "protocols/task.hpp"
#include "protocols/variables.hpp"
#include "stimuli/pattern.hpp"

namespace dipper {

/// A study's design, for one station. Stimuli and the timeline stay as text, because they take a
/// meaning only with a trial's variables (see SceneBuilder).
struct Protocol {
  Source source;
  Station station;

  std::string name;
  std::string description;
  int seed = 0;
  Luminance background;
  std::string instructions;
  Messages messages;

  std::vector<Variable> variables;
  std::vector<Node> conditions;  ///< at least one
  StimulusContext context;
  Node stimuli;
  Node timeline;
  Node always;
  Task task;
  Feedback feedback;

  /// One for each condition; null after a mistake.
  std::vector<std::shared_ptr<const Procedure>> procedures;
  Arrangement arrangement;
  /// For a procedure whose chooser needs a model of the observer, which analysis/ supplies.
  std::function<std::unique_ptr<Chooser>(const Protocol&, Key)> start_chooser;
  ExtraTrials practice;
  ExtraTrials catch_trials;
  Breaks breaks;
  TimingRule timing;
  int sessions = 1;
  bool split = false;         ///< the sessions share one pass of the procedure
  std::vector<Phase> phases;  ///< at least one; together they cover every session

  std::vector<Node> analyses;

  /// The position in `phases` of a session's phase.
  [[nodiscard]] int phase_of(int session) const;
  /// Whether a session's trials depend on the subject's earlier sessions.
  [[nodiscard]] bool looks_back() const;
  /// The most trials in one pass of the procedure, over all conditions.
  [[nodiscard]] int pass_trials() const;
  /// Whether the procedure varies anything. One with a mistake is taken to.
  [[nodiscard]] bool has_levels() const;
  /// Every `$name` that a trial can have.
  [[nodiscard]] std::vector<std::string> variable_names() const;
  /// Addresses the draws that are the same for every subject.
  [[nodiscard]] Key study_key() const { return Key(seed) / "study"; }

  /// A trial's variables. `drawn` holds a value for each of `variables`; a phase, a condition, the
  /// level, a practice or catch trial and `--set` then each override what comes before them.
  [[nodiscard]] Node bind(Node drawn, int phase, int condition, const std::optional<Measure>& level,
                          TrialRole role, Mistakes& mistakes) const;

  /// What a study file keeps. Call it after check_protocol(), which opens every file.
  [[nodiscard]] ProtocolRecord record() const;
};

/// The level of a condition's practice trials. Empty if its procedure varies nothing.
std::optional<Measure> easiest_level(const Protocol& protocol, int condition);

/// The variables of some trial at the easiest level. `key` addresses those that are drawn.
Node sample_variables(const Protocol& protocol, int phase, int condition, Key key,
                      Mistakes& mistakes);

/// Reads all that does not depend on a trial's variables; check_protocol() builds the rest.
Protocol read_protocol(Source source, Station station, Mistakes& mistakes);

/// The top level of a protocol, and each section that is not a family of kinds.
std::vector<Description> describe_protocol();
bool is_protocol_field(std::string_view name);

}  // namespace dipper
