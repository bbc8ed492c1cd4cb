#pragma once

#include <span>

#include "analysis/psychometric/levels.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// How far the blocks lie from a curve, were they binomial.
struct Deviance {
  double value = 0;
  double expected = 0;
  double p = 1;  ///< of one at least as large; NaN if the blocks are no more than the parameters

  [[nodiscard]] Estimate estimate() const;
};

/// `predicted` has the probability of a success at each level. `fitted` is the number of parameters
/// that these data chose.
Deviance deviance_of(std::span<const Level> levels, std::span<const double> predicted, int fitted);

}  // namespace dipper
