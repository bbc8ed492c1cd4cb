#include "analysis/planning/precision.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/fits/sample_mean.hpp"
#include "analysis/report/tabulate.hpp"

namespace dipper {
namespace {

constexpr double never_reached = std::numeric_limits<double>::infinity();
constexpr double seconds_an_hour = 3600;

/// The least of the values that `share` of them do not exceed.
double plan_quantile(std::vector<double> values, double share) {
  const auto rank = std::ceil(share * static_cast<double>(values.size()) - 1e-9);
  const auto at = values.begin() + std::max(std::lround(rank) - 1, 0L);
  std::ranges::nth_element(values, at);
  return *at;
}

/// The fits of one row at one length. An undetermined fit has an interval of infinite width, and
/// takes no part in the bias or the coverage.
struct PlanCell {
  double length = 0;
  double trials = 0;  // the mean
  double fits = 0;
  double undetermined = 0;
  double half_width = 0;  // the median
  double assured = 0;     // in the goal's terms, what the goal's share of fits reach
  double truth = 0;
  Interval bias;
  Interval coverage;

  PlanCell(const std::vector<const PlanSample*>& samples, const PlanTruth& truths,
           const PlanGoal& goal)
      : length(samples.front()->length), fits(static_cast<double>(samples.size())) {
    std::vector<double> widths;
    std::vector<double> reached;
    std::vector<double> errors;
    double covered = 0;
    for (const PlanSample* sample : samples) {
      const auto [value, low, high] = sample->interval;
      const bool known = !std::isnan(value);
      trials += sample->trials;
      undetermined += known ? 0 : 1;
      widths.push_back(known ? (high - low) / 2 : never_reached);
      reached.push_back(!goal.relative        ? widths.back()
                        : known && value != 0 ? widths.back() / std::abs(value)
                                              : never_reached);
      const auto true_value = truths.values.find(sample->group);
      if (!known || true_value == truths.values.end()) continue;
      truth += true_value->second;
      errors.push_back(value - true_value->second);
      covered += low <= true_value->second && true_value->second <= high ? 1 : 0;
    }
    trials /= fits;
    half_width = plan_quantile(widths, 0.5);
    assured = plan_quantile(reached, goal.assurance);
    const auto n = static_cast<double>(errors.size());
    truth /= n;
    bias = mean_interval(errors);
    coverage = errors.empty() ? bias : proportion(covered, n);
  }
};

struct PlanRow {
  std::string name;
  std::vector<PlanCell> cells;  // by rising length
};

std::vector<PlanRow> plan_rows(std::span<const PlanSample> samples, const PlanTruth& truth,
                               const PlanGoal& goal) {
  std::vector<PlanRow> rows;
  std::map<std::string, std::map<int, std::vector<const PlanSample*>>> sorted;
  for (const PlanSample& sample : samples) {
    if (!sorted.contains(sample.row)) rows.push_back({sample.row});
    sorted[sample.row][sample.length].push_back(&sample);
  }
  for (PlanRow& row : rows) {
    for (const auto& [length, some] : sorted[row.name]) row.cells.emplace_back(some, truth, goal);
  }
  return rows;
}

struct NeededLength {
  enum class Basis { between, shortest, beyond };
  double length = 0;
  double trials = 0;
  Basis basis = Basis::between;
};

/// Between two lengths, width is taken as a power of length. Beyond the longest, the power is -1/2.
NeededLength needed_for(const std::vector<PlanCell>& cells, double goal) {
  auto enough = cells.end();
  while (enough != cells.begin() && (enough - 1)->assured <= goal) --enough;
  if (enough == cells.begin())
    return {enough->length, enough->trials, NeededLength::Basis::shortest};
  const PlanCell& too_short = *(enough - 1);
  if (enough == cells.end()) {
    const double factor = std::pow(too_short.assured / goal, 2);
    return {factor * too_short.length, factor * too_short.trials, NeededLength::Basis::beyond};
  }
  const double share =
      std::isfinite(too_short.assured) && enough->assured > 0
          ? std::log(too_short.assured / goal) / std::log(too_short.assured / enough->assured)
          : 1;
  const auto between = [&](double from, double to) { return from * std::pow(to / from, share); };
  return {between(too_short.length, enough->length), between(too_short.trials, enough->trials)};
}

class PlanSummary {
 public:
  PlanSummary(const PlanTarget& target, std::vector<PlanRow> rows, const PlanTruth& truth,
              const PlanContext& context)
      : target_(target),
        rows_(std::move(rows)),
        truth_(truth),
        context_(context),
        goal_unit_(context.goal.relative ? Unit::fraction : target.unit) {}

  [[nodiscard]] std::vector<Result> results() const {
    std::vector<Result> all;
    for (const PlanRow& row : rows_) {
      for (const PlanCell& cell : row.cells) all.push_back(result_of(row, cell));
    }
    if (!rows_.empty()) all.push_back(conclusion());
    return all;
  }

 private:
  [[nodiscard]] double hours(double trials) const {
    return trials * context_.trial_length.value / seconds_an_hour;
  }
  [[nodiscard]] std::string share_of_fits() const {
    return Measure{context_.goal.assurance, Unit::fraction}.label() + " of fits";
  }

  [[nodiscard]] Result result_of(const PlanRow& row, const PlanCell& cell) const {
    Result result{.analysis = "plan",
                  .group = {{"estimate", target_.name}},
                  .estimates = {{"trials", "trials", std::round(cell.trials)},
                                {"hours", "hours", hours(cell.trials)},
                                {"fits", "", cell.fits},
                                Estimate::of("half_width", "median half-width", cell.half_width,
                                             target_.unit),
                                Estimate::of("assured_half_width", share_of_fits() + " within",
                                             cell.assured, goal_unit_),
                                Estimate::of("undetermined", "undetermined",
                                             cell.undetermined / cell.fits, Unit::fraction)}};
    if (row.name != "all") result.group.push_back({"group", row.name});
    result.group.push_back({context_.setting, fmt::format("{}", cell.length), cell.length});
    if (truth_.values.empty()) return result;
    result.estimates.push_back(Estimate::of("truth", "truth", cell.truth, target_.unit));
    result.estimates.push_back(Estimate::of("bias", "bias", cell.bias, target_.unit));
    result.estimates.push_back(Estimate::of("coverage", "coverage", cell.coverage, Unit::fraction));
    return result;
  }

  [[nodiscard]] Result conclusion() const {
    using Basis = NeededLength::Basis;
    const double goal = context_.goal.half_width;
    const PlanRow& worst = *std::ranges::max_element(
        rows_, {}, [&](const PlanRow& row) { return needed_for(row.cells, goal).length; });
    const NeededLength needed = needed_for(worst.cells, goal);
    const std::string aim = fmt::format(
        "a 95% interval of \u00b1{}{} on {}{}, in {}", Measure{goal, goal_unit_}.label(),
        context_.goal.relative ? " of the estimate" : "", target_.label,
        rows_.size() > 1 ? " in every group" : "", share_of_fits());
    Result result{
        .analysis = "length_needed", .group = {{"estimate", target_.name}}, .figures = figures()};
    if (!std::isfinite(needed.length)) {
      return result.undetermined(fmt::format(
          "too many fits are undetermined{} to say what {} needs. Try longer --lengths, or levels "
          "that suit the observer",
          rows_.size() > 1 ? " for " + worst.name : "", aim));
    }
    const double length = std::ceil(needed.length - 1e-9);
    const double trials = std::round(needed.trials * length / needed.length);
    result.estimates = {{"length", context_.setting, length},
                        {"trials", "trials", trials},
                        {"hours", "hours", hours(trials)}};
    result.finding = fmt::format(
        "For {}, {}{} a subject are {} ({} hours; {}={}).{} {}", aim,
        needed.basis == Basis::shortest ? ""
        : needed.basis == Basis::beyond ? "very roughly "
                                        : "about ",
        counted_in_prose(trials, "trial"),
        needed.basis == Basis::shortest ? "enough, and fewer may be" : "needed",
        Measure{hours(trials)}.label(), context_.setting, length,
        rows_.size() > 1 ? " The hardest group is " + worst.name + "." : "", truth_.origin);
    if (needed.basis == Basis::beyond)
      result.warnings.push_back(fmt::format(
          "this is beyond the lengths that were simulated, and assumes that width falls as the "
          "root of length. Check it with --lengths {}",
          length));
    warn_of_coverage(length, result);
    return result;
  }

  /// A narrow interval is no use if it is in the wrong place.
  void warn_of_coverage(double length, Result& result) const {
    constexpr double least_coverage = 0.9;
    const PlanCell* worst = nullptr;
    for (const PlanRow& row : rows_) {
      const PlanCell& nearest = *std::ranges::min_element(row.cells, {}, [&](const PlanCell& cell) {
        return std::abs(std::log(cell.length / length));
      });
      if (nearest.coverage.high < (worst != nullptr ? worst->coverage.high : least_coverage))
        worst = &nearest;
    }
    if (worst != nullptr)
      result.warnings.push_back(fmt::format(
          "near this length, as few as {:.0f}% of the intervals hold the truth, so they promise "
          "more than they give",
          100 * worst->coverage.value));
  }

  template <class Value>
  [[nodiscard]] Plot plot_of(Axis up, Guide guide, const Value& value) const {
    constexpr std::size_t most_coloured = 7;
    Plot plot{{.label = fmt::format("trials a subject (1,000 take {} hours)",
                                    Measure{hours(1000)}.label()),
               .logarithmic = true},
              std::move(up),
              {},
              {std::move(guide)}};
    const bool few = rows_.size() <= most_coloured;
    for (const PlanRow& row : rows_) {
      Series& series = plot.series.emplace_back(Series{
          rows_.size() > 1 ? row.name : "", few ? Series::Style::joined : Series::Style::faint});
      for (const PlanCell& cell : row.cells)
        few ? series.add(cell.trials, value(cell)) : series.add(cell.trials, value(cell).value);
    }
    return plot;
  }

  [[nodiscard]] std::vector<Figure> figures() const {
    const Axis width = Axis::of(context_.goal.relative ? "half-width over estimate" : "half-width",
                                goal_unit_, true);
    std::vector<Figure> all{
        {"Precision of " + target_.label,
         fmt::format("The half-width of the 95% interval that {} reach.", share_of_fits()),
         plot_of(width, {Guide::At::y, context_.goal.half_width, "goal"}, [](const PlanCell& cell) {
           return Interval{cell.assured, std::nan(""), std::nan("")};
         })}};
    if (truth_.values.empty()) return all;
    all.push_back({"Bias of " + target_.label,
                   "The mean estimate minus the truth, with its 95% interval.",
                   plot_of(Axis::of("bias", target_.unit), {Guide::At::y, 0},
                           [](const PlanCell& cell) { return cell.bias; })});
    all.push_back({"Coverage of " + target_.label, "The share of intervals that hold the truth.",
                   plot_of({.label = "coverage", .includes = {0.8, 1}, .percent = true},
                           {Guide::At::y, 0.95, "promised"},
                           [](const PlanCell& cell) { return cell.coverage; })});
    return all;
  }

  const PlanTarget& target_;
  std::vector<PlanRow> rows_;
  const PlanTruth& truth_;
  const PlanContext& context_;
  Unit goal_unit_;
};

}  // namespace

double length_needed(std::span<const PlanSample> samples, const PlanGoal& goal) {
  double length = 0;
  for (const PlanRow& row : plan_rows(samples, {}, goal))
    length = std::max(length, needed_for(row.cells, goal.half_width).length);
  return length;
}

std::vector<Result> summarise_plan(const PlanTarget& target, std::span<const PlanSample> samples,
                                   const PlanTruth& truth, const PlanContext& context) {
  return PlanSummary(target, plan_rows(samples, truth, context.goal), truth, context).results();
}

}  // namespace dipper
