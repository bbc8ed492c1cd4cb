#pragma once

// The posterior of a curve through thresholds, and what is read from its draws.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/psychometric/ensemble.hpp"
#include "analysis/psychometric/threshold_curves.hpp"

namespace dipper {

/// The natural logarithm of the threshold, for some parameters and a place on the curve.
using LogThreshold = std::function<double(const double* parameters, double at)>;

/// The posterior of a curve with log-normal errors: each point's own, and a further scatter, whose
/// logarithm is added as the last parameter.
ParameterDraws sample_curve(std::span<const ThresholdPoint> points, const LogThreshold& curve,
                            std::vector<Span> bounds);

/// The log-likelihood, less a constant, of the best of the draws that sample_curve() gave.
double best_log_likelihood(std::span<const ThresholdPoint> points, const LogThreshold& curve,
                           const ParameterDraws& draws);

/// Why so few points cannot fix a curve of four parameters; empty if they can.
std::string too_few_points(std::span<const ThresholdPoint> points, const std::string& noun);

Interval over_draws(const ParameterDraws& draws, const std::function<double(const double*)>& value);

/// The curve's median and 95% band, at even ratios across `range`.
Series curve_band(const ParameterDraws& draws, const Span& range,
                  const std::function<double(const double*, double)>& value);

/// The root mean square distance of the points from the curve's median, in dB.
Estimate rms_error(std::span<const ThresholdPoint> points, const ParameterDraws& draws,
                   const LogThreshold& curve);

}  // namespace dipper
