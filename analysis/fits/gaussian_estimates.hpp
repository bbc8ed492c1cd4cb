#pragma once

// Estimates whose errors are Gaussian.

#include <string>
#include <vector>

#include "analysis/result.hpp"

namespace dipper {

Interval gaussian_interval(double value, double standard_error);

/// A list with its `se`, or with `columns` a list of lists.
Estimate gaussian_estimate(std::string name, std::string label, const std::vector<double>& values,
                           const std::vector<double>& errors, int columns = 0);

}  // namespace dipper
