// What makes a procedure of a QUEST+ search, whatever its model.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "protocols/procedures/adaptive.hpp"
#include "protocols/procedures/quest_search.hpp"
#include "protocols/protocol.hpp"

namespace dipper {
namespace {

/// Eight bytes each.
constexpr double most_quest_entries = 64e6;
/// A session that starts from earlier ones may be precise enough at once, and should still check.
constexpr int least_quest_trials = 10;

class QuestChooser final : public Chooser {
 public:
  QuestChooser(QuestSearch search, double precision, double among_best, Key key)
      : search_(std::move(search)), precision_(precision), among_best_(among_best), key_(key) {}

  Choice choose(const std::vector<int>& conditions) override {
    const QuestSpace::Stimulus& stimulus =
        search_.among_best(conditions, among_best_, key_.uniform(told_));
    return {stimulus.condition, stimulus.level};
  }
  void tell(const Answer& answer) override {
    search_.tell(answer.condition, answer.level, answer.success.value_or(false));
    ++told_;
    if (precision_ > 0) sd_ratio_ = search_.threshold_sd() / precision_;
  }
  [[nodiscard]] bool ended() const override {
    return told_ >= least_quest_trials && sd_ratio_ <= 1;
  }
  /// The threshold's sd falls about as 1 / trials at first, and as its square root later.
  [[nodiscard]] int likely_remaining(int most) const override {
    if (std::isinf(sd_ratio_)) return most;
    const double in_all =
        std::max<double>(least_quest_trials, std::ceil(told_ * sd_ratio_ * std::sqrt(sd_ratio_)));
    return static_cast<int>(std::clamp<double>(in_all - told_, 0, most));
  }

 private:
  QuestSearch search_;
  double precision_;
  double among_best_;
  Key key_;
  int told_ = 0;
  double sd_ratio_ = HUGE_VAL;  // of the threshold's posterior to the one that is sought
};

/// A chooser that has one condition to itself.
class QuestTrack final : public Track {
 public:
  QuestTrack(QuestChooser chooser, int trials) : chooser_(std::move(chooser)), left_(trials) {}

  [[nodiscard]] int remaining() const override { return chooser_.ended() ? 0 : left_; }
  [[nodiscard]] int likely_remaining() const override { return chooser_.likely_remaining(left_); }
  [[nodiscard]] std::optional<Measure> level() const override {
    if (!level_) level_ = chooser_.choose({0}).level;
    return level_;
  }
  void tell(const Answer& answer) override {
    --left_;
    if (!answer.success) return;
    chooser_.tell({.level = answer.level, .success = answer.success});
    level_.reset();
  }

 private:
  mutable QuestChooser chooser_;
  mutable std::optional<Measure> level_;  // chosen on demand, so that resuming is quick
  int left_;
};

class QuestProcedure final : public Procedure {
 public:
  QuestProcedure(QuestModel model, std::vector<Measure> levels, Fields& fields)
      : model_(std::move(model)),
        levels_(std::move(levels)),
        unit_(levels_.empty() ? Unit::none : levels_.back().unit),
        traits_(read_adaptive_traits(fields)),
        place_(fields.place()) {
    constexpr Range rates{0, 0.5};
    lapses_ = read_grid(
        fields, {"lapse", "The lapse rate, or a grid of them. The default is 2%.", required, rates},
        Unit::fraction, {0.02});
    guesses_ =
        read_grid(fields,
                  {"guess", "The guess rate, or a grid of them. The default follows from the task.",
                   required, rates},
                  Unit::fraction, {0});
    has_guess_ = fields.has("guess");
    traits_.aims_at_half =
        has_guess_ && std::ranges::all_of(guesses_, [](double rate) { return rate < 0.25; });
    trials_ = fields.get<int>({"trials",
                               model_.joint ? "The most trials, in all conditions together."
                                            : "The most trials in each condition.",
                               required,
                               {1, most_trials_a_pass}});
    precision_ = spread_of(
        fields, "precision",
        fields.maybe<Measure>({"precision",
                               "Stop once the threshold's posterior sd is this small: in dB, or "
                               "in the level's unit for a function of the level itself.",
                               required, positive}));
    if (!model_.joint) read_prior(fields);
    traits_.logarithmic = model_.logarithmic && unit_ != Unit::decibels;
    traits_.ends_early = precision_ > 0;
    traits_.uses_chooser = model_.joint;
    if (fields.sound() && traits_.logarithmic && levels_.front().value <= 0) {
      fields.mistake("levels",
                     "this function works in ratios, and cannot take a level of 0 or less",
                     "Start above 0");
    }
  }

  [[nodiscard]] int trials() const override { return trials_; }
  [[nodiscard]] std::vector<Measure> levels() const override { return levels_; }
  [[nodiscard]] Traits traits() const override { return traits_; }

  [[nodiscard]] std::string in_words() const override {
    const std::string prior = prior_sd_ > 0 ? ", with a Gaussian prior on the threshold"
                                            : ", with a uniform prior over that grid";
    return fmt::format("It assumed {}{}{} and {}{}.", model_.in_words,
                       model_.in_words.empty() ? "" : ", ",
                       grid_in_words("lapse rate", lapses_, Unit::fraction),
                       guesses_.empty() ? "an equal guess rate"
                                        : grid_in_words("guess rate", guesses_, Unit::fraction),
                       model_.joint ? "" : prior);
  }

  [[nodiscard]] std::unique_ptr<Track> start(const Outset& outset) const override {
    if (model_.joint) return constant_track({}, trials_, outset.key);
    return std::make_unique<QuestTrack>(chooser_for(outset), trials_);
  }
  [[nodiscard]] std::unique_ptr<Chooser> start_chooser(const Outset& outset) const override {
    return std::make_unique<QuestChooser>(chooser_for(outset));
  }

  [[nodiscard]] std::shared_ptr<const Procedure> settled(const Protocol& protocol, int condition,
                                                         Mistakes& mistakes) const override {
    auto own = std::make_shared<QuestProcedure>(*this);
    if (!has_guess_) own->guesses_ = guesses_for(protocol.task);
    const auto conditions = static_cast<int>(protocol.conditions.size());
    auto entries = static_cast<double>(levels_.size() * own->asymptotes().size());
    for (const auto& values : model_.grid) entries *= static_cast<double>(values.size());
    if (model_.joint) {
      entries *= conditions;
      own->trials_ = trials_ / conditions + (condition < trials_ % conditions ? 1 : 0);
      check_joint(protocol, mistakes);
    }
    if (entries > most_quest_entries) {
      mistakes.add(place_,
                   fmt::format("the stimuli times the parameter grid make {:.3g} entries, and the "
                               "limit is {:.3g}",
                               entries, most_quest_entries),
                   "Use fewer levels, or coarser grids");
    }
    return own;
  }

 private:
  /// Conditions that were read alike share it, as do all sessions.
  struct SharedSpace {
    std::once_flag made;
    std::shared_ptr<const QuestSpace> space;
  };

  /// A distance on the scale of x; 0 if there is none.
  double spread_of(Fields& fields, std::string_view name,
                   const std::optional<Measure>& given) const {
    if (!given) return 0;
    check_unit(*given, model_.logarithmic ? Unit::decibels : unit_, name, fields);
    return model_.x_of(*given);
  }

  void read_prior(Fields& fields) {
    const auto prior = fields.maybe<Node>(
        {"prior", "{mean, sd} of a Gaussian prior on the threshold. The default is uniform."});
    if (!prior) return;
    fields.within(*prior, "the prior", [&](Fields& inner) {
      const auto mean = inner.get<Measure>({"mean", "The threshold that is expected."});
      prior_mean_ = model_.x_of(mean);
      prior_sd_ =
          spread_of(inner, "sd", inner.get<Measure>({"sd", "Its spread.", required, positive}));
      if (inner.sound() && (symbol(mean.unit) != symbol(unit_) || !std::isfinite(prior_mean_)))
        inner.mistake("mean", "the prior's mean is not a possible level",
                      "Write it like the levels");
    });
  }

  /// Empty stands for the lapse rate.
  [[nodiscard]] std::vector<double> guesses_for(const Task& task) const {
    if (task.is_detection) return {0.02, 0.1, 0.25};
    if (model_.equal_asymptotes || !traits_.response.empty()) return {};
    return {1.0 / static_cast<double>(task.alternatives.size())};
  }

  [[nodiscard]] std::vector<Asymptotes> asymptotes() const {
    std::vector<Asymptotes> pairs;
    for (const double lapse : lapses_) {
      for (const double guess : guesses_.empty() ? std::vector{lapse} : guesses_)
        pairs.push_back({guess, lapse});
    }
    return pairs;
  }

  void check_joint(const Protocol& protocol, Mistakes& mistakes) const {
    const auto* first = dynamic_cast<const QuestProcedure*>(protocol.procedures.front().get());
    if (first == nullptr || first->model_.grid != model_.grid || first->lapses_ != lapses_ ||
        first->guesses_ != guesses_ || first->trials_ != trials_ || first->unit_ != unit_) {
      mistakes.add(place_,
                   "the conditions share this model, so they need the same grids and trials",
                   "Let only the stimulus's own values, such as `frequency`, use a $name");
    }
    if (!protocol.arrangement.blocked_by.empty()) {
      mistakes.add(place_, "this procedure chooses the condition, so it cannot keep to a block's",
                   "Remove `blocked_by`");
    }
    const auto same = [&](const auto& other) { return other.get() == this; };
    if (protocol.conditions.size() < 2 || std::ranges::count_if(protocol.procedures, same) > 1) {
      mistakes.add(place_, "this procedure needs conditions that differ only in what it models",
                   "List the values under `conditions`, and pass them to it, as in `frequency: "
                   "$frequency`");
    }
  }

  [[nodiscard]] QuestChooser chooser_for(const Outset& outset) const {
    const Protocol& protocol = outset.protocol;
    std::call_once(shared_->made, [&] {
      std::vector<QuestSpace::Condition> conditions{{&model_, levels_}};
      for (std::size_t i = 1; model_.joint && i < protocol.procedures.size(); ++i) {
        const auto& other = dynamic_cast<const QuestProcedure&>(*protocol.procedures[i]);
        conditions.push_back({&other.model_, other.levels_});
      }
      shared_->space = std::make_shared<QuestSpace>(conditions, asymptotes(), traits_.decreasing);
    });
    QuestSearch search(shared_->space);
    if (prior_sd_ > 0) search.expect_threshold(prior_mean_, prior_sd_);
    for (const Answer& answer : outset.earlier) {
      // Another phase shows other stimuli, and so has another threshold.
      if (protocol.phase_of(answer.session) == protocol.phase_of(outset.session))
        search.tell(model_.joint ? answer.condition : 0, answer.level,
                    answer.success.value_or(false));
    }
    return {std::move(search), precision_, model_.among_best, outset.key};
  }

  QuestModel model_;
  std::vector<Measure> levels_;
  Unit unit_;
  Traits traits_;
  Place place_;
  std::vector<double> lapses_;
  std::vector<double> guesses_;
  bool has_guess_ = false;
  int trials_ = 0;
  double precision_ = 0;
  double prior_mean_ = 0;
  double prior_sd_ = 0;
  std::shared_ptr<SharedSpace> shared_ = std::make_shared<SharedSpace>();
};

}  // namespace

std::shared_ptr<const Procedure> quest_procedure(QuestModel model, std::vector<Measure> levels,
                                                 Fields& fields) {
  return std::make_shared<QuestProcedure>(std::move(model), std::move(levels), fields);
}

}  // namespace dipper
