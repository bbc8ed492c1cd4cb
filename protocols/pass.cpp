#include "protocols/pass.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "protocols/protocol.hpp"

namespace dipper {
namespace {

std::vector<std::vector<int>> group_conditions(const Protocol& protocol) {
  std::vector<std::vector<int>> groups;
  std::map<std::string, std::size_t> positions;
  for (int i = 0; i < std::ssize(protocol.conditions); ++i) {
    std::string values;
    for (const std::string& name : protocol.arrangement.blocked_by) {
      const Node* value = protocol.conditions[i].find(name);
      values +=
          name == "condition" ? std::to_string(i) : to_json(value != nullptr ? *value : Node{});
    }
    const auto [position, is_new] = positions.try_emplace(values, groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(i);
  }
  return groups;
}

/// Row `row` of a Latin square in which each item follows each other equally often (Williams
/// 1949). An odd count needs 2 x count rows.
std::vector<int> balanced_order(int count, int row) {
  std::vector<int> order(count);
  for (int i = 0; i < count; ++i)
    order[i] = ((i % 2 == 1 ? (i + 1) / 2 : count - i / 2) + row) % count;
  if (count % 2 == 1 && row / count % 2 == 1) std::ranges::reverse(order);
  return order;
}

}  // namespace

Pass::Pass(const Outset& outset, int counterbalance_row)
    : arrangement_(outset.protocol.arrangement),
      key_(outset.key),
      counterbalance_row_(counterbalance_row),
      groups_(group_conditions(outset.protocol)) {
  const auto& procedures = outset.protocol.procedures;
  std::vector<std::vector<Answer>> earlier(procedures.size());
  for (const Answer& answer : outset.earlier) earlier[answer.condition].push_back(answer);
  for (int i = 0; i < std::ssize(procedures); ++i) {
    tracks_.push_back(procedures[i]->start(
        {outset.protocol, outset.session, key_ / "track" / i, std::move(earlier[i])}));
    remaining_ += tracks_.back()->remaining();
    likely_remaining_ += tracks_.back()->likely_remaining();
  }
  if (procedures.front()->traits().uses_chooser) {
    chooser_ = procedures.front()->start_chooser(
        {outset.protocol, outset.session, key_ / "chooser", outset.earlier});
  }
  choose();
}

void Pass::tell(const Answer& answer) {
  Track& track = *tracks_[condition_];
  remaining_ -= track.remaining();
  likely_remaining_ -= track.likely_remaining();
  track.tell(answer);
  remaining_ += track.remaining();
  likely_remaining_ += track.likely_remaining();
  if (chooser_ && answer.success) {
    chooser_->tell(answer);
    if (chooser_->ended()) remaining_ = 0;
  }
  choice_.reset();
  ++done_;
  ++in_block_;
  choose();
}

const Chooser::Choice& Pass::choice() const {
  if (!choice_) choice_ = chooser_->choose(groups_[group_]);
  return *choice_;
}

int Pass::remaining_in(const std::vector<int>& group) const {
  int sum = 0;
  for (const int condition : group) sum += tracks_[condition]->remaining();
  return sum;
}

void Pass::choose() {
  if (ended()) return;
  const bool full = arrangement_.block > 0 && in_block_ == arrangement_.block;
  if (group_ < 0 || full || remaining_in(groups_[group_]) == 0) {
    ++block_;
    in_block_ = 0;
    do {  // each round gives every group one block
      if (round_.empty()) {
        const auto count = static_cast<int>(groups_.size());
        round_ = arrangement_.counterbalance ? balanced_order(count, counterbalance_row_ + rounds_)
                                             : (key_ / "round" / rounds_).permutation(count);
        std::ranges::reverse(round_);
        ++rounds_;
      }
      group_ = round_.back();
      round_.pop_back();
    } while (remaining_in(groups_[group_]) == 0);
  }
  // Drawing in proportion to the trials left makes every interleaving equally likely.
  int ticket = (key_ / "interleave").below(remaining_in(groups_[group_]), done_);
  for (const int condition : groups_[group_]) {
    condition_ = condition;
    ticket -= tracks_[condition]->remaining();
    if (ticket < 0) break;
  }
}

}  // namespace dipper
