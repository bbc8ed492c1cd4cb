#include "analysis/fits/sample_mean.hpp"

#include <cmath>
#include <numeric>

namespace dipper {

SampleMean::SampleMean(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  degrees_of_freedom = count - 1;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  standard_error = std::sqrt(squares / degrees_of_freedom / count);
}

Interval SampleMean::interval() const {
  const double half = degrees_of_freedom > 0 ? t95(degrees_of_freedom) * standard_error : NAN;
  return {mean, mean - half, mean + half};
}

}  // namespace dipper
