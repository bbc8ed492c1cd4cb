#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "protocols/measures.hpp"
#include "protocols/protocol.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

class ConstantTrack final : public Track {
 public:
  ConstantTrack(std::vector<Measure> levels, int trials, Key key)
      : levels_(std::move(levels)),
        trials_(trials),
        order_(key.permutation(levels_.empty() ? 0 : trials)) {}

  [[nodiscard]] int remaining() const override { return trials_ - done_; }
  [[nodiscard]] std::optional<Measure> level() const override {
    if (levels_.empty()) return std::nullopt;
    return levels_[order_[done_] % levels_.size()];
  }
  void tell(const Answer& /*answer*/) override { ++done_; }

 private:
  std::vector<Measure> levels_;
  int trials_;
  std::vector<int> order_;
  int done_ = 0;
};

class ConstantStimuli final : public Procedure {
 public:
  explicit ConstantStimuli(Fields& fields) : place_(fields.place()) {
    constexpr Range counts{1, most_trials_a_pass};
    const auto levels =
        fields.maybe<Node>({"levels", "A list, or {from, to, count, spacing: linear or log}."});
    const auto repeats =
        fields.maybe<int>({"repeats", "Trials at each level of each condition.", required, counts});
    const auto trials = fields.maybe<int>(
        {"trials", "Instead of `repeats`: trials in each condition.", required, counts});
    if (levels) levels_ = read_levels(*levels, "levels", fields);
    std::ranges::stable_sort(levels_, {}, &Measure::value);
    if (!fields.sound()) return;
    shown_ = levels_;

    const long cells = std::max(1L, std::ssize(levels_));
    const long total = trials ? *trials : cells * repeats.value_or(0);
    if (repeats.has_value() == trials.has_value()) {
      fields.mistake("trials", "constant stimuli need either `repeats` or `trials`",
                     "Give one of them");
    } else if (total % cells != 0) {
      fields.mistake("trials",
                     fmt::format("{} trials cannot be shared evenly by {} levels", total, cells),
                     "Give `repeats` instead");
    }
    trials_ = static_cast<int>(std::min(total, most_trials_a_pass + 1L));
  }

  [[nodiscard]] int trials() const override { return trials_; }
  [[nodiscard]] std::vector<Measure> levels() const override { return levels_; }
  [[nodiscard]] std::unique_ptr<Track> start(const Outset& outset) const override {
    return constant_track(shown_, trials_, outset.key);
  }

  /// A fit must be told the durations that were really shown.
  [[nodiscard]] std::shared_ptr<const Procedure> settled(const Protocol& protocol,
                                                         int /*condition*/,
                                                         Mistakes& mistakes) const override {
    if (levels_.empty() || levels_.back().unit != Unit::seconds ||
        !feeds_field(protocol.arrangement.vary,
                     {"for", "gap", "delay", "fade_in", "fade_out", "timeout", "fresh_every"},
                     protocol.source.tree))
      return nullptr;
    auto own = std::make_shared<ConstantStimuli>(*this);
    const Scale scale = protocol.station.scale();
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      const int frames = scale.frames({levels_[i].value});
      own->shown_[i].value = scale.duration(frames).value;
      if (i == 0 || own->shown_[i].value != own->shown_[i - 1].value ||
          levels_[i].value == levels_[i - 1].value)
        continue;
      mistakes.add(place_,
                   fmt::format("{} and {} would both last {}", levels_[i - 1].label(),
                               levels_[i].label(), count_of(frames, "frame")),
                   "Keep one of them, or write the levels in frames");
    }
    return own;
  }

 private:
  Place place_;
  // As written, so that `check` refuses one that is far from whole frames.
  std::vector<Measure> levels_;
  std::vector<Measure> shown_;
  int trials_ = 0;
};

}  // namespace

std::unique_ptr<Track> constant_track(std::vector<Measure> levels, int trials, Key key) {
  return std::make_unique<ConstantTrack>(std::move(levels), trials, key);
}

ProcedureKind constant_kind() {
  return {"constant", "Constant stimuli: each level equally often, in random order.",
          [](Fields& fields) -> std::shared_ptr<const Procedure> {
            return std::make_shared<ConstantStimuli>(fields);
          }};
}

}  // namespace dipper
