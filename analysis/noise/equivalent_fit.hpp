#pragma once

// threshold^2 = k (N + N_eq), where N is the external noise's variance (Pelli & Farell 1999).

#include <span>

#include "analysis/result.hpp"

namespace dipper {

struct ThresholdInNoise {
  double noise = 0;  ///< not below 0
  double threshold = 0;
  double log_se = 0;  ///< the standard error of the threshold's logarithm; 0 if it is not known
};

/// What `noise` measures. With `either`, the reading that fits better is taken, and is named.
enum class NoiseMeasure { rms, variance, either };

/// Least squares on log thresholds. `equivalent_noise` is in the units of `noise`.
Result fit_equivalent_noise(std::span<const ThresholdInNoise> points, NoiseMeasure measure,
                            Unit noise_unit = Unit::none, Unit threshold_unit = Unit::none);

}  // namespace dipper
