#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/fits/binary_data.hpp"
#include "core/statistics.hpp"

namespace dipper {

/// Time grows with the square of this, and the covariance alone then takes 134 MB.
inline constexpr int most_predictors = 4096;

enum class RegressionMethod {
  /// Maximum likelihood with Jeffreys's prior (Firth 1993). It is finite for any data, and the same
  /// in any linear coordinates, so it favours no direction of the weights.
  firth,
  mle,
};

struct RegressionOptions {
  Link link = Link::logit;
  RegressionMethod method = RegressionMethod::firth;
  /// If not empty, each weight has a Gaussian prior about 0 with this variance, in place of
  /// `method`.
  std::vector<double> prior_variances;
};

/// P(y = 1) = link^-1(coefficients[0] + sum of coefficients[j + 1] x_j).
struct Regression {
  std::string failure;  ///< why there is no fit; empty if there is one
  std::vector<double> coefficients;
  Matrix covariance;  ///< the inverse of the expected information, with a Gaussian prior's
  double deviance = 0;
  bool separable = false;  ///< the fit puts every trial on the right side

  [[nodiscard]] bool usable() const { return failure.empty(); }
  [[nodiscard]] std::span<const double> weights() const {
    return std::span(coefficients).subspan(1);
  }
  [[nodiscard]] double standard_error(int coefficient) const;
  [[nodiscard]] Interval interval(int coefficient) const;
  /// The sum of the weights, each times its gain.
  [[nodiscard]] Interval weighted_sum(std::span<const double> gains) const;
  /// Between the weights and `direction`, with an interval by the delta method.
  [[nodiscard]] Interval cosine_with(std::span<const double> direction) const;
};

Regression fit_regression(const BinaryData& data, const RegressionOptions& options);

}  // namespace dipper
