#include "analysis/fits/sensitivity.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/fits/gaussian_estimates.hpp"

namespace dipper {
namespace {

struct Deviate {
  double z;
  double variance;
};

Deviate deviate_of(int count, int trials) {
  const double rate = std::clamp<double>(count, 0.5, trials - 0.5) / trials;
  // From the nearer end, so that mirrored rates cancel exactly.
  const double nearer = std::max<double>(std::min(count, trials - count), 0.5) / trials;
  const double z = std::copysign(normal_quantile(nearer), rate - 0.5);
  return {z, rate * (1 - rate) / (trials * std::pow(normal_pdf(z), 2))};
}

Interval weighted_deviates(const DetectionCounts& counts, double of_hits, double of_false_alarms) {
  const Deviate hit = deviate_of(counts.hits, counts.signals);
  const Deviate false_alarm = deviate_of(counts.false_alarms, counts.blanks);
  const double value = of_hits * hit.z + of_false_alarms * false_alarm.z;
  return gaussian_interval(value,
                           std::sqrt(of_hits * of_hits * hit.variance +
                                     of_false_alarms * of_false_alarms * false_alarm.variance));
}

}  // namespace

Interval d_prime(const DetectionCounts& counts) {
  return weighted_deviates(counts, 1, -1);
}

Interval response_criterion(const DetectionCounts& counts) {
  return weighted_deviates(counts, -0.5, -0.5);
}

}  // namespace dipper
