#include "protocols/procedures/staircase.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "protocols/measures.hpp"
#include "protocols/procedures/adaptive.hpp"
#include "protocols/protocol.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

constexpr int default_trials_a_reversal = 20;
constexpr int most_staircase_files = 10'000;

class Staircase final : public Procedure {
 public:
  explicit Staircase(Fields& fields) : place_(fields.place()) {
    rule_.traits = read_adaptive_traits(fields);
    read_scale(fields);
    read_rule(fields);
    constexpr Range counts{1, most_trials_a_pass};
    const auto trials = fields.maybe<int>({"trials",
                                           "Stop after this many trials in each condition. With "
                                           "`reversals`, the default is 20 for each.",
                                           required, counts});
    rule_.reversals =
        fields.maybe<int>({"reversals", "Stop after this many reversals.", required, {1, 10'000}})
            .value_or(0);
    rule_.trials = trials.value_or(default_trials_a_reversal * rule_.reversals);
    rule_.traits.ends_early = rule_.reversals > 0;
    rule_.traits.aims_at_half = std::abs(rule_.target() - 0.5) < 1e-6;
    if (fields.sound() && rule_.trials == 0)
      fields.mistake("trials", "the staircase would never stop", "Give `trials` or `reversals`");
  }

  [[nodiscard]] int trials() const override { return rule_.trials; }
  [[nodiscard]] Traits traits() const override { return rule_.traits; }

  [[nodiscard]] std::string in_words() const override {
    const std::string weighting =
        rule_.up_factor == 1
            ? ""
            : fmt::format(", with steps up {:.3g} times the steps down", rule_.up_factor);
    return fmt::format("The rule was {}-down, {}-up{}, which converges on {} successes.",
                       rule_.down, rule_.up, weighting,
                       Measure{rule_.target(), Unit::fraction}.label());
  }

  /// With a level one step from the start, which a field of whole numbers would refuse; and with
  /// every level if each has its own file, which the study must keep.
  [[nodiscard]] std::vector<Measure> levels() const override {
    std::vector<double> values{rule_.low, rule_.start, rule_.high};
    for (const double step : {-rule_.steps.back(), rule_.steps.back() * rule_.up_factor}) {
      const double next = rule_.rounded(rule_.stepped(rule_.start, rule_.easier() * step));
      values.push_back(std::clamp(next, rule_.low, rule_.high));
    }
    for (int i = 1; chooses_file_ && i < multiples(); ++i)
      values.push_back(rule_.rounded(rule_.low + i * rule_.resolution));
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    std::vector<Measure> levels;
    levels.reserve(values.size());
    for (const double value : values) levels.push_back({value, rule_.unit, from_pixels_});
    return levels;
  }

  [[nodiscard]] std::unique_ptr<Track> start(const Outset& outset) const override {
    return std::make_unique<StaircaseTrack>(
        rule_, outset.earlier.empty() ? rule_.start : carried_over(outset.earlier));
  }

  [[nodiscard]] std::shared_ptr<const Procedure> settled(const Protocol& protocol, int condition,
                                                         Mistakes& mistakes) const override {
    auto own = std::make_shared<Staircase>(*this);
    own->seeks_match_ = seeks_match(protocol, rule_.traits);
    if (!has_limits_) own->rule_ = own->within_station(protocol, condition);
    if (!feeds_field(protocol.arrangement.vary, {"file"}, protocol.source.tree)) return own;
    own->chooses_file_ = rule_.resolution > 0 && own->multiples() <= most_staircase_files;
    if (!own->chooses_file_) {
      mistakes.add(
          place_,
          fmt::format(
              "the level chooses a file, so the staircase must keep to at most {} known levels",
              most_staircase_files),
          "Give `resolution` and `limits`, as in resolution: 1, limits: [1, 20]");
    }
    return own;
  }

  [[nodiscard]] StaircaseRun replay(std::span<const Answer> answers) const {
    StaircaseTrack track(rule_, rule_.start);
    for (const Answer& answer : answers) track.tell(answer);
    return track.run();
  }

 private:
  /// Steps of the resolution from the lowest level to the highest.
  [[nodiscard]] double multiples() const {
    return std::round((rule_.high - rule_.low) / rule_.resolution);
  }

  /// The rule, with the furthest levels that the station can show as its limits.
  [[nodiscard]] StaircaseRule within_station(const Protocol& protocol, int condition) const {
    StaircaseRule rule = rule_;
    ShowableLevels showable(protocol, condition);
    // `check` will say what is wrong with the start.
    if (!showable.holds({rule.start, rule.unit})) return rule;
    rule.low = furthest(showable, lowest_sought());
    // Where the station sets no bound, as for an orientation, it must still not run away.
    const double sought = tracks_decrements() ? 0 : beyond_start(1e4, 1000);
    const double high = furthest(showable, sought);
    rule.high = high == sought && !tracks_decrements() ? unbounded_ceiling() : high;
    // If it cannot take a single step, `check` must meet one, to say why.
    if (rule.x_of(rule.high) - rule.x_of(rule.low) < rule.steps.back())
      rule.low = rule.rounded(rule.stepped(rule.start, -rule.steps.back()));
    return rule;
  }

  void read_scale(Fields& fields) {
    auto start = fields.get<Measure>({"start", "The first level."});
    auto steps = fields.get<std::vector<Measure>>(
        {"steps",
         "Step sizes: ratios in dB, or differences in the level's unit. Each reversal moves on to "
         "the next, and the last stays.",
         required, positive});
    auto limits = fields.maybe<std::vector<Measure>>(
        {"limits", "The lowest and highest level. The default is what the station can show."});
    auto resolution = fields.maybe<Measure>(
        {"resolution", "Levels are multiples of this. The default for a duration is one frame.",
         required, positive});
    if (fields.sound() && steps.empty())
      fields.mistake("steps", "the list is empty", "Give a step");
    if (limits && limits->size() != 2)
      fields.mistake("limits", "limits needs two levels", "Write it like [0.1%, 100%]");
    rule_.steps = {1};
    if (!fields.sound()) return;

    const bool in_ratios = steps.front().unit == Unit::decibels && start.unit != Unit::decibels;
    std::vector<Measure*> levels{&start};
    std::vector<Measure*> ratios;
    for (Measure& step : steps) (in_ratios ? ratios : levels).push_back(&step);
    if (resolution) levels.push_back(&*resolution);
    if (limits) levels.insert(levels.end(), {&limits->front(), &limits->back()});
    unify_units(ratios, "steps", fields);
    unify_units(levels, limits ? "limits" : "steps", fields);

    rule_.traits.logarithmic = in_ratios;
    rule_.unit = start.unit;
    from_pixels_ = start.from_pixels;
    rule_.steps.clear();
    for (const Measure& step : steps)
      rule_.steps.push_back(step.value * (in_ratios ? log_ratio_per_decibel : 1));
    rule_.resolution =
        resolution ? resolution->value : station_resolution(start.unit, fields.scale());
    rule_.low = rule_.high = rule_.start = rule_.rounded(start.value);
    has_limits_ = limits.has_value();
    if (in_ratios && (start.value <= 0 || (limits && limits->front().value <= 0))) {
      fields.mistake(
          start.value <= 0 ? "start" : "limits",
          "steps in dB cannot reach a level of 0 or less, or leave one",
          "Use levels above 0, with -$level for a decrement; or steps in the level's unit");
    } else if (limits) {
      set_limits(limits->front().value, limits->back().value, start, fields);
    }
  }

  void set_limits(double low, double high, const Measure& start, Fields& fields) {
    const double unit = rule_.resolution;
    rule_.low = unit > 0 ? rule_.rounded(unit * std::ceil(low / unit - 1e-3)) : low;
    rule_.high = unit > 0 ? rule_.rounded(unit * std::floor(high / unit + 1e-3)) : high;
    if (!(rule_.low < rule_.high)) {
      fields.mistake("limits", "the limits leave no room for a step",
                     "Give the lower one first, and the higher one second");
    } else if (start.value < low || start.value > high) {
      fields.mistake("start", fmt::format("the start, {}, is outside the limits", start.label()),
                     "Move it, or widen them");
    } else {
      rule_.start = std::clamp(rule_.start, rule_.low, rule_.high);
    }
  }

  void read_rule(Fields& fields) {
    const auto down = fields.maybe<int>(
        {"down",
         "Successes in a row that make the level harder. The default is 3; or 1 with `target`, "
         "`up_factor` or `response`.",
         required,
         {1, 20}});
    rule_.up = fields.get<int>({"up", "Failures in a row that make it easier.", "1", {1, 20}});
    const auto target =
        fields.maybe<Fraction>({"target",
                                "Weights the steps so that it settles at this rate of success.",
                                required,
                                {0.02, 0.98}});
    const auto factor = fields.maybe<double>(
        {"up_factor",
         "Instead of `target`: a step to an easier level is this many times as large.",
         required,
         {0.01, 100}});
    rule_.quick_start = fields.get<bool>(
        {"quick_start", "Step after every trial until the first reversal.", "false"});
    rule_.down = down.value_or(target || factor || !rule_.traits.response.empty() ? 1 : 3);
    rule_.up_factor = target ? rule_.balancing_factor(target->value) : factor.value_or(1);
    if (target && factor)
      fields.mistake("up_factor", "`target` sets the step up already", "Give one of them");
  }

  /// One first step easier than where the latest session settled, so that the subject sees what to
  /// look for.
  [[nodiscard]] double carried_over(std::span<const Answer> earlier) const {
    constexpr int averaged = 6;
    const auto first = std::ranges::find(earlier, earlier.back().session, &Answer::session);
    const std::span<const Answer> latest = earlier.subspan(first - earlier.begin());
    const StaircaseRun run = replay(latest);
    const auto turns = static_cast<int>(run.reversals.size());
    const double settled =
        turns < 2 ? latest.back().level
                  : mean_of_reversals(run, latest, turns - std::min(averaged, turns - turns % 2));
    if (!std::isfinite(rule_.x_of(settled))) return rule_.start;
    return to_figures(rule_.stepped(settled, rule_.easier() * rule_.steps.front()), 4);
  }

  /// Past 0 they would become increments, and grow easier again.
  [[nodiscard]] bool tracks_decrements() const {
    return rule_.start < 0 && rule_.unit != Unit::decibels && !seeks_match_;
  }

  /// The start times `ratio`, or so many first steps above it.
  [[nodiscard]] double beyond_start(double ratio, double steps) const {
    return rule_.rounded(rule_.traits.logarithmic ? rule_.start * ratio
                                                  : rule_.start + steps * rule_.steps.front());
  }

  /// Tilts to the left and right differ most at 45 deg, and change places beyond 90 deg. A point of
  /// equality may lie at any angle, though, and a decreasing track must have room to climb.
  [[nodiscard]] double unbounded_ceiling() const {
    constexpr double clearest_tilt = 45;
    const double ceiling = beyond_start(10, 20);
    if (rule_.unit != Unit::degrees || seeks_match_ || rule_.traits.decreasing) return ceiling;
    return std::min(ceiling, std::max(rule_.start, rule_.rounded(clearest_tilt)));
  }

  /// Below 0, most levels grow easier again. A point of equality may lie there, though.
  [[nodiscard]] double lowest_sought() const {
    constexpr double faintest = 1e-4;
    if (rule_.traits.logarithmic) {
      const bool contrast = symbol(rule_.unit).empty() && rule_.start <= 1;
      return rule_.rounded(contrast ? std::min(faintest, rule_.start / 100) : rule_.start / 1000);
    }
    const bool magnitude = rule_.start > 0 && rule_.unit != Unit::decibels && !seeks_match_;
    return magnitude ? 0 : rule_.rounded(-std::abs(rule_.start) - 20 * rule_.steps.front());
  }

  /// The level nearest to `sought`, to three figures, that can be shown with all those before it.
  [[nodiscard]] double furthest(ShowableLevels& showable, double sought) const {
    const auto holds = [&](double level) { return showable.holds({level, rule_.unit}); };
    const auto at = [&](double x) { return rule_.rounded(to_figures(rule_.level_of(x), 3)); };
    const double from = rule_.x_of(rule_.start);
    const double distance = rule_.x_of(sought) - from;
    double good = rule_.start;
    double bad = sought;
    // Outwards first, so that nothing far larger than the screen is ever built.
    for (double share = distance > 0 ? 1.0 / 64 : 1; good != sought; share *= 4) {
      bad = share < 1 ? at(from + share * distance) : sought;
      if (!holds(bad)) break;
      good = bad;
    }
    for (int i = 0; i < 16; ++i) {
      const double middle = at((rule_.x_of(good) + rule_.x_of(bad)) / 2);
      if ((middle - good) * (bad - middle) <= 0) break;
      (holds(middle) ? good : bad) = middle;
    }
    return good;
  }

  Place place_;
  StaircaseRule rule_;
  bool has_limits_ = false;
  bool seeks_match_ = false;
  bool chooses_file_ = false;
  bool from_pixels_ = false;
};

}  // namespace

std::optional<StaircaseRun> replay_staircase(const Procedure& procedure,
                                             std::span<const Answer> answers) {
  const auto* staircase = dynamic_cast<const Staircase*>(&procedure);
  return staircase != nullptr ? std::optional(staircase->replay(answers)) : std::nullopt;
}

ProcedureKind staircase_kind() {
  return {"staircase", "An up-down staircase, transformed or weighted.",
          [](Fields& fields) -> std::shared_ptr<const Procedure> {
            return std::make_shared<Staircase>(fields);
          }};
}

}  // namespace dipper
