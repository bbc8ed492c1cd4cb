#pragma once

#include <span>

#include "core/statistics.hpp"

namespace dipper {

/// The mean of independent values, with Student's interval and two-sided test against 0.
struct SampleMean {
  double mean = 0;
  double standard_error = 0;  ///< NaN for fewer than two values, as is all that follows from it
  double degrees_of_freedom = 0;

  explicit SampleMean(std::span<const double> values);

  [[nodiscard]] Interval interval() const;
  [[nodiscard]] double t() const { return mean / standard_error; }
  [[nodiscard]] double p() const { return student_p(t(), degrees_of_freedom); }
};

inline Interval mean_interval(std::span<const double> values) {
  return SampleMean(values).interval();
}

}  // namespace dipper
