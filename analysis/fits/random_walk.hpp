#pragma once

// A regression whose coefficients take a Gaussian step between bins of trials.

#include <span>
#include <vector>

#include "analysis/fits/binary_data.hpp"

namespace dipper {

/// Trials that share one set of coefficients.
struct WalkBin {
  Matrix x;  ///< rows of a standard design
  std::span<const double> y;
};

/// The variances of the step into a bin. The first bin's step is from 0.
struct WalkStep {
  double bias = 0;
  double weights = 0;
};

/// What the data say of one step, whose variance is Q.
struct StepEvidence {
  /// r: the step's mean is Q r, and d log evidence / dQ = (r r' - N) / 2.
  std::vector<double> pull;
  /// N: the step's covariance is Q - Q N Q.
  Matrix stiffness;

  /// The change in log evidence from adding `extra`, which may be negative, to each variance.
  [[nodiscard]] double gain_from(double extra) const;
};

/// The posterior by Laplace's approximation. Its precision is block-tridiagonal, so the cost is
/// linear in the bins.
struct WalkPosterior {
  std::vector<std::vector<double>> means;
  std::vector<Matrix> covariances;
  std::vector<StepEvidence> steps;
  double log_evidence = 0;
};

/// One step of Newton's method from `means`.
WalkPosterior improve_walk(std::span<const WalkBin> bins, std::span<const WalkStep> steps,
                           Link link, const std::vector<std::vector<double>>& means);

}  // namespace dipper
