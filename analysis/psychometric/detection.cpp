#include "analysis/psychometric/detection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include "analysis/psychometric/group_summary.hpp"
#include "analysis/psychometric/model.hpp"

namespace dipper {
namespace {

constexpr const char* rate_at_limit =
    "a rate of 0 or 100% was moved in by half a trial, so d' may be further from 0 than this";

Interval scaled_by(const Interval& interval, double factor) {
  return {interval.value * factor, interval.low * factor, interval.high * factor};
}

}  // namespace

Result detection_result(const DetectionCounts& counts, bool forced_choice) {
  Result result{.analysis = "signal_detection",
                .estimates = {{"trials", "trials", 1.0 * counts.signals + counts.blanks}}};
  if (!counts.usable())
    return result.undetermined("d' needs trials both with the signal and without it");
  const Interval separation = d_prime(counts);
  const Interval sensitivity = scaled_by(separation, forced_choice ? 1 / std::numbers::sqrt2 : 1);
  const Interval bias = response_criterion(counts);
  result.estimates.insert(
      result.estimates.end(),
      {Estimate::of("d_prime", "d'", sensitivity), Estimate::of("criterion", "criterion", bias),
       Estimate::of("hit_rate", "hits", proportion(counts.hits, counts.signals), Unit::fraction),
       Estimate::of("false_alarm_rate", "false alarms",
                    proportion(counts.false_alarms, counts.blanks), Unit::fraction)});
  if (counts.at_limit()) result.warnings.emplace_back(rate_at_limit);
  result.finding = fmt::format("Sensitivity is d' = {}, and the criterion is {}.",
                               to_label(sensitivity), to_label(bias));
  return result;
}

// P(correct) is the integral of phi(x - d') Phi(x)^(n - 1).
double forced_choice_d_prime(double proportion_correct, int alternatives) {
  constexpr double step = 0.25;
  Span bracket{-8, 10};
  while (bracket.length() > 1e-8) {
    const double middle = (bracket.low + bracket.high) / 2;
    double correct = 0;
    for (int i = -32; i <= 32; ++i)
      correct +=
          step * normal_pdf(i * step) * std::pow(normal_cdf(middle + i * step), alternatives - 1);
    (correct < proportion_correct ? bracket.low : bracket.high) = middle;
  }
  return bracket.low;
}

Result forced_choice_result(int correct, int trials, int alternatives) {
  const Interval share = proportion(std::clamp<double>(correct, 0.5, trials - 0.5), trials);
  const Interval sensitivity{forced_choice_d_prime(share.value, alternatives),
                             forced_choice_d_prime(share.low, alternatives),
                             forced_choice_d_prime(share.high, alternatives)};
  Result result{.analysis = "signal_detection",
                .estimates = {{"trials", "trials", 1.0 * trials},
                              Estimate::of("d_prime", "d'", sensitivity),
                              Estimate::of("proportion_correct", "correct",
                                           proportion(correct, trials), Unit::fraction)},
                .finding = fmt::format("Sensitivity is d' = {}.", to_label(sensitivity))};
  if (correct % trials == 0) result.warnings.emplace_back(rate_at_limit);
  return result;
}

void add_detection_figures(std::vector<Result>& results, std::vector<Plot> rocs) {
  if (results.empty()) return;
  std::vector<Figure>& figures = results.back().figures;
  summarise_groups(results, "d_prime", false);
  std::vector<Panels::Panel> panels;
  Series rates{.style = Series::Style::points, .colour = 0};
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (!rocs.empty()) panels.push_back({to_label(results[i].group), std::move(rocs[i])});
    if (results[i].find("hit_rate") != nullptr)
      rates.add(results[i].interval("false_alarm_rate").value, results[i].interval("hit_rate"));
  }
  if (!panels.empty()) {
    figures.push_back(figure_of("ROC",
                                "Each point counts the ratings above one boundary as yes. The "
                                "curve is the binormal fit, and the diagonal is chance.",
                                std::move(panels)));
  } else if (!rates.x.empty()) {
    Plot plot = empty_roc();
    plot.series.push_back(std::move(rates));
    figures.push_back({"Hits against false alarms", "With 95% intervals. The diagonal is chance.",
                       std::move(plot)});
  }
}

Plot empty_roc() {
  return {.x = {.label = "false alarms", .includes = {0, 1}, .percent = true},
          .y = {.label = "hits", .includes = {0, 1}, .percent = true},
          .series = {{.style = Series::Style::faint, .x = {0, 1}, .y = {0, 1}}},
          .equal_axes = true};
}

}  // namespace dipper
