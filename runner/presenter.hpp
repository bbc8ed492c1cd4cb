#pragma once

#include <optional>

#include "runner/rig.hpp"

namespace dipper {

struct Presentation {
  /// Empty if the trial was interrupted before it was answered.
  std::optional<TrialRecord> record;
  Interruption interruption = Interruption::none;
};

/// Shows one trial, frame by frame, and takes its response. From its first frame to its last it
/// allocates nothing, reads no disk and computes no pixels.
///
/// Frames follow the clock: after a late frame the next is skipped, so that a step still ends on
/// time and motion keeps its speed.
Presentation present(const Trial& trial, const Rig& rig);

}  // namespace dipper
