// The information costs trials x terms^2, and a gradient only trials x terms. So the climb is by
// L-BFGS (Nocedal 1980), and the information is found only between rounds of it: to precondition
// the next round, and to confirm with a step of Fisher scoring that the top has been reached.
//
// Firth's penalty, log det(X'WX) / 2, would need the information at every step. Within a round it
// is replaced by (terms / 2) log sum_i w_i q_i, where q_i = x_i (X'WX)^-1 x_i' is held at the
// round's start. That has the same gradient there, and so the same fixed point. It is slow to
// arrive where the responses are nearly separable, and there the penalty itself takes over.
#include "analysis/fits/regression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "analysis/fits/gaussian_estimates.hpp"

namespace dipper {
namespace {

/// What the information at some point says. Before there is any, the design counts as orthogonal.
struct RegressionShape {
  std::optional<Inverse> inverse;
  double log_determinant = 0;
  std::vector<double> forms;  // q_i; empty without Firth's penalty
};

struct RegressionPoint {
  std::vector<double> coefficients;
  std::vector<double> eta;
  BinaryLikelihood likelihood;
  std::shared_ptr<const RegressionShape> shape;  // its own, or an earlier point's
};

/// A step of L-BFGS, and the fall in the gradient that it brought.
struct SecantPair {
  std::vector<double> step;
  std::vector<double> fall;
  double product = 0;
};

double largest_size(std::span<const double> values) {
  return std::abs(std::ranges::max(values, {}, [](double value) { return std::abs(value); }));
}

class RegressionClimb {
 public:
  enum class End { converged, singular, diverged };

  RegressionClimb(const StandardDesign& design, std::span<const double> y,
                  const RegressionOptions& options)
      : x_(design.x),
        y_(y),
        link_(options.link),
        firth_(options.prior_variances.empty() && options.method == RegressionMethod::firth),
        plain_(options.prior_variances.empty() && !firth_),
        precisions_(terms()) {
    for (std::size_t j = 1; j <= options.prior_variances.size(); ++j)
      precisions_[j] = 1 / (options.prior_variances[j - 1] * design.scales[j] * design.scales[j]);
    // The last step is taken too. For the logit's likelihood it is Newton's, and squares the error.
    const double plain_tolerance = link_ == Link::logit ? 1e-7 : 1e-9;
    tolerance_ = (plain_ ? plain_tolerance : 1e-6) * std::max(1, terms() / 20);
  }

  /// Sets `fit` if it converges.
  End run(Regression& fit) {
    RegressionPoint point{std::vector<double>(terms()), std::vector<double>(y_.size())};
    point.likelihood.evaluate(link_, point.eta, y_);
    point.shape = std::make_shared<const RegressionShape>(
        RegressionShape{.forms = std::vector<double>(firth_ ? y_.size() : 0, 1)});
    RegressionPoint next = round_from(point);
    if (separated(next)) return End::diverged;
    if (find_shape(next)) {
      point = std::move(next);
    } else if (!find_shape(point)) {
      return End::singular;
    }
    // Where the likelihood has no maximum, the coefficients grow by about as much in every round.
    for (int round = 0; round < 60; ++round) {
      const Inverse& inverse = point.shape->inverse.value();
      const std::vector<double> step = inverse.times(gradient(point));
      if (largest_size(step) < tolerance_) {
        add_times(point.coefficients, 1, step);
        fit = {.coefficients = point.coefficients,
               .covariance = inverse.matrix(),
               .deviance = -2 * point.likelihood.log_likelihood,
               .separable = point.likelihood.wrong_side == 0};
        return End::converged;
      }
      next = round_from(point);
      const bool better =
          !separated(next) && find_shape(next) && has_risen(height(point), height(next), 0);
      if (better) point = std::move(next);
      if (!better && (!firth_ || exact_)) break;
      exact_ = firth_ && (exact_ || !better || round >= 3);
    }
    return End::diverged;
  }

  [[nodiscard]] bool plain() const { return plain_; }

 private:
  [[nodiscard]] int terms() const { return x_.columns(); }

  [[nodiscard]] bool separated(const RegressionPoint& point) const {
    return plain_ && point.likelihood.wrong_side == 0;
  }

  /// Gives a point its own shape. False if the information there is singular.
  bool find_shape(RegressionPoint& point) const {
    Matrix information = weighted_gram(x_, point.likelihood.weight);
    for (int j = 0; j < terms(); ++j) information(j, j) += precisions_[j];
    RegressionShape shape{Inverse::of(information)};
    if (!shape.inverse) return false;
    shape.log_determinant = shape.inverse->log_determinant();
    if (firth_) shape.forms = shape.inverse->quadratic_forms(x_);
    point.shape = std::make_shared<const RegressionShape>(std::move(shape));
    return true;
  }

  [[nodiscard]] double prior_square(std::span<const double> values) const {
    double sum = 0;
    for (int j = 0; j < terms(); ++j) sum += precisions_[j] * values[j] * values[j];
    return sum;
  }

  [[nodiscard]] double height(const RegressionPoint& point) const {
    const double sum = point.likelihood.log_likelihood - prior_square(point.coefficients) / 2;
    if (!firth_) return sum;
    const double leverage = inner(point.likelihood.weight, point.shape->forms) / terms();
    return sum + (point.shape->log_determinant + terms() * std::log(leverage)) / 2;
  }

  [[nodiscard]] std::vector<double> gradient(const RegressionPoint& point) const {
    const BinaryLikelihood& at = point.likelihood;
    std::vector<double> pulls;
    if (firth_) {
      pulls = at.residual;
      const double gain = terms() / (2 * inner(at.weight, point.shape->forms));
      for (std::size_t i = 0; i < pulls.size(); ++i)
        pulls[i] += gain * point.shape->forms[i] * at.weight[i] * at.weight_slope[i];
    }
    std::vector<double> slope = cross(x_, firth_ ? pulls : at.residual);
    for (int j = 0; j < terms(); ++j) slope[j] -= precisions_[j] * point.coefficients[j];
    return slope;
  }

  [[nodiscard]] std::vector<double> direction(std::vector<double> slope,
                                              const std::vector<SecantPair>& pairs,
                                              const RegressionShape& shape) const {
    const auto preconditioned = [&](std::vector<double> values) {
      if (shape.inverse) return shape.inverse->times(values);
      for (int j = 0; j < terms(); ++j) values[j] /= x_.rows() / 4.0 + precisions_[j];
      return values;
    };
    std::vector<double> shares(pairs.size());
    for (std::size_t i = pairs.size(); i-- > 0;) {
      shares[i] = inner(pairs[i].step, slope) / pairs[i].product;
      add_times(slope, -shares[i], pairs[i].fall);
    }
    double gain = 1;
    if (!pairs.empty())
      gain = pairs.back().product / inner(preconditioned(pairs.back().fall), pairs.back().fall);
    std::vector<double> way(terms());
    add_times(way, gain, preconditioned(std::move(slope)));
    for (std::size_t i = 0; i < pairs.size(); ++i)
      add_times(way, shares[i] - inner(pairs[i].fall, way) / pairs[i].product, pairs[i].step);
    return way;
  }

  /// Sets `next` to a higher point along `way`. False if none is found.
  bool search(const RegressionPoint& point, const std::vector<double>& way, double rise,
              RegressionPoint& next) const {
    const std::vector<double> change = product(x_, way);
    std::vector<double>& weighted = next.eta = change;  // borrows memory that is set again below
    for (std::size_t i = 0; i < change.size(); ++i) weighted[i] *= point.likelihood.weight[i];
    double length = exact_ ? 1 : rise / (inner(weighted, change) + prior_square(way));
    next.shape = point.shape;
    const double start = height(point);
    for (int halvings = 0; halvings < 40; ++halvings, length /= 2) {
      add_times(next.eta = point.eta, length, change);
      add_times(next.coefficients = point.coefficients, length, way);
      next.likelihood.evaluate(link_, next.eta, y_);
      if ((!exact_ || find_shape(next)) && has_risen(start, height(next), length * rise))
        return true;
    }
    return false;
  }

  /// Asking for a share of the expected rise stops a penalised fit from swinging to and fro.
  static bool has_risen(double from, double to, double expected) {
    return to - from >= 0.1 * expected - 1e-13 * (1 + std::abs(from));
  }

  /// As many steps as cost about twice what the information does, unless each needs that anyway.
  [[nodiscard]] RegressionPoint round_from(RegressionPoint point) const {
    std::vector<SecantPair> pairs;
    std::vector<double> slope = gradient(point);
    const std::shared_ptr<const RegressionShape> first_shape = point.shape;
    RegressionPoint next;
    for (int count = 0; count < (exact_ ? 40 : 12 + terms() / 25) && !separated(point); ++count) {
      const std::vector<double> way = direction(slope, pairs, *first_shape);
      if (largest_size(way) < tolerance_ / 4 || !search(point, way, inner(way, slope), next)) break;
      SecantPair pair{next.coefficients, std::exchange(slope, gradient(next))};
      add_times(pair.step, -1, point.coefficients);
      add_times(pair.fall, -1, slope);
      pair.product = inner(pair.step, pair.fall);
      if (pair.product > 0) pairs.push_back(std::move(pair));
      std::swap(point, next);
    }
    return point;
  }

  const Matrix& x_;
  std::span<const double> y_;
  Link link_;
  bool firth_;
  bool plain_;  // there is no penalty, so there may be no maximum
  std::vector<double> precisions_;
  double tolerance_ = 0;
  bool exact_ = false;  // every step finds Firth's penalty itself
};

}  // namespace

double Regression::standard_error(int coefficient) const {
  return std::sqrt(covariance(coefficient, coefficient));
}

Interval Regression::interval(int coefficient) const {
  return gaussian_interval(coefficients[coefficient], standard_error(coefficient));
}

Interval Regression::weighted_sum(std::span<const double> gains) const {
  std::vector<double> all{0};  // the bias has none
  all.insert(all.end(), gains.begin(), gains.end());
  return gaussian_interval(inner(all, coefficients),
                           std::sqrt(std::max(0.0, inner(all, product(covariance, all)))));
}

Interval Regression::cosine_with(std::span<const double> direction) const {
  const double value = cosine(weights(), direction);
  const double square = inner(weights(), weights());
  std::vector<double> slope(direction.size());
  add_times(slope, 1 / std::sqrt(square * inner(direction, direction)), direction);
  add_times(slope, -value / square, weights());
  const Interval change = weighted_sum(slope);
  return {value, std::max(-1.0, value + change.low), std::min(1.0, value + change.high)};
}

Regression fit_regression(const BinaryData& data, const RegressionOptions& options) {
  if (options.prior_variances.empty() && data.trials() <= data.predictors() + 1) {
    return {fmt::format("{} trials are too few to fit {} weights and a bias", data.trials(),
                        data.predictors())};
  }
  const StandardDesign design(data, !options.prior_variances.empty());
  if (!design.failure.empty()) return {design.failure};
  RegressionClimb climb(design, data.y, options);
  Regression fit;
  const RegressionClimb::End end = climb.run(fit);
  if (end == RegressionClimb::End::singular)
    return {"one predictor is a weighted sum of the others, so the weights cannot be told apart"};
  if (end == RegressionClimb::End::diverged) {
    return {climb.plain() ? "the responses are separable, so maximum likelihood has no finite "
                            "answer; the default method, firth, has one"
                          : "the fit did not converge"};
  }
  design.restore(fit.coefficients, fit.covariance);
  return fit;
}

}  // namespace dipper
