#include "analysis/psychometric/fit_result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/psychometric/figures.hpp"
#include "analysis/psychometric/group_summary.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

Estimate posterior_estimate(std::string name, std::string label, const PosteriorSummary& summary,
                            Unit unit = Unit::none) {
  Estimate estimate = Estimate::of(std::move(name), std::move(label), summary, unit);
  estimate.more = {{"mean", summary.mean}, {"map", summary.map}};
  return estimate;
}

void add_thresholds(Result& result, const PsychometricFit& fit, std::optional<double> criterion,
                    const LevelNames& names) {
  const PosteriorSummary threshold = criterion ? fit.threshold_at(*criterion) : fit.threshold;
  const double proportion = criterion.value_or((1 + fit.guess.value - fit.lapse.value) / 2);
  const std::string at = Measure{proportion, Unit::fraction}.label() + " " + names.counted;
  if (!std::isfinite(fit.model.x_of(threshold.low) - fit.model.x_of(threshold.high))) {
    result.undetermined(fmt::format(
        "the function may never reach {}. Choose a criterion further from its asymptotes", at));
    return;
  }
  result.estimates.push_back(
      posterior_estimate("threshold", criterion ? "threshold at " + at : "threshold at half rise",
                         threshold, names.unit));
  result.estimates.back().more.emplace_back("criterion", proportion);
  result.estimates.push_back({.name = "criterion",
                              .label = criterion ? "" : names.counted + " there",
                              .value = proportion,
                              .unit = Unit::fraction});
  if (criterion)
    result.estimates.push_back(posterior_estimate("midpoint", "", fit.threshold, names.unit));
  result.finding = fmt::format("The threshold, at {}, is {}.", at, to_label(threshold, names.unit));
}

void add_shape(Result& result, const PsychometricFit& fit, Unit unit) {
  const PsychometricModel& model = fit.model;
  const auto add = [&](Estimate estimate) { result.estimates.push_back(std::move(estimate)); };
  if (model.logarithmic()) {
    const PosteriorSummary& width = fit.width;
    constexpr double unit_exponent = weibull_exponent_at_unit_width;
    add(posterior_estimate("width", "width (ln units)", width));
    add(Estimate::of(
        "exponent", "exponent",
        {unit_exponent / width.value, unit_exponent / width.high, unit_exponent / width.low}));
  } else {
    add(posterior_estimate("width", "width", fit.width, unit));
  }
  const std::string per = symbol(unit).empty() ? "" : fmt::format(" (per {})", symbol(unit));
  add(posterior_estimate("slope", "slope" + per, fit.slope()));
  add(posterior_estimate("lapse", model.lapse ? "" : "lapse", fit.lapse, Unit::fraction));
  add(posterior_estimate("guess", model.guess || model.equal_asymptotes ? "" : "guess", fit.guess,
                         Unit::fraction));
  add(posterior_estimate("overdispersion", model.overdispersion ? "" : "overdispersion",
                         fit.overdispersion));
  add(fit.deviance.estimate());
}

/// Whether a threshold's interval reaches 0 though every level is above it.
bool reaches_zero(const PsychometricFit& fit, const Interval& threshold) {
  return !fit.draws.empty() && !fit.model.logarithmic() && threshold.low <= 0 &&
         tested_range(fit.levels).low > 0;
}

constexpr std::string_view weibull_advice =
    "interval reaches 0, though all levels are above it. If they cannot be negative, use "
    "--sigmoid weibull (or `sigmoid: weibull`)";

/// Keeps the table of several groups narrow.
void hide_lesser_estimates(Result& result) {
  for (Estimate& estimate : result.estimates) {
    if (estimate.name == "slope" || estimate.name == "overdispersion" ||
        (estimate.name == "width" && result.find("exponent") != nullptr)) {
      estimate.label.clear();
    }
  }
}

}  // namespace

FittedGroup fit_group(GroupKey key, std::span<const Count> counts, PsychometricModel model,
                      const PsychometricOptions& options, const LevelNames& names) {
  model = options.applied_to(model);
  const PsychometricFit fit = fit_psychometric(counts, model);
  FittedGroup group{{.analysis = "psychometric",
                     .group = std::move(key),
                     .estimates = {{"trials", "trials", fit.trials}}},
                    psychometric_plot(fit, names),
                    model.logarithmic()};
  Result& result = group.result;
  if (!fit.undetermined.empty()) {
    // Then the scale is the likelier fault, so its remedy takes the place of the usual one.
    const std::string cause = fit.undetermined.substr(0, fit.undetermined.find(". "));
    result.undetermined(reaches_zero(fit, fit.threshold)
                            ? fmt::format("{}, and its {}", cause, weibull_advice)
                            : fit.undetermined);
    return group;
  }
  result.warnings = fit.warnings;
  add_thresholds(result, fit, options.criterion(), names);
  add_shape(result, fit, names.unit);
  if (result.status != Status::ok) return group;
  if (reaches_zero(fit, fit.threshold) || reaches_zero(fit, result.interval("threshold")))
    result.warnings.push_back(fmt::format("the threshold's {}", weibull_advice));
  group.plot.guides.push_back({Guide::At::x, result.interval("threshold").value});
  if (options.compare().empty()) return group;
  for (const Curve& curve : fit.draws) {
    group.thresholds.push_back(model.level_of(
        options.criterion() ? model.x_at(curve, *options.criterion()) : curve.threshold));
    group.widths.push_back(curve.width);
  }
  std::ranges::sort(group.thresholds);
  std::ranges::sort(group.widths);
  return group;
}

std::vector<Result> psychometric_results(std::vector<FittedGroup> groups,
                                         const PsychometricOptions& options) {
  if (groups.empty()) return {};
  std::vector<Result> differences = compare_groups(groups, options.compare());
  std::vector<Result> results;
  std::vector<Panels::Panel> panels;
  for (FittedGroup& group : groups) {
    panels.push_back({to_label(group.result.group), std::move(group.plot)});
    results.push_back(std::move(group.result));
  }
  if (results.size() > 1) std::ranges::for_each(results, hide_lesser_estimates);
  summarise_groups(results, "threshold", groups.front().logarithmic);
  results.back().figures.push_back(
      figure_of(results.size() > 1 ? "Psychometric functions" : "Psychometric function",
                "The curve is the posterior median, with its 95% band, and the upright line is the "
                "threshold. A point's area shows its trials.",
                std::move(panels)));
  std::ranges::move(differences, std::back_inserter(results));
  return results;
}

}  // namespace dipper
