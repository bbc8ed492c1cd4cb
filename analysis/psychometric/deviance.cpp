#include "analysis/psychometric/deviance.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace dipper {
namespace {

/// The deviance of single trials depends on the curve alone, so small blocks are joined.
constexpr double least_deviance_trials = 5;

double block_deviance(double successes, double trials, double psi) {
  const auto term = [](double seen, double due) {
    return seen > 0 ? seen * std::log(seen / due) : 0;
  };
  return 2 * (term(successes, trials * psi) + term(trials - successes, trials * (1 - psi)));
}

/// A deviance, with its mean and variance under the fit. Those are 1 and 2 a block only when both
/// answers are common, so they are summed over the binomial.
class DevianceSums {
 public:
  void add(double successes, double trials, double psi);
  [[nodiscard]] Deviance total(int fitted) const;

 private:
  double value_ = 0;
  double mean_ = 0;
  double variance_ = 0;
};

void DevianceSums::add(double successes, double trials, double psi) {
  psi = std::clamp(psi, 1e-7, 1 - 1e-7);
  value_ += block_deviance(successes, trials, psi);
  const double rare = std::min(psi, 1 - psi);
  // The first two moments. They are those of a chi-square once the rarer answer is due 30 times.
  double first = 1;
  double second = 3;
  if (trials * rare < 30) {
    first = second = 0;
    double probability = std::pow(1 - rare, trials);
    for (int k = 0; k <= trials && (k < trials * rare || probability > 1e-12); ++k) {
      const double deviance = block_deviance(k, trials, rare);
      first += probability * deviance;
      second += probability * deviance * deviance;
      probability *= (trials - k) / (k + 1) * rare / (1 - rare);
    }
  }
  mean_ += first;
  variance_ += second - first * first;
}

// A chi-square, scaled to the two moments (Satterthwaite).
Deviance DevianceSums::total(int fitted) const {
  const double expected = mean_ - fitted;
  const double scale = variance_ / (2 * mean_);
  return {value_, std::max(expected, 0.0),
          expected < 0.5 ? std::nan("") : chi_square_p(value_ / scale, expected / scale)};
}

}  // namespace

Estimate Deviance::estimate() const {
  Estimate estimate{
      .name = "deviance", .label = "deviance", .value = value, .more = {{"expected", expected}}};
  if (!std::isnan(p)) estimate.more.emplace_back("p", p);
  return estimate;
}

Deviance deviance_of(std::span<const Level> levels, std::span<const double> predicted, int fitted) {
  DevianceSums sums;
  Count joined;
  double due = 0;
  const auto close = [&] {
    if (joined.trials > 0) sums.add(joined.successes, joined.trials, due / joined.trials);
    joined = {};
    due = 0;
  };
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const double psi = predicted[level];
    for (const auto& [successes, trials, count] : levels[level].blocks) {
      if (trials >= least_deviance_trials) {
        for (int i = 0; i < count; ++i) sums.add(successes, trials, psi);
        continue;
      }
      joined += {.successes = count * successes, .trials = count * trials};
      due += count * trials * psi;
    }
    if (joined.trials >= least_deviance_trials) close();
  }
  close();
  return sums.total(fitted);
}

}  // namespace dipper
