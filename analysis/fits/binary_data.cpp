#include "analysis/fits/binary_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/vector_math.hpp"

namespace dipper {
namespace {

DIPPER_VECTORISED void evaluate_logit(std::span<const double> eta, std::span<const double> y,
                                      BinaryLikelihood& out) {
  constexpr std::size_t stretch = 960;  // its product is under 2^960, so one log serves it
  double* residual = out.residual.data();
  double* weight = out.weight.data();
  double* slope = out.weight_slope.data();
  for (std::size_t first = 0; first < eta.size(); first += stretch) {
    const std::size_t end = std::min(eta.size(), first + stretch);
    // Beyond 700 the vector exp takes a slow path.
    for (std::size_t i = first; i < end; ++i) weight[i] = std::min(std::abs(eta[i]), 700.0);
#pragma omp simd
    for (std::size_t i = first; i < end; ++i) weight[i] = std::exp(-weight[i]);
    double all_odds = 1;
    double losses = 0;
    double wrong = 0;
#pragma omp simd reduction(* : all_odds) reduction(+ : losses, wrong)
    for (std::size_t i = first; i < end; ++i) {
      const double sign = 2 * y[i] - 1;
      const double odds = weight[i];  // of the less likely response
      const double likelier = 1 / (1 + odds);
      const double margin = sign * eta[i];
      const double is_wrong = 0.5 - std::copysign(0.5, margin - 1e-300);
      residual[i] = sign * likelier * (is_wrong + (1 - is_wrong) * odds);
      weight[i] = odds * likelier * likelier;
      slope[i] = std::copysign((1 - odds) * likelier, -eta[i]);
      all_odds *= 1 + odds;
      losses += is_wrong * margin;
      wrong += is_wrong;
    }
    out.log_likelihood += losses - std::log(all_odds);
    out.wrong_side += static_cast<int>(wrong);
  }
}

void evaluate_probit(std::span<const double> eta, std::span<const double> y,
                     BinaryLikelihood& out) {
  for (std::size_t i = 0; i < eta.size(); ++i) {
    const double sign = 2 * y[i] - 1;
    const double margin = sign * eta[i];
    const double log_density = -margin * margin / 2 - std::log(2 * std::numbers::pi) / 2;
    const double log_own = normal_log_cdf(margin);
    const double own = std::exp(log_density - log_own);  // Mills's ratios, inverted
    const double other = std::exp(log_density - normal_log_cdf(-margin));
    out.residual[i] = sign * own;
    out.weight[i] = own * other;
    out.weight_slope[i] = sign * (other - own - 2 * margin);
    out.log_likelihood += log_own;
    out.wrong_side += margin > 0 ? 0 : 1;
  }
}

}  // namespace

BinaryData BinaryData::part(int first, int count) const {
  BinaryData some;
  some.x = x.part(first, 0, count, predictors());
  some.y.assign(y.begin() + first, y.begin() + first + count);
  return some;
}

StandardDesign::StandardDesign(const BinaryData& data, bool under_prior)
    : x(data.trials(), data.predictors() + 1), centres(x.columns()), scales(x.columns(), 1) {
  const std::span<double> ones = x.column(0);
  std::ranges::fill(ones, 1);
  // Columns a task, so that a small design stays on one thread.
  const int share = 1 + 400'000 / std::max(1, data.trials());
  parallel_for(data.predictors() / share + 1, [&](int part) {
    for (int j = std::max(1, part * share); j < std::min(x.columns(), (part + 1) * share); ++j) {
      const std::span<const double> given = data.x.column(j - 1);
      const std::span<double> column = x.column(j);
      const double centre = centres[j] = inner(given, ones) / data.trials();
      for (std::size_t i = 0; i < column.size(); ++i) column[i] = given[i] - centre;
      scales[j] = std::sqrt(inner(column, column) / data.trials());
      if (under_prior && scales[j] == 0) scales[j] = 1;
      const double gain = 1 / scales[j];
      for (double& value : column) value *= gain;
    }
  });
  for (int j = data.predictors(); j > 0; --j) {
    if (std::isinf(scales[j])) {
      failure = fmt::format("predictor {} has values too large to square", j);
    } else if (!under_prior && !(scales[j] > 1e-12 * std::abs(centres[j]))) {
      failure = fmt::format("predictor {} has the same value on every trial", j);
    }
  }
  const auto positives = std::ranges::count(data.y, 1);
  if (positives == 0 || positives == data.trials()) failure = "every response is the same";
}

void StandardDesign::restore(std::span<double> coefficients, Matrix& covariance) const {
  const auto restore_one = [&](std::span<double> values) {
    for (int i = 0; i < x.columns(); ++i) values[i] /= scales[i];
    values[0] -= inner(centres, values);
  };
  restore_one(coefficients);
  for (int j = 0; j < x.columns(); ++j) {
    restore_one(covariance.column(j));
    for (double& value : covariance.column(j)) value /= scales[j];
    if (j > 0) add_times(covariance.column(0), -centres[j], covariance.column(j));
  }
}

void BinaryLikelihood::evaluate(Link link, std::span<const double> eta, std::span<const double> y) {
  log_likelihood = 0;
  wrong_side = 0;
  for (std::vector<double>* list : {&residual, &weight, &weight_slope}) list->resize(eta.size());
  if (link == Link::logit) {
    evaluate_logit(eta, y, *this);
  } else {
    evaluate_probit(eta, y, *this);
  }
}

}  // namespace dipper
