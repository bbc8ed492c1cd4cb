// An observer defined by a psychometric function of the level alone; it does not look at pixels.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/observers/observers.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// A level's size on a ratio scale.
double strength(const Measure& level) {
  return std::abs(linear_value(level));
}

bool comparable(const Measure& a, const Measure& b) {
  const auto is_ratio = [](Unit unit) { return unit == Unit::decibels || symbol(unit).empty(); };
  return a.unit == b.unit || (is_ratio(a.unit) && is_ratio(b.unit));
}

class PsychometricObserver final : public Observer {
 public:
  PsychometricObserver(Fields& fields, const ObserverContext& context)
      : thresholds_(fields
                        .maybe<std::vector<Measure>>(
                            {"threshold",
                             "The level that is seen half of the time, or a list with one for each "
                             "condition. The default is the middle of the procedure's levels."})
                        .value_or(std::vector<Measure>{})),
        slope_(fields.get<double>({"slope",
                                   "The Weibull exponent; negative if higher levels are harder.",
                                   "3",
                                   {-100, 100}})),
        lapse_(fields
                   .get<Fraction>(
                       {"lapse", "The share of errors at the easiest levels.", "0.02", {0, 0.5}})
                   .value),
        false_alarms_(
            fields
                .get<Fraction>({"false_alarms",
                                "How often it says yes to nothing, in yes/no and rating tasks.",
                                "0.1",
                                {0.001, 0.5}})
                .value),
        response_(
            fields
                .maybe<std::string>(
                    {"response",
                     "For a point of subjective equality: the response whose rate rises through "
                     "50% at `threshold`, whatever is shown. The default is the procedure's."})
                .value_or("")) {
    if (context.protocol == nullptr || !fields.sound()) return;
    fit_to(*context.protocol, fields);
    check_response(*context.protocol, fields);
  }

  std::optional<int> respond(const Trial& trial) override {
    const Protocol& protocol = trial.protocol();
    const Task& task = protocol.task;
    const TrialPlan& plan = trial.plan();
    const Node* text = plan.variables.map().find(protocol.arrangement.vary);
    const auto level =
        text != nullptr ? parse_measure(text->text, protocol.station.scale()) : std::nullopt;
    const double ratio = level ? strength(*level) / strength(thresholds_[plan.condition - 1]) : 1;
    const double seen = 1 - std::exp2(-std::pow(ratio, slope_));
    const Key key = trial.observer_key();

    const auto count = static_cast<int>(task.alternatives.size());
    const auto naming = [&](int alternative, double probability) {
      const int other = (alternative + 1 + key.below(count - 1, 1)) % count;
      return response_naming(task, key.uniform() < probability ? alternative : other);
    };
    if (const std::optional<int> counted = counted_alternative(protocol, plan)) {
      // Its function is of the level's size, which would rise again below 0.
      const bool below_zero = level && level->value < 0 && level->unit != Unit::decibels;
      return naming(*counted,
                    lapse_ + (1 - 2 * lapse_) * (below_zero ? (slope_ < 0 ? 1 : 0) : seen));
    }
    if (task.is_detection) {
      // Equal-variance signal detection, with these rates of hits and false alarms.
      const double yes = plan.alternative == 0 ? false_alarms_ + (1 - false_alarms_ - lapse_) * seen
                                               : false_alarms_;
      const double evidence = key.normal() + normal_quantile(std::clamp(yes, 1e-9, 1 - 1e-9));
      return response_for(trial, std::array{evidence, 0.0});
    }
    const double guess = 1.0 / count;
    return naming(plan.alternative, guess + (1 - guess - lapse_) * seen);
  }

 private:
  /// The one whose rate rises through 50% in a match. Empty in any other task.
  [[nodiscard]] std::optional<int> counted_alternative(const Protocol& protocol,
                                                       const TrialPlan& plan) const {
    if (!response_.empty()) return protocol.task.response_named(response_)->alternative;
    const Procedure::Traits traits = protocol.procedures[plan.condition - 1]->traits();
    if (protocol.task.is_detection || !seeks_match(protocol, traits)) return std::nullopt;
    return traits.response.empty() ? plan.alternative
                                   : protocol.task.response_named(traits.response)->alternative;
  }

  void check_response(const Protocol& protocol, Fields& fields) const {
    if (!response_.empty() && protocol.task.response_named(response_) == nullptr) {
      fields.mistake("response", quote(response_) + " is not one of the task's responses",
                     "Name a choice, or an interval's number");
    }
    for (int i = 0; i < std::ssize(thresholds_) && fields.sound(); ++i) {
      if (thresholds_[i].value < 0 && thresholds_[i].unit != Unit::decibels &&
          counted_alternative(protocol, {.condition = i + 1})) {
        fields.mistake("threshold",
                       "this observer's function is of the level's size, so it has no point of "
                       "subjective equality below 0",
                       "Give a threshold above 0, or use the scripted observer");
      }
    }
  }

  /// Leaves one threshold for each condition.
  void fit_to(const Protocol& protocol, Fields& fields) {
    const std::size_t conditions = protocol.conditions.size();
    if (thresholds_.size() == 1) thresholds_.resize(conditions, thresholds_.front());
    const bool given = !thresholds_.empty();
    if (given && thresholds_.size() != conditions) {
      return fields.mistake("threshold",
                            fmt::format("{} thresholds are given for {}", thresholds_.size(),
                                        count_of(static_cast<long>(conditions), "condition")),
                            "Give one for all, or one for each");
    }
    for (std::size_t i = 0; i < conditions; ++i) {
      std::vector<Measure> levels = protocol.procedures[i]->levels();
      std::erase_if(levels, [](const Measure& level) { return strength(level) == 0; });
      // With no levels, every trial is at threshold.
      if (!given)
        thresholds_.push_back(
            {levels.empty() ? 1 : std::sqrt(strength(levels.front()) * strength(levels.back()))});
      if (strength(thresholds_[i]) == 0) {
        fields.mistake("threshold", "the threshold is 0", "Give a level above 0");
      } else if (given && !levels.empty() && !comparable(levels.front(), thresholds_[i])) {
        fields.mistake("threshold",
                       fmt::format("the threshold is {}, and the levels are like {}",
                                   thresholds_[i].label(), levels.front().label()),
                       "Give it in the levels' unit");
      }
    }
  }

  std::vector<Measure> thresholds_;
  double slope_;
  double lapse_;
  double false_alarms_;
  std::string response_;
};

}  // namespace

ObserverKind psychometric_observer_kind() {
  return {
      "psychometric",
      "Sees the stimulus with probability 1 - 2^-(level / threshold)^slope, and otherwise guesses.",
      make_observer<PsychometricObserver>};
}

}  // namespace dipper
