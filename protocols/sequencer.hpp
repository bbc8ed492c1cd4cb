#pragma once

#include <optional>
#include <vector>

#include "protocols/pass.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

/// Plans one session's trials: practice, the pass with its catch trials, and the second pass.
/// Its state is a function of the outcomes that it is told, so telling them again resumes it.
class Sequencer {
 public:
  /// `earlier` has the records of each earlier session. They matter if the protocol looks back.
  Sequencer(const Protocol& protocol, SessionId session,
            const std::vector<std::vector<TrialRecord>>& earlier = {});

  /// The next trial, until it is told how that went. Empty at the session's end.
  [[nodiscard]] std::optional<TrialPlan> next() const;
  void tell(const TrialRecord& record);

  /// Trials after practice: how many are done, and the most that the session can have.
  [[nodiscard]] int done() const { return done_; }
  [[nodiscard]] int total() const;

 private:
  [[nodiscard]] bool catch_trial_is_next() const;
  [[nodiscard]] int main_left() const;
  [[nodiscard]] TrialPlan plan(TrialRole role, int trial, int block, int condition,
                               std::optional<Measure> level) const;

  const Protocol& protocol_;
  SessionId session_;
  Pass pass_;
  int quota_;  // of the pass's trials, in this session
  int blocks_before_ = 0;
  int practice_left_;
  int catch_left_;
  int done_ = 0;
  int last_block_ = 1;
  std::vector<TrialPlan> first_pass_;  // kept for a double pass
  std::size_t repeated_ = 0;
};

/// What a procedure learns from one of its trials.
Answer answer_of(const Protocol& protocol, int session, const TrialRecord& record);

/// The most trials that a session has after practice.
int session_trials(const Protocol& protocol, int session);

}  // namespace dipper
