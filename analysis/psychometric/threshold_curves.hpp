#pragma once

// The curves that thresholds are collected for.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/psychometric/model.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// A threshold at one frequency, pedestal or noise.
struct ThresholdPoint {
  double at = 0;
  Interval threshold;  ///< above 0; `low` and `high` equal it if its error is not known
};

/// Single trials, for each frequency, pedestal or noise.
using TrialsAlong = std::map<double, std::vector<Count>>;

struct ThresholdsAlong {
  std::vector<ThresholdPoint> points;
  std::map<double, std::string> undetermined;  ///< why each other set of trials has none
};

/// The Weibull keeps its shape on a log axis, so all its thresholds are at one performance.
ThresholdsAlong thresholds_along(const TrialsAlong& trials, PsychometricModel model);

/// A truncated log-parabola through thresholds of contrast against frequency in cpd.
Result fit_contrast_sensitivity(std::span<const ThresholdPoint> points);
/// The same, fitted to the trials themselves, so that a frequency may have only a few.
Result fit_contrast_sensitivity(const TrialsAlong& trials, const PsychometricModel& model);

/// Legge and Foley's transducer through increment thresholds against the pedestal.
Result fit_threshold_vs_pedestal(std::span<const ThresholdPoint> points, Unit unit);

}  // namespace dipper
