#include "analysis/psychometric/fit.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/fits/simplex.hpp"
#include "analysis/psychometric/likelihood.hpp"
#include "analysis/psychometric/posterior.hpp"

namespace dipper {
namespace {

using Parameter = PsychometricPosterior::Parameter;

constexpr int posterior_draws = 4096;

template <class Transform>
PosteriorSummary summary_of(const Marginal& marginal, const Transform& transform) {
  PosteriorSummary summary{{transform(marginal.quantile(0.5)), transform(marginal.quantile(0.025)),
                            transform(marginal.quantile(0.975))}};
  for (int i = 0; i < marginal.axis().size(); ++i)
    summary.mean += marginal.mass(i) * transform(marginal.axis().node(i));
  return summary;
}

/// The posterior of a function of the curve. Its mean leaves out infinite values.
template <class Function>
PosteriorSummary summary_over_draws(const PsychometricFit& fit, const Function& function) {
  std::vector<double> values;
  values.reserve(fit.draws.size());
  double sum = 0;
  double finite = 0;
  for (const Curve& curve : fit.draws) {
    if (!std::isfinite(values.emplace_back(function(curve)))) continue;
    sum += values.back();
    ++finite;
  }
  if (values.empty()) values.push_back(std::nan(""));
  return {summarise(std::move(values)), sum / finite, function(fit.best)};
}

PosteriorSummary as_levels(PosteriorSummary x, const PsychometricModel& model) {
  for (double* one : {&x.value, &x.low, &x.high, &x.mean, &x.map}) *one = model.level_of(*one);
  return x;
}

double log_posterior(const PsychometricFit& fit, const PsychometricPrior& prior, const Curve& curve,
                     double eta) {
  const double density = prior.threshold(curve.threshold) * prior.width(curve.width) *
                         prior.lapse(curve.lapse) * PsychometricPrior::rate(curve.guess) *
                         PsychometricPrior::rate(eta);
  if (!(density > 0) || std::max(curve.lapse, curve.guess) > PsychometricPrior::asymptotes.high)
    return std::numeric_limits<double>::lowest();
  double sum = std::log(density);
  for (const Level& level : fit.levels)
    sum += log_likelihood(level, fit.model.psi(curve, level.x), eta);
  return sum;
}

/// Sets each `map`, climbing from the best of a few draws, as there may be several peaks.
void find_mode(PsychometricFit& fit, const PsychometricPrior& prior) {
  constexpr std::size_t starts = 32;
  const PsychometricModel& model = fit.model;
  double eta = fit.overdispersion.value;
  Curve& curve = fit.best;
  double highest = -std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < starts; ++i) {
    const Curve& draw = fit.draws[(2 * i + 1) * fit.draws.size() / (2 * starts)];
    const double height = log_posterior(fit, prior, draw, eta);
    if (height > highest) std::tie(highest, curve) = std::pair(height, draw);
  }

  // A rate's mode is often 0, so the search moves its square root, which has no bound there.
  std::vector<double> start{curve.threshold, curve.width};
  std::vector<double> steps{(fit.threshold.high - fit.threshold.low) / 4,
                            (fit.width.high - fit.width.low) / 4};
  std::vector<double*> rates;
  const auto free_rate = [&](double& rate, const Interval& posterior) {
    rates.push_back(&rate);
    start.push_back(std::sqrt(rate));
    steps.push_back((std::sqrt(posterior.high) - std::sqrt(posterior.low)) / 4);
  };
  if (!model.lapse) free_rate(curve.lapse, fit.lapse);
  if (!model.guess && !model.equal_asymptotes) free_rate(curve.guess, fit.guess);
  if (!model.overdispersion) free_rate(eta, fit.overdispersion);
  const auto move_to = [&](const double* point) {
    curve.threshold = point[0];
    curve.width = point[1];
    for (std::size_t i = 0; i < rates.size(); ++i) *rates[i] = point[2 + i] * point[2 + i];
    if (model.equal_asymptotes) curve.guess = curve.lapse;
  };
  const auto cost = [&](const double* point) {
    move_to(point);
    return -log_posterior(fit, prior, curve, eta);
  };
  move_to(minimise_simplex(cost, start, steps).data());
  fit.threshold.map = curve.threshold;
  fit.width.map = curve.width;
  fit.lapse.map = curve.lapse;
  fit.guess.map = curve.guess;
  fit.overdispersion.map = eta;
}

Deviance deviance_from_mode(const PsychometricFit& fit) {
  const PsychometricModel& model = fit.model;
  std::vector<double> predicted;
  predicted.reserve(fit.levels.size());
  for (const Level& level : fit.levels) predicted.push_back(model.psi(fit.best, level.x));
  // A rate that rests on its bound has used no degree of freedom.
  constexpr double at_bound = 1e-4;
  int fitted = 2;
  if (!model.lapse && fit.best.lapse > at_bound) ++fitted;
  if (!model.guess && !model.equal_asymptotes && fit.best.guess > at_bound) ++fitted;
  return deviance_of(fit.levels, predicted, fitted);
}

/// Says where the prior has decided, not the data. The threshold is still on the scale of x.
void judge_fit(PsychometricFit& fit, const Span& tested, const PsychometricPrior& prior) {
  const Interval& threshold = fit.threshold;
  // A staircase aims above the halfway point, so that may lie a little beyond its hardest level.
  Span allowed = tested;
  if (fit.model.adaptive && fit.model.decreasing) allowed.high = prior.range.high;
  if (fit.model.adaptive && !fit.model.decreasing) allowed.low = prior.range.low;
  if (threshold.value > allowed.high || threshold.value < allowed.low) {
    fit.undetermined = threshold.value > allowed.high
                           ? "the threshold lies above the highest level tested. Add higher levels"
                           : "the threshold lies below the lowest level tested. Add lower levels";
    return;
  }
  if (threshold.high - threshold.low > prior.range.length()) {
    fit.undetermined =
        "the threshold's interval is wider than the range of levels. Widen the range, or add "
        "trials";
    return;
  }
  if (std::string doubt = doubt_in(fit.levels, fit.model); !doubt.empty())
    fit.warnings.push_back(std::move(doubt));
  if (threshold.high > allowed.high || threshold.low < allowed.low) {
    fit.warnings.emplace_back(
        "the threshold's interval reaches beyond the levels tested, where it rests on the prior");
  }
  if (fit.width.value < 2 * prior.gap) {
    fit.warnings.emplace_back(
        "the levels are too far apart to show how steep the function is; it may be narrower than "
        "its interval says");
  }
  if (fit.deviance.p < 0.01) {
    fit.warnings.emplace_back(
        "the blocks scatter about the curve more than chance allows (p < 0.01). The subject may "
        "have drifted, or another sigmoid may suit");
  }
  if (fit.lapse.low > 0.06 && !fit.model.lapse) {
    fit.warnings.emplace_back(
        "the lapse rate is above 6%: even the easiest levels are often missed");
  }
}

}  // namespace

PosteriorSummary PsychometricFit::threshold_at(double proportion) const {
  return as_levels(
      summary_over_draws(*this, [&](const Curve& curve) { return model.x_at(curve, proportion); }),
      model);
}

PosteriorSummary PsychometricFit::slope() const {
  constexpr double step = 1e-6;
  const double steepness = (model.rise(step, 0, 1) - model.rise(-step, 0, 1)) / (2 * step);
  return summary_over_draws(*this, [&](const Curve& curve) {
    return (1 - curve.guess - curve.lapse) * steepness / curve.width /
           (model.logarithmic() ? std::exp(curve.threshold) : 1);
  });
}

PsychometricFit fit_psychometric(std::span<const Count> counts, PsychometricModel model) {
  // Pooled by level, an adaptive run's counts are not blocks that could vary apart.
  if (model.adaptive && !model.overdispersion && all_single_trials(counts))
    model.overdispersion = 0;
  PsychometricFit fit{model};
  for (const Count& count : counts) {
    fit.trials += count.trials;
    if (std::isnan(model.x_of(count.level)))
      fit.undetermined = "the Weibull cannot take a level below 0. Choose another sigmoid";
  }
  if (!fit.undetermined.empty()) return fit;
  fit.levels = levels_of(counts, model);
  fit.undetermined = flaw_in(fit.levels, model);
  if (!fit.undetermined.empty()) return fit;

  const Span tested = tested_range(fit.levels);
  const PsychometricPrior prior = prior_for(model, tested, smallest_gap(fit.levels));
  const PsychometricPosterior posterior(fit.levels, model, prior);
  const auto plain = [&](Parameter parameter) {
    return summary_of(posterior.marginal(parameter), [](double value) { return value; });
  };
  fit.threshold = plain(Parameter::threshold);
  fit.width = summary_of(posterior.marginal(Parameter::log_width),
                         [](double value) { return std::exp(value); });
  fit.lapse = plain(Parameter::lapse);
  fit.guess = plain(Parameter::guess);
  fit.overdispersion = plain(Parameter::overdispersion);
  fit.draws = posterior.draws(posterior_draws);
  find_mode(fit, prior);
  fit.deviance = deviance_from_mode(fit);
  judge_fit(fit, tested, prior);
  fit.threshold = as_levels(fit.threshold, model);
  return fit;
}

}  // namespace dipper
