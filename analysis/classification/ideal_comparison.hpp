#pragma once

// The ideal linear observer on a subject's own trials, for any stimulus and task.

#include <optional>

#include "analysis/data_set.hpp"

namespace dipper {

struct IdealComparison {
  /// The ideal's for one interval, as a root mean square over trials. NaN for more than two
  /// alternatives.
  double d_prime = 0;
  /// The share of the signals' energy with which the ideal would do as well as the subject. For two
  /// alternatives that is (d' / ideal d')^2. The signal and the noise may vary over the trials.
  Interval efficiency;
};

/// Empty where the ideal is not defined, or the fit fails.
std::optional<IdealComparison> compare_with_ideal(const Observations& trials);

/// The ideal template over `box`, summed over frames. Positive favours the first alternative, or
/// with several intervals the target. Empty where it is not defined.
Image ideal_pixel_template(const Observation& trial, const Box& box);

}  // namespace dipper
