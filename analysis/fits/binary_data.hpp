#pragma once

// What the fits to binary responses share.

#include <span>
#include <string>
#include <vector>

#include "analysis/fits/matrix.hpp"

namespace dipper {

/// Binary responses and their predictors.
struct BinaryData {
  Matrix x;               ///< a row for each trial
  std::vector<double> y;  ///< 0 or 1

  BinaryData() = default;
  BinaryData(int trials, int predictors) : x(trials, predictors), y(trials) {}

  [[nodiscard]] int trials() const { return x.rows(); }
  [[nodiscard]] int predictors() const { return x.columns(); }
  /// A copy of `count` trials, from `first`.
  [[nodiscard]] BinaryData part(int first, int count) const;
};

/// A column of ones, and then the predictors with mean 0 and standard deviation 1. That keeps the
/// information well conditioned, and lets one tolerance or prior serve any units.
struct StandardDesign {
  Matrix x;
  std::vector<double> centres;  ///< for each column; 0 and 1 for the first
  std::vector<double> scales;
  std::string failure;  ///< why no weights can be fitted to these data; empty if they can

  /// Under a prior, a predictor that never varies does no harm.
  explicit StandardDesign(const BinaryData& data, bool under_prior = false);

  /// Takes coefficients, and their covariance, back to the data's own units.
  void restore(std::span<double> coefficients, Matrix& covariance) const;
};

enum class Link { logit, probit };

/// The likelihood of each trial's response at its linear predictor, eta.
struct BinaryLikelihood {
  double log_likelihood = 0;
  int wrong_side = 0;                ///< trials whose response is not the likelier one
  std::vector<double> residual;      ///< d log likelihood / d eta
  std::vector<double> weight;        ///< the expected information about eta
  std::vector<double> weight_slope;  ///< d log weight / d eta

  void evaluate(Link link, std::span<const double> eta, std::span<const double> y);
};

}  // namespace dipper
