#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "analysis/noise/chooser.hpp"
#include "analysis/noise/function_fit.hpp"
#include "core/statistics.hpp"

namespace dipper::noise_study {

inline const std::string both_pedestals =
    "{pedestal: [0, 20%], noise: [0, 10%], frequency: [4 cpd, 8 cpd]}";
inline const std::string observer = "{kind: early_late, beta_early: 0.4, beta_late: 2}";
inline const std::string constant_stimuli =
    "{kind: constant, levels: {from: 0.2%, to: 8%, count: 8, spacing: log}, repeats: 60}";

/// A small study of the paper's design, on a grid of 32, where betas are a quarter of those
/// that give the same thresholds on a grid of 128.
inline std::string yaml(const std::string& cross = both_pedestals,
                        const std::string& procedure = constant_stimuli,
                        const std::string& analysis = "{kind: early_late_noise, grid: 32}",
                        const std::string& task = "{kind: forced_choice, target: increment}") {
  return "dipper: 1\nconditions: {cross: " + cross + R"(}
stimuli:
  increment: {kind: grating, frequency: $frequency, contrast: $level, size: 1 deg, window: hann}
  base: {like: increment, contrast: $pedestal}
  pink: {kind: noise, exponent: 1, rms: $noise, size: 1 deg, window: hann}
timeline: [{show: [base, $stimulus, pink], for: 50 ms}, {until: response}]
task: )" +
         task + "\nprocedure: " + procedure + "\nanalyses: [" + analysis + "]\n";
}

/// An observer written without the fit's own likelihood.
struct Truth {
  InnerNoise noise{0.4, 2};
  double lapse = 0;
  double exponent = 1;

  [[nodiscard]] double correct(const Discriminability& terms) const {
    const double z = std::pow(terms.d_prime(noise), exponent) / std::sqrt(2.0);
    return lapse + (1 - 2 * lapse) * normal_cdf(z);
  }

  [[nodiscard]] std::vector<NoiseCell> answer(std::vector<NoiseCell> cells, int repeats,
                                              Key key) const {
    std::uint32_t draw = 0;
    for (NoiseCell& cell : cells) {
      const double p = correct(cell.terms);
      cell.count.trials = repeats;
      for (int i = 0; i < repeats; ++i) cell.count.successes += key.uniform(draw++) < p ? 1 : 0;
    }
    return cells;
  }

  /// The cells that a chooser asks for in so many trials, with their answers.
  [[nodiscard]] std::vector<NoiseCell> answer(std::vector<NoiseCell> cells, Chooser& chooser,
                                              int trials, Key key) const {
    std::vector<int> all;
    for (int condition = 0; condition <= cells.back().condition; ++condition)
      all.push_back(condition);
    const std::size_t levels = cells.size() / all.size();
    for (int trial = 0; trial < trials; ++trial) {
      const Chooser::Choice choice = chooser.choose(all);
      NoiseCell* cell = &cells[choice.condition * levels];
      while (cell->count.level != choice.level.value) ++cell;
      const bool right = key.uniform(trial) < correct(cell->terms);
      cell->count += {.successes = right ? 1.0 : 0, .trials = 1};
      chooser.tell({1, cell->condition, cell->count.level, right});
    }
    std::erase_if(cells, [](const NoiseCell& cell) { return cell.count.trials == 0; });
    return cells;
  }
};

inline Result fit(const std::vector<NoiseCell>& cells, const NoiseFitSettings& settings = {}) {
  return fit_noise_to_functions(cells, std::vector<NoiseCondition>(cells.back().condition + 1),
                                settings);
}

inline bool covers(const Interval& interval, double truth) {
  return interval.low <= truth && truth <= interval.high;
}

}  // namespace dipper::noise_study
