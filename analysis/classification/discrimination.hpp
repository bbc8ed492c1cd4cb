#pragma once

// How well the alternatives were told apart, whatever the template.

#include "analysis/classification/feature_image.hpp"
#include "analysis/data_set.hpp"

namespace dipper {

/// With Wilson's interval, widened where a second pass repeats the first's noise.
Interval proportion_correct(const Observations& trials);

/// Adds the proportion correct and d', if `data` has counts of both right answers.
void add_sensitivity(const ClassificationData& data, Result& result);

/// (d' / ideal d')^2.
Interval efficiency_of(const Interval& d_prime, double ideal_d_prime);

/// Adds the discrimination efficiency, after the ideal's d' if that is a number.
void add_efficiency(double ideal_d_prime, const Interval& efficiency, Result& result);

}  // namespace dipper
