#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "protocols/procedure.hpp"

namespace dipper {

/// One pass of the procedure through all conditions: which comes next, and where blocks end.
class Pass {
 public:
  Pass(const Outset& outset, int counterbalance_row);

  [[nodiscard]] bool ended() const { return remaining_ == 0; }
  [[nodiscard]] int remaining() const { return remaining_; }
  /// Fewer than remaining() if the procedure may stop early.
  [[nodiscard]] int likely_remaining() const {
    return chooser_ ? chooser_->likely_remaining(remaining_) : likely_remaining_;
  }
  /// These describe the next trial.
  [[nodiscard]] int condition() const { return chooser_ ? choice().condition : condition_; }
  [[nodiscard]] std::optional<Measure> level() const {
    return chooser_ ? choice().level : tracks_[condition_]->level();
  }
  [[nodiscard]] int block() const { return block_; }

  void tell(const Answer& answer);

 private:
  void choose();
  [[nodiscard]] const Chooser::Choice& choice() const;
  [[nodiscard]] int remaining_in(const std::vector<int>& group) const;

  const Arrangement& arrangement_;
  Key key_;
  int counterbalance_row_;
  std::vector<std::unique_ptr<Track>> tracks_;
  std::unique_ptr<Chooser> chooser_;
  mutable std::optional<Chooser::Choice> choice_;  // made on demand, so that resuming is quick
  std::vector<std::vector<int>> groups_;           // conditions that may share a block
  std::vector<int> round_;  // the groups still to come in this round, last first
  int rounds_ = 0;
  int group_ = -1;
  int block_ = 0;
  int in_block_ = 0;
  int done_ = 0;
  int remaining_ = 0;
  int likely_remaining_ = 0;  // in the tracks
  int condition_ = 0;
};

}  // namespace dipper
