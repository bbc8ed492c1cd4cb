// The figures of Method II, after Figure 7 of Malo et al.
#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/fits/log_scale.hpp"
#include "analysis/noise/function_fit.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_noise_panels = 48;

/// A condition's cells by level. A level has several if a variable was drawn at random.
using CellsByLevel = std::map<double, std::vector<const NoiseCell*>>;

double root_mean_square_error(std::span<const NoiseCell> cells, const NoisyObserver& observer) {
  double sum = 0;
  double trials = 0;
  for (const NoiseCell& cell : cells) {
    const double wrong = observer.wrong_at(cell.terms.d_prime(observer.noise));
    sum += cell.count.trials * std::pow(1 - wrong - cell.count.successes / cell.count.trials, 2);
    trials += cell.count.trials;
  }
  return std::sqrt(sum / trials);
}

Figure error_surface(std::span<const NoiseCell> cells, const RivalObservers& fits) {
  constexpr int points = 25;
  // Each axis ends well past the noise that would explain everything alone.
  const auto axis = [](double both, double alone) {
    const double top = 3 * std::max(both, alone);
    return log_spaced(top / 100, top, points);
  };
  const InnerNoise& best = fits.both.noise;
  HeatMap map{{.label = "RMS error in proportion correct"},
              axis(best.beta_late, fits.late_only.noise.beta_late),
              axis(best.beta_early, fits.early_only.noise.beta_early)};
  NoisyObserver observer = fits.both;
  for (const double early : map.y) {
    for (const double late : map.x) {
      observer.noise.beta_early = early;
      observer.noise.beta_late = late;
      map.values.push_back(root_mean_square_error(cells, observer));
    }
  }
  return {"Error surface for early and late noise",
          "The other parameters are held at their fit. A valley that runs to an edge leaves that "
          "noise undetermined.",
          beta_surface(std::move(map), best.beta_early, best.beta_late)};
}

/// Between the levels that were shown, d' is joined by straight lines on logarithmic axes.
Series predicted_curve(const CellsByLevel& levels, const NoisyObserver& observer, Series curve) {
  std::vector<std::pair<double, double>> knots;
  for (const auto& [level, cells] : levels) {
    double sum = 0;
    for (const NoiseCell* cell : cells) sum += cell->terms.d_prime(observer.noise);
    knots.emplace_back(level, sum / static_cast<double>(cells.size()));
  }
  const int between = std::max(1, 50 / static_cast<int>(knots.size()));
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const auto [level, d_prime] = knots[i];
    const auto [next_level, next] = knots[std::min(i + 1, knots.size() - 1)];
    curve.add(level, 1 - observer.wrong_at(d_prime));
    for (int k = 1; k < between && level > 0 && d_prime > 0 && next_level > level; ++k) {
      const double share = 1.0 * k / between;
      curve.add(level * std::pow(next_level / level, share),
                1 - observer.wrong_at(d_prime * std::pow(next / d_prime, share)));
    }
  }
  return curve;
}

Plot condition_plot(const CellsByLevel& levels, const RivalObservers& fits, const Axis& level) {
  using Style = Series::Style;
  Series data{"data", Style::points, 0};
  for (const auto& [at, cells] : levels) {
    Count pooled;
    for (const NoiseCell* cell : cells) pooled += cell->count;
    data.add(at, pooled.successes / pooled.trials);
    data.trials.push_back(pooled.trials);
  }
  return {level,
          {.label = "proportion correct", .includes = {0.4, 1}},
          {predicted_curve(levels, fits.early_only, {"early noise only", Style::dashed, 2}),
           predicted_curve(levels, fits.late_only, {"late noise only", Style::dashed, 1}),
           predicted_curve(levels, fits.both, {"both", Style::line, 0}), std::move(data)}};
}

/// The cell whose d' is nearest to 1.
const NoiseCell& threshold_cell(const CellsByLevel& levels, const InnerNoise& noise) {
  const auto miss = [&](const auto& level) {
    return std::abs(std::log(level.second.front()->terms.d_prime(noise)));
  };
  return *std::ranges::min_element(levels, {}, miss)->second.front();
}

void add_shares(Result& result, const std::vector<CellsByLevel>& sorted,
                std::span<const NoiseCondition> conditions, const InnerNoise& noise) {
  const std::array<std::string, 4> names{"early", "late", "decision", "external"};
  const std::array<int, 4> colours{2, 1, 3, 4};
  std::array<std::vector<double>, 4> shares;
  Plot plot{{.label = "share of the variance", .includes = {0, 1}, .percent = true}};
  std::vector<double> places;
  for (std::size_t c = 0; c < sorted.size(); ++c) {
    if (sorted[c].empty()) continue;
    const Spread& spread = threshold_cell(sorted[c], noise).terms.spread;
    const std::array parts{spread.early_variance(noise), spread.late_variance(noise),
                           spread.decision_variance(noise), spread.external};
    for (std::size_t i = 0; i < parts.size(); ++i)
      shares[i].push_back(parts[i] / (spread.variance(noise) + 1e-200));
    places.push_back(static_cast<double>(places.size()));
    plot.y.categories.push_back(conditions[c].label);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 1 && std::ranges::max(shares[i]) < 1e-12) continue;
    result.estimates.push_back({.name = names[i] + "_share",
                                .value = shares[i],
                                .unit = Unit::fraction,
                                .item_names = plot.y.categories});
    plot.series.push_back({names[i], Series::Style::stacked, colours[i], shares[i], places});
  }
  if (places.size() > most_noise_panels) return;
  result.figures.push_back({"Each noise's share by condition",
                            "Of the variance that limits the decision, at the level shown that is "
                            "nearest to threshold.",
                            std::move(plot)});
}

}  // namespace

void illustrate_noise_fit(Result& result, std::span<const NoiseCell> cells,
                          std::span<const NoiseCondition> conditions, const RivalObservers& fits,
                          const Axis& level) {
  std::vector<CellsByLevel> sorted(conditions.size());
  for (const NoiseCell& cell : cells) sorted[cell.condition][cell.count.level].push_back(&cell);
  result.figures.push_back(error_surface(cells, fits));
  Panels panels;
  for (std::size_t c = 0; c < sorted.size() && panels.panels.size() < most_noise_panels; ++c) {
    if (!sorted[c].empty())
      panels.panels.push_back({conditions[c].label, condition_plot(sorted[c], fits, level)});
  }
  result.figures.push_back(
      {"The data under early noise, late noise and both",
       std::string("Each of the three is one fit to all conditions together.") +
           (sorted.size() > most_noise_panels ? " Only the first conditions are drawn." : ""),
       std::move(panels)});
  add_shares(result, sorted, conditions, fits.both.noise);
}

}  // namespace dipper
