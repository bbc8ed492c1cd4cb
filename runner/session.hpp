#pragma once

#include <string>
#include <vector>

#include "protocols/sequencer.hpp"
#include "runner/rig.hpp"

namespace dipper {

/// Where a session's trials go. It is called only between trials.
class Recorder {
 public:
  virtual ~Recorder() = default;
  /// Each returns once the fact is safe. If it throws SaveFailed, the run pauses and calls again.
  virtual void begin(const TrialPlan& plan) = 0;
  virtual void commit(const TrialRecord& record) = 0;
  /// Something for the experimenter to read.
  virtual void notice(const std::string& text) = 0;
};

/// Where a session stands before it is run or resumed.
struct SessionState {
  SessionId id;
  std::vector<std::vector<TrialRecord>> earlier;  ///< each earlier session's trials, if split
  std::vector<TrialRecord> done;
  int showings = 0;  ///< how often the next trial has been begun already
  /// Nobody has vouched for the station's timing, so mistimed trials are only flagged.
  bool pilot_station = false;
};

enum class Ending { finished, stopped };

/// Runs what is left of a session: instructions, trials, feedback, scores and breaks.
Ending run_session(SceneBuilder& builder, const SessionState& state, const Rig& rig,
                   Recorder& recorder);

}  // namespace dipper
