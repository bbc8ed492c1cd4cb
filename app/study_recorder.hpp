#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "db/run_writer.hpp"
#include "runner/session.hpp"

namespace dipper {

enum class Saving {
  each_trial,  ///< on disk before the next begins; a failure pauses the run
  in_batches,  ///< for trials that can be simulated again; a failure ends the command
};

/// Writes one run to a study file. The run exists only once it has begun a trial.
class StudyRecorder final : public Recorder {
 public:
  /// `design_change` is recorded with the run, unless it is empty.
  StudyRecorder(const StudyFile& study, const ProtocolRecord& protocol, RunRecord run,
                Saving saving, std::string design_change);

  void begin(const TrialPlan& plan) override;
  void commit(const TrialRecord& record) override;
  void notice(const std::string& text) override;
  /// Call it last.
  void end(Ending ending);

 private:
  /// Does `work` in one transaction, in which it makes the run if that is still to be done.
  void write(const std::function<void(RunWriter&)>& work);
  void write_batch();

  const StudyFile& study_;
  const ProtocolRecord& protocol_;
  RunRecord run_;
  Saving saving_;
  std::string design_change_;
  std::optional<RunWriter> writer_;
  int saved_ = 0;
  std::vector<TrialRecord> batch_;
  std::chrono::steady_clock::time_point batch_began_ = std::chrono::steady_clock::now();
};

}  // namespace dipper
