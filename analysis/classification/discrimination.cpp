#include "analysis/classification/discrimination.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/classification/trial_classes.hpp"
#include "analysis/fits/gaussian_estimates.hpp"

namespace dipper {
namespace {

Interval inflated_proportion(double correct, double trials, double variance_inflation) {
  return proportion(correct / variance_inflation, trials / variance_inflation);
}

}  // namespace

Interval proportion_correct(const Observations& trials) {
  const auto correct =
      std::ranges::count_if(trials, [](const Observation* trial) { return trial->record.correct; });
  return inflated_proportion(static_cast<double>(correct), static_cast<double>(trials.size()),
                             variance_inflation(trials));
}

void add_sensitivity(const ClassificationData& data, Result& result) {
  const DetectionCounts& counts = data.counts;
  if (!counts.usable()) return;
  const Interval correct =
      inflated_proportion(counts.hits + counts.blanks - counts.false_alarms,
                          counts.signals + counts.blanks, data.variance_inflation);
  result.estimates.push_back(
      Estimate::of("proportion_correct", "correct", correct, Unit::fraction));
  const Interval overall = d_prime(counts);
  const double error = (overall.high - overall.value) / z95 * std::sqrt(data.variance_inflation);
  const double root = std::sqrt(data.intervals);
  result.estimates.push_back(
      Estimate::of("d_prime", "d'", gaussian_interval(overall.value / root, error / root)));
  if (counts.at_limit()) {
    result.warnings.emplace_back(
        "a response rate of 0 or 1 was moved in by half a trial, so the size of d' is a lower "
        "bound");
  }
}

Interval efficiency_of(const Interval& d_prime, double ideal_d_prime) {
  const auto square = [&](double sensitivity) { return std::pow(sensitivity / ideal_d_prime, 2); };
  const auto [least, most] = std::minmax({square(d_prime.low), square(d_prime.high)});
  return {square(d_prime.value), d_prime.low * d_prime.high < 0 ? 0 : least, most};
}

void add_efficiency(double ideal_d_prime, const Interval& efficiency, Result& result) {
  if (!std::isnan(ideal_d_prime))
    result.estimates.push_back({"ideal_d_prime", "ideal d'", ideal_d_prime});
  result.estimates.push_back(
      Estimate::of("discrimination_efficiency", "discrimination efficiency", efficiency));
}

}  // namespace dipper
