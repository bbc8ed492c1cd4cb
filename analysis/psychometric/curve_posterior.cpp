#include "analysis/psychometric/curve_posterior.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/fits/log_scale.hpp"

namespace dipper {
namespace {

/// `scatter` is the position of the parameter that holds the further scatter's logarithm.
std::function<double(const double*)> curve_log_likelihood(std::span<const ThresholdPoint> points,
                                                          const LogThreshold& curve,
                                                          std::size_t scatter) {
  struct Measured {
    double log_threshold;
    double variance;
  };
  std::map<double, std::vector<Measured>> measured;
  for (const auto& [at, threshold] : points) {
    const double sd = log_standard_error(threshold);
    measured[at].push_back({std::log(threshold.value), sd * sd});
  }
  return [measured, curve, scatter](const double* parameters) {
    const double further = std::exp(2 * parameters[scatter]);
    double sum = 0;
    for (const auto& [at, all] : measured) {
      const double predicted = curve(parameters, at);
      for (const auto& [log_threshold, variance] : all) {
        const double error = log_threshold - predicted;
        sum -= (error * error / (variance + further) + std::log(variance + further)) / 2;
      }
    }
    return sum;
  };
}

}  // namespace

ParameterDraws sample_curve(std::span<const ThresholdPoint> points, const LogThreshold& curve,
                            std::vector<Span> bounds) {
  const auto likelihood = curve_log_likelihood(points, curve, bounds.size());
  bounds.push_back({std::log(0.01), std::log(3)});
  return sample_ensemble(likelihood, bounds);
}

double best_log_likelihood(std::span<const ThresholdPoint> points, const LogThreshold& curve,
                           const ParameterDraws& draws) {
  const auto likelihood = curve_log_likelihood(points, curve, draws.front().size() - 1);
  double best = std::numeric_limits<double>::lowest();
  for (const std::vector<double>& draw : draws) best = std::max(best, likelihood(draw.data()));
  return best;
}

std::string too_few_points(std::span<const ThresholdPoint> points, const std::string& noun) {
  std::set<double> places;
  for (const ThresholdPoint& point : points) places.insert(point.at);
  if (places.size() < 4)
    return fmt::format("the curve needs thresholds at 4 {} or more, and has {}", noun,
                       places.size());
  const bool errors_known = points.front().threshold.low < points.front().threshold.high;
  return errors_known || points.size() > 5 ? ""
                                           : "thresholds without intervals must number 6 or more";
}

Interval over_draws(const ParameterDraws& draws,
                    const std::function<double(const double*)>& value) {
  std::vector<double> values;
  values.reserve(draws.size());
  for (const std::vector<double>& draw : draws) values.push_back(value(draw.data()));
  return summarise(std::move(values));
}

Series curve_band(const ParameterDraws& draws, const Span& range,
                  const std::function<double(const double*, double)>& value) {
  constexpr int points = 41;
  Series series{.style = Series::Style::line, .colour = 0};
  for (const double at : log_spaced(range.low, range.high, points)) {
    series.add(at,
               over_draws(draws, [&](const double* parameters) { return value(parameters, at); }));
  }
  return series;
}

Estimate rms_error(std::span<const ThresholdPoint> points, const ParameterDraws& draws,
                   const LogThreshold& curve) {
  std::map<double, double> medians;
  double squares = 0;
  for (const ThresholdPoint& point : points) {
    const auto [median, is_new] = medians.try_emplace(point.at);
    if (is_new)
      median->second =
          over_draws(draws, [&](const double* at) { return curve(at, point.at); }).value;
    squares += std::pow(std::log(point.threshold.value) - median->second, 2);
  }
  return {.name = "rms_error",
          .label = "rms error",
          .value = in_decibels(std::sqrt(squares / static_cast<double>(points.size()))),
          .unit = Unit::decibels};
}

}  // namespace dipper
