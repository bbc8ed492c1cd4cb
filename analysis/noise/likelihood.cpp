#include "analysis/noise/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace dipper {

NoisyObserver::NoisyObserver(const Scored& at, const InnerNoise& known)
    : noise(known),
      lapse(at[noise_parameter::lapse]),
      exponent(std::exp(at[noise_parameter::exponent])) {
  noise.beta_early = std::exp(at[noise_parameter::early]);
  noise.beta_late = std::exp(at[noise_parameter::late]);
  noise.decision = std::exp(at[noise_parameter::decision]);
}

namespace {

/// Beyond this d' the tail is lost beside the least share of errors.
constexpr double log_certain_d_prime = 2.4;
constexpr double least_wrong = 1e-9;

}  // namespace

double NoisyObserver::wrong_at(double d_prime) const {
  return least_wrong + lapse + (0.5 - lapse) * std::erfc(std::pow(d_prime, exponent) / 2);
}

NoisyObserver::Prediction NoisyObserver::predict(const Discriminability& terms) const {
  if (terms.signal <= 0) return {};
  const Spread& spread = terms.spread;
  const double variance = spread.variance(noise) + 1e-200;
  const double log_d = exponent / 2 * std::log(2 * terms.signal * terms.signal / variance);
  Prediction prediction{least_wrong + lapse};
  Scored& by = prediction.derivatives;
  by[noise_parameter::lapse] = -1;
  if (log_d > log_certain_d_prime) return prediction;

  const double d = std::exp(log_d);
  const double tail = std::erfc(d / 2);
  prediction.wrong += (0.5 - lapse) * tail;
  const double by_log_d = (0.5 - lapse) * std::numbers::inv_sqrtpi * std::exp(-d * d / 4) * d;
  const double by_half_variance = -by_log_d * exponent / variance;
  const auto growth = [](const std::array<double, 3>& sums, double alpha, double beta) {
    return beta * (alpha * sums[1] + beta * sums[2]);
  };
  by[noise_parameter::early] =
      by_half_variance * growth(spread.early, noise.alpha_early, noise.beta_early);
  by[noise_parameter::late] =
      by_half_variance * growth(spread.late, noise.alpha_late, noise.beta_late);
  by[noise_parameter::decision] = by_half_variance * spread.decision_variance(noise);
  by[noise_parameter::lapse] += tail;
  by[noise_parameter::exponent] = by_log_d * log_d;
  return prediction;
}

Scored typical_noise(std::span<const NoiseCell> cells) {
  const auto typical = [&](const InnerNoise& unit) {
    double sum = 0;
    double count = 0;
    for (const NoiseCell& cell : cells) {
      const double variance = cell.terms.spread.inner_variance(unit);
      if (cell.terms.signal <= 0 || variance <= 0) continue;
      sum += std::log(cell.terms.signal * std::sqrt(2 / variance));
      ++count;
    }
    return count > 0 ? sum / count : 0;
  };
  Scored sizes{};
  sizes[noise_parameter::early] = typical({.beta_early = 1});
  sizes[noise_parameter::late] = typical({.beta_late = 1});
  sizes[noise_parameter::decision] = typical({.decision = 1});
  return sizes;
}

ScoringProblem noise_problem(std::span<const NoiseCell> cells, const NoiseFitSettings& settings) {
  ScoringProblem problem{[cells, known = settings.known](const Scored& at) {
    const NoisyObserver observer(at, known);
    Score score;
    for (const NoiseCell& cell : cells) {
      const auto [level, correct, trials] = cell.count;
      if (trials == 0) continue;
      const NoisyObserver::Prediction said = observer.predict(cell.terms);
      const double surplus = correct - trials * (1 - said.wrong);
      score.cost -= correct * std::log(1 - said.wrong) + (trials - correct) * std::log(said.wrong);
      score.add(said.derivatives, -surplus * said.weight(), trials * said.weight());
    }
    return score;
  }};
  const Scored typical = typical_noise(cells);
  const auto limit = [&](std::size_t index, double low, double high, std::optional<double> held) {
    problem.low[index] = held.value_or(low);
    problem.high[index] = held.value_or(high);
  };
  const auto limit_noise = [&](std::size_t index, std::optional<double> held) {
    limit(index, typical[index] - 9, typical[index] + 6, held);
  };
  limit_noise(noise_parameter::early, std::nullopt);
  limit_noise(noise_parameter::late, std::nullopt);
  const double decision = std::max(noise_parameter::absent, std::log(settings.known.decision));
  limit_noise(noise_parameter::decision,
              settings.fit_decision ? std::nullopt : std::optional(decision));
  limit(noise_parameter::lapse, 0, 0.2, settings.lapse);
  limit(noise_parameter::exponent, std::log(0.25), std::log(8),
        settings.exponent ? std::optional(std::log(*settings.exponent)) : std::nullopt);
  return problem;
}

}  // namespace dipper
