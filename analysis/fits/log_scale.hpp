#pragma once

// Thresholds, frequencies and noises vary in ratios, so they are fitted and drawn as logarithms.

#include <vector>

#include "core/statistics.hpp"
#include "core/units.hpp"

namespace dipper {

/// An interval of logarithms, as one of values.
Interval exponential(const Interval& logarithms);
/// The standard error of the logarithm of an estimate that is above 0.
double log_standard_error(const Interval& estimate);

/// The natural logarithm of a ratio of amplitudes, in dB.
double in_decibels(double log_ratio);

/// `count` values from `low` to `high`, in equal ratios.
std::vector<double> log_spaced(double low, double high, int count);
/// Whether values, in rising order, are positive and lie more evenly on a log axis.
bool suits_log_axis(const std::vector<double>& values);

}  // namespace dipper
