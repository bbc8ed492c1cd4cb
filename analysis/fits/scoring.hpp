#pragma once

// Maximum likelihood by Fisher scoring, for a few parameters of order 1, such as logarithms. It
// needs a fifth of the evaluations of a general optimiser, which profile intervals multiply, and it
// leaves the information matrix, by which trials are chosen.

#include <array>
#include <functional>
#include <vector>

#include "core/statistics.hpp"

namespace dipper {

inline constexpr std::size_t most_scored = 5;
using Scored = std::array<double, most_scored>;
using ScoredMatrix = std::array<Scored, most_scored>;

/// Minus the log likelihood at a point, with its gradient and its expected curvature.
struct Score {
  double cost = 0;
  Scored gradient{};
  ScoredMatrix information{};

  /// Adds an observation whose prediction has these derivatives: `pull` is the derivative of the
  /// cost by the prediction, and `weight` its expected second derivative.
  void add(const Scored& derivatives, double pull, double weight);
};

struct ScoringProblem {
  std::function<Score(const Scored&)> score;
  Scored low{};  ///< a parameter whose limits are equal is held there
  Scored high{};

  [[nodiscard]] ScoringProblem holding(std::size_t index, double value) const;
};

struct Optimum {
  Scored at{};
  Score score;
};

Optimum minimise(const ScoringProblem& problem, Scored start);

/// Where the cost, minimised over the other parameters, has risen by `rise`. An end is infinite if
/// the parameter reaches its limit first.
Interval profile(const ScoringProblem& problem, const Optimum& best, std::size_t index,
                 double rise);

/// The inverse of the information among the parameters that are not held; 0 for those that are.
ScoredMatrix covariance(const ScoringProblem& problem, ScoredMatrix information);

/// Half the sum of squares, with derivatives by differences in the first `count` parameters.
std::function<Score(const Scored&)> least_squares(
    std::function<std::vector<double>(const Scored&)> residuals, std::size_t count);

/// The rise in a least-squares cost that bounds a 95% interval, when the residuals are the only
/// measure of their own variance.
double least_squares_rise(double cost, int degrees_of_freedom);

}  // namespace dipper
