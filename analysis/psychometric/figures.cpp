#include "analysis/psychometric/figures.hpp"

#include "analysis/fits/log_scale.hpp"

#include <algorithm>
#include <cmath>

namespace dipper {
namespace {

Series curve_with_band(const PsychometricFit& fit, const Span& levels, bool logarithmic) {
  constexpr int points = 48;
  constexpr std::size_t stride = 17;
  Series series{.style = Series::Style::line, .colour = 0};
  std::vector<double> values;
  for (int i = 0; i <= points; ++i) {
    const double share = 1.0 * i / points;
    const double level = logarithmic ? levels.low * std::pow(levels.high / levels.low, share)
                                     : std::lerp(levels.low, levels.high, share);
    const double x = fit.model.x_of(level);
    values.clear();
    for (std::size_t j = stride / 2; j < fit.draws.size(); j += stride)
      values.push_back(fit.model.psi(fit.draws[j], x));
    series.add(level, summarise(values));
  }
  return series;
}

}  // namespace

Plot psychometric_plot(const PsychometricFit& fit, const LevelNames& names) {
  constexpr int most_points = 24;
  Plot plot{
      .y = {.label = "proportion " + names.counted, .includes = {fit.model.guess.value_or(0), 1}}};
  std::vector<Level> shown = fit.levels;
  // Points of one or two trials hide the curve more than they show it.
  const auto count = static_cast<double>(shown.size());
  if (count > most_points || (count > 3 && fit.trials < 10 * count)) {
    shown = join_neighbours(shown, std::max(5.0, 2 * fit.trials / most_points),
                            tested_range(shown).length() / 8);
  }
  Series data{.style = Series::Style::points, .colour = 0};
  for (const Level& level : shown) {
    if (std::isinf(level.x)) {
      plot.guides.push_back({Guide::At::y, level.successes / level.trials, "with no target"});
      continue;
    }
    data.add(fit.model.level_of(level.x), level.successes / level.trials);
    data.trials.push_back(level.trials);
  }
  plot.x = Axis::of(names.level, names.unit, fit.model.logarithmic() || suits_log_axis(data.x));
  if (fit.model.guess > 0.0) plot.guides.push_back({Guide::At::y, *fit.model.guess});
  if (fit.undetermined.empty())
    plot.series.push_back(
        curve_with_band(fit, {data.x.front(), data.x.back()}, plot.x.logarithmic));
  plot.series.push_back(std::move(data));
  return plot;
}

}  // namespace dipper
