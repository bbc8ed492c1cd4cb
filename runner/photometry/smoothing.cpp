#include "runner/photometry/smoothing.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>

namespace dipper {
namespace {

using BandMatrix = Eigen::SparseMatrix<double>;

/// The derivative that is penalised. The second would flatten the slope, which is what matters.
constexpr int penalised_order = 3;

/// R, such that z' R z is the integral over the drives of z's squared divided differences.
BandMatrix roughness_over(const std::vector<Reading>& readings) {
  const int count = static_cast<int>(readings.size());
  std::vector<Eigen::Triplet<double>> terms;
  for (int first = 0, last = penalised_order; last < count; ++first, ++last) {
    for (int j = first; j <= last; ++j) {
      double term = std::sqrt(readings[last].drive - readings[first].drive);
      for (int k = first; k <= last; ++k) {
        if (k != j) term /= readings[j].drive - readings[k].drive;
      }
      terms.emplace_back(first, j, term);
    }
  }
  BandMatrix differences(count, count);
  differences.setFromTriplets(terms.begin(), terms.end());
  return differences.transpose() * differences;
}

struct SmoothRoots {
  Eigen::VectorXd roots;
  double deviance = HUGE_VAL;  // -2 log restricted likelihood, but for a constant
};

/// The z that minimises sum w (y - z)^2 + stiffness z' R z.
SmoothRoots whittaker(const Eigen::VectorXd& roots, const Eigen::VectorXd& weights,
                      const BandMatrix& roughness, double stiffness) {
  BandMatrix normal = stiffness * roughness;
  normal.diagonal() += weights;
  const Eigen::SimplicialLDLT<BandMatrix, Eigen::Lower, Eigen::NaturalOrdering<int>> factors(
      normal);
  const Eigen::VectorXd weighted = weights.cwiseProduct(roots);
  const Eigen::VectorXd smooth = factors.solve(weighted);
  const double misfit = std::max(weighted.dot(roots - smooth), 1e-9);
  return {smooth,
          factors.vectorD().array().log().sum() +
              static_cast<double>(roots.size() - penalised_order) * std::log(misfit / stiffness)};
}

}  // namespace

Calibration smoothed(const Calibration& measured) {
  const double span = measured.max.value - measured.min.value;
  const auto root = [&](double luminance) {
    return std::pow((luminance - measured.min.value) / span, 1 / measured.gamma);
  };
  std::vector<Reading> readings = measured.readings;
  const int count = static_cast<int>(readings.size());
  if (count <= penalised_order) return measured;
  Eigen::VectorXd roots(count);
  Eigen::VectorXd weights(count);
  for (int i = 0; i < count; ++i) {
    const double luminance = readings[i].luminance.value;
    // Only the ratios of these errors matter: a share of the reading, with a floor in the dark.
    const double error = 0.01 * luminance + 1e-4 * span;
    roots[i] = root(luminance);
    weights[i] = std::pow(root(luminance + error) - roots[i], -2);
  }
  const BandMatrix roughness = roughness_over(readings);
  const double unit = weights[count - 1] / std::pow(count, 2 * penalised_order - 1);
  SmoothRoots best;
  for (int quarter_decades = -16; quarter_decades <= 36; ++quarter_decades) {
    SmoothRoots fit =
        whittaker(roots, weights, roughness, unit * std::pow(10, quarter_decades / 4.0));
    if (fit.deviance < best.deviance) best = std::move(fit);
  }
  for (int i = 1; i < best.roots.size(); ++i) {
    readings[i].luminance = {measured.min.value +
                             span * std::pow(std::max(0.0, best.roots[i]), measured.gamma)};
  }
  Calibration calibration = calibration_through(std::move(readings), {});
  calibration.date = measured.date;
  return calibration;
}

}  // namespace dipper
