#include "analysis/fits/scoring.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>

namespace dipper {
namespace {

using ScoredSquare = Eigen::Matrix<double, most_scored, most_scored>;
using ScoredColumn = Eigen::Matrix<double, most_scored, 1>;
using HeldFlags = std::array<bool, most_scored>;

/// Factors the information with `extra` on its diagonal, and the identity in held rows and columns.
Eigen::LDLT<ScoredSquare> factor_information(const ScoredMatrix& information, const Scored& extra,
                                             const HeldFlags& held) {
  ScoredSquare matrix = ScoredSquare::Identity();
  for (std::size_t i = 0; i < most_scored; ++i) {
    for (std::size_t j = 0; j < most_scored; ++j) {
      if (!held[i] && !held[j]) matrix(i, j) = information[i][j] + (i == j ? extra[i] + 1e-12 : 0);
    }
  }
  return matrix.ldlt();
}

/// Damping by the gradient's own size keeps a step near 1 where the likelihood is flat, and fades
/// at the optimum.
Scored scoring_step(const ScoringProblem& problem, const Optimum& now, double damping) {
  HeldFlags held{};
  Scored extra{};
  ScoredColumn gradient;
  for (std::size_t i = 0; i < most_scored; ++i) {
    const double slope = now.score.gradient[i];
    held[i] =
        (now.at[i] <= problem.low[i] && slope >= 0) || (now.at[i] >= problem.high[i] && slope <= 0);
    gradient(i) = held[i] ? 0 : slope;
    extra[i] = (1 + damping) * std::abs(slope) + damping * now.score.information[i][i];
  }
  const ScoredColumn step = factor_information(now.score.information, extra, held).solve(gradient);
  Scored next{};
  for (std::size_t i = 0; i < most_scored; ++i)
    next[i] = std::clamp(now.at[i] - step(i), problem.low[i], problem.high[i]);
  return next;
}

/// The signed root of the rise is nearly straight in the parameter, so secants find it quickly.
double profile_end(const ScoringProblem& problem, const Optimum& best, std::size_t index,
                   double rise, double first_step) {
  constexpr int most_steps = 40;
  const double side = first_step > 0 ? 1 : -1;
  const double room = std::abs((side > 0 ? problem.high : problem.low)[index] - best.at[index]);
  struct Probe {
    double distance;
    double root;  // of the rise there, over the rise sought
  };
  Probe inside{0, 0};
  Probe outside{0, 0};
  Scored start = best.at;
  double distance = std::abs(first_step);
  for (int step = 0; step < most_steps; ++step) {
    distance = std::min(distance, room);
    const Optimum there = minimise(problem.holding(index, best.at[index] + side * distance), start);
    const double root = std::sqrt(std::max(0.0, there.score.cost - best.score.cost) / rise);
    if (std::abs(root - 1) < 2e-3) break;
    if (root < 1 && distance == room) return side * std::numeric_limits<double>::infinity();
    if (root < 1) start = there.at;
    (root < 1 ? inside : outside) = {distance, root};
    if (outside.root == 0) {
      distance *= std::clamp(1 / root, 1.0, 3.0) * (step > 0 ? 1.2 : 1);
    } else {
      const double share = (1 - inside.root) / (outside.root - inside.root);
      distance = std::lerp(inside.distance, outside.distance, step % 4 == 3 ? 0.5 : share);
    }
  }
  return best.at[index] + side * distance;
}

}  // namespace

void Score::add(const Scored& derivatives, double pull, double weight) {
  for (std::size_t i = 0; i < most_scored; ++i) {
    gradient[i] += pull * derivatives[i];
    for (std::size_t j = 0; j < most_scored; ++j)
      information[i][j] += weight * derivatives[i] * derivatives[j];
  }
}

ScoringProblem ScoringProblem::holding(std::size_t index, double value) const {
  ScoringProblem held = *this;
  held.low[index] = held.high[index] = value;
  return held;
}

Optimum minimise(const ScoringProblem& problem, Scored start) {
  constexpr int most_steps = 200;
  for (std::size_t i = 0; i < most_scored; ++i)
    start[i] = std::clamp(start[i], problem.low[i], problem.high[i]);
  Optimum now{start, problem.score(start)};
  double damping = 0;
  for (int step = 0; step < most_steps; ++step) {
    const Scored next = scoring_step(problem, now, damping);
    double longest = 0;
    double promised = 0;
    for (std::size_t i = 0; i < most_scored; ++i) {
      longest = std::max(longest, std::abs(next[i] - now.at[i]));
      promised += std::abs((next[i] - now.at[i]) * now.score.gradient[i]);
    }
    // A small gain alone is no end: it is also what a long way across a plateau looks like.
    if (!(longest > 1e-7) || (longest < 1e-3 && promised < 1e-5)) break;
    const Score score = problem.score(next);
    if (score.cost <= now.score.cost) {
      now = {next, score};
      damping /= 3;
    } else {
      damping = std::max(1.0, 4 * damping);
    }
  }
  return now;
}

Interval profile(const ScoringProblem& problem, const Optimum& best, std::size_t index,
                 double rise) {
  const double variance = covariance(problem, best.score.information)[index][index];
  const double step = std::clamp(std::sqrt(2 * rise * std::abs(variance)), 1e-4, 1.0);
  return {best.at[index], profile_end(problem, best, index, rise, -step),
          profile_end(problem, best, index, rise, step)};
}

ScoredMatrix covariance(const ScoringProblem& problem, ScoredMatrix information) {
  HeldFlags held{};
  for (std::size_t i = 0; i < most_scored; ++i) held[i] = problem.low[i] == problem.high[i];
  const auto factored = factor_information(information, {}, held);
  for (std::size_t i = 0; i < most_scored; ++i) {
    const ScoredColumn unit = ScoredColumn::Unit(static_cast<Eigen::Index>(i)) * (held[i] ? 0 : 1);
    const ScoredColumn column = factored.solve(unit);
    std::copy_n(column.data(), most_scored, information[i].begin());
  }
  return information;
}

std::function<Score(const Scored&)> least_squares(
    std::function<std::vector<double>(const Scored&)> residuals, std::size_t count) {
  return [residuals = std::move(residuals), count](const Scored& at) {
    constexpr double nudge = 1e-5;
    const std::vector<double> here = residuals(at);
    std::vector<Scored> derivatives(here.size());
    for (std::size_t i = 0; i < count; ++i) {
      Scored moved = at;
      moved[i] += nudge;
      const std::vector<double> there = residuals(moved);
      for (std::size_t k = 0; k < here.size(); ++k)
        derivatives[k][i] = (there[k] - here[k]) / nudge;
    }
    Score score;
    for (std::size_t k = 0; k < here.size(); ++k) {
      score.cost += here[k] * here[k] / 2;
      score.add(derivatives[k], here[k], 1);
    }
    return score;
  };
}

double least_squares_rise(double cost, int degrees_of_freedom) {
  const double t = t95(degrees_of_freedom);
  return std::max(cost, 1e-9) * t * t / degrees_of_freedom;
}

}  // namespace dipper
