#include "analysis/vision/distortions.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

#include "core/random.hpp"

namespace dipper {

ExtremeDistortions extreme_distortions(const Metric& metric, int width, int height) {
  constexpr int most_steps = 40;
  const int steps = std::min(most_steps, width * height);
  Image next(width, height);
  (Key(0) / "distortions").fill_normal(next.pixels());
  std::vector<Image> basis;
  Eigen::VectorXd diagonal(steps);
  Eigen::VectorXd beside(steps);
  for (int step = 0; step < steps; ++step) {
    beside[step] = norm(next);
    basis.push_back(next *= static_cast<float>(1 / beside[step]));
    next = metric.times(basis.back());
    diagonal[step] = dot(next.pixels(), basis.back().pixels());
    // Products come from an iterative solution, so orthogonality has to be restored in full.
    for (int pass = 0; pass < 2; ++pass) {
      for (const Image& known : basis)
        next = plus(next, known, -dot(next.pixels(), known.pixels()));
    }
  }
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(diagonal, beside.tail(steps - 1));
  const auto distortion = [&](int column) {
    Image direction(width, height);
    for (int i = 0; i < steps; ++i)
      direction = plus(std::move(direction), basis[i], solver.eigenvectors()(i, column));
    const double squared_distance = metric.solve(direction).squared_distance();
    return Distortion{std::move(direction), squared_distance};
  };
  return {distortion(steps - 1), distortion(0)};
}

}  // namespace dipper
