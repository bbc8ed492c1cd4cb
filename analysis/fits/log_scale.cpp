#include "analysis/fits/log_scale.hpp"

#include <cmath>

namespace dipper {

Interval exponential(const Interval& logarithms) {
  return {std::exp(logarithms.value), std::exp(logarithms.low), std::exp(logarithms.high)};
}

double log_standard_error(const Interval& estimate) {
  return std::log(estimate.high / estimate.low) / (2 * z95);
}

double in_decibels(double log_ratio) {
  return log_ratio / log_ratio_per_decibel;
}

std::vector<double> log_spaced(double low, double high, int count) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = low * std::pow(high / low, i / (count - 1.0));
  return values;
}

bool suits_log_axis(const std::vector<double>& values) {
  if (values.size() < 3) return false;
  const double low = values.front();
  const double high = values.back();
  if (low <= 0 || high < 3 * low) return false;
  // The better axis puts the median nearer to its middle.
  const double median = std::sqrt(values[values.size() / 2] * values[(values.size() - 1) / 2]);
  const double along_log = std::log(median / low) / std::log(high / low);
  const double along_linear = (median - low) / (high - low);
  return std::abs(along_log - 0.5) < std::abs(along_linear - 0.5);
}

}  // namespace dipper
