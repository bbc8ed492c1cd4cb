#include "analysis/noise/threshold_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "analysis/fits/log_scale.hpp"
#include "analysis/fits/scoring.hpp"
#include "analysis/vision/metric.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

using Thresholds = std::span<const AtThreshold>;

template <class Value>
double geometric_mean(Thresholds thresholds, Value value) {
  double sum = 0;
  for (const AtThreshold& one : thresholds) sum += std::log(value(one.pair));
  return std::exp(sum / static_cast<double>(thresholds.size()));
}

/// Betas that are surely too large: twice what each noise would need if it were alone.
InnerNoise largest_betas(const VisionModel& model, Thresholds thresholds, double criterion) {
  const double early = geometric_mean(thresholds, [&](const StimulusPair& pair) {
    return norm(pair.increment) / std::sqrt(mean(pair.base)) / criterion;
  });
  const double late = geometric_mean(thresholds, [&](const StimulusPair& pair) {
    const Metric metric(model, pair, {.beta_early = early / 4, .beta_late = 1});
    return std::sqrt(metric.solve(pair.increment, 1, 0).start) / criterion;
  });
  return {2 * early, 2 * late};
}

/// Eq. 10 for every condition, at any betas. One run of conjugate gradients gives all beta_late,
/// so it is solved only at octaves of beta_early, and is interpolated between them.
class DistanceTable {
 public:
  static constexpr int rows = 9;
  static constexpr double span = 1 << (rows - 1);

  /// Late noise's constant parts are exact at `known.beta_late`, and scale with it elsewhere.
  DistanceTable(const VisionModel& model, Thresholds thresholds, const InnerNoise& largest,
                const InnerNoise& known, const StepCounter& count_steps)
      : least_early_(largest.beta_early / span),
        late_(known.beta_late),
        solved_(thresholds.size()) {
    constexpr int steps = 48;
    const double least_scale = std::pow(largest.beta_late / span / late_, 2);
    count_steps(rows * static_cast<int>(thresholds.size()), 0);
    parallel_for(static_cast<int>(thresholds.size()), [&](int c) {
      const StimulusPair& pair = thresholds[c].pair;
      for (int row = 0; row < rows; ++row) {
        InnerNoise noise = known;
        noise.beta_early = least_early_ * (1 << row);
        solved_[c][row] = Metric(model, pair, noise).solve(pair.increment, least_scale, steps);
        solved_[c][row].weights = Responses();
        count_steps(0, 1);
      }
    });
  }

  /// Each condition's log distance, by the cubic through the four nearest rows.
  [[nodiscard]] std::vector<double> at(double log_early, double log_late) const {
    const double place = (log_early - std::log(least_early_)) / std::numbers::ln2;
    const int first = std::clamp(static_cast<int>(place) - 1, 0, rows - 4);
    const double scale = std::exp(2 * log_late) / (late_ * late_);
    std::vector<double> logs(solved_.size());
    for (int row = first; row < first + 4; ++row) {
      double weight = 1;
      for (int other = first; other < first + 4; ++other)
        weight *= other == row ? 1 : (place - other) / (row - other);
      for (std::size_t c = 0; c < logs.size(); ++c)
        logs[c] += weight * std::log(solved_[c][row].squared_distance(scale)) / 2;
    }
    return logs;
  }

 private:
  double least_early_;
  double late_;
  std::vector<std::array<Metric::Solution, rows>> solved_;
};

/// Eq. 8.
std::vector<double> sensitivities(Thresholds thresholds) {
  std::vector<double> all;
  for (const AtThreshold& one : thresholds) all.push_back(1 / norm(one.pair.increment));
  return all;
}

std::vector<NoiseCondition> conditions_of(Thresholds thresholds) {
  std::vector<NoiseCondition> all;
  for (const AtThreshold& one : thresholds) all.push_back(one.condition);
  return all;
}

Figure correlation_surface(HeatMap map, double early, double late) {
  map.scale.label = "correlation";
  return {"Correlation surface for early and late noise",
          "Pearson's correlation, over conditions, between the model's distance for a change of "
          "fixed norm and the reciprocal of the norm at threshold.",
          beta_surface(std::move(map), early, late)};
}

Figure distance_scatter(Thresholds thresholds, const std::vector<double>& distances,
                        bool logarithmic) {
  const std::vector<double> measured = sensitivities(thresholds);
  std::array<Series, 2> series{{{"without external noise", Series::Style::points},
                                {"in external noise", Series::Style::hollow}}};
  for (std::size_t c = 0; c < measured.size(); ++c)
    series[thresholds[c].condition.noisy ? 1 : 0].add(distances[c], measured[c]);
  Plot plot{{.label = "the model's distance", .logarithmic = logarithmic},
            {.label = "1 / threshold (norm, in cd/m2)", .logarithmic = logarithmic}};
  std::ranges::copy_if(series, std::back_inserter(plot.series),
                       [](const Series& one) { return !one.x.empty(); });
  return {"Measured against predicted sensitivity", "One point for each condition.",
          std::move(plot)};
}

struct SquaresFit {
  ScoringProblem problem;
  Optimum best;
  HeatMap errors;
};

/// A residual is the logarithm of the measured threshold over the predicted one.
SquaresFit fit_log_thresholds(const DistanceTable& table, const InnerNoise& largest,
                              double criterion) {
  constexpr int points = 33;
  const auto residuals = [&table, criterion](const Scored& at) {
    std::vector<double> logs = table.at(at[0], at[1]);
    for (double& value : logs) value -= std::log(criterion);
    return logs;
  };
  const auto axis = [](double top) { return log_spaced(top / DistanceTable::span, top, points); };
  SquaresFit fit{.errors = {{.label = "RMS error in threshold (dB)", .logarithmic = true},
                            axis(largest.beta_late),
                            axis(largest.beta_early)}};
  HeatMap& map = fit.errors;
  for (const double early : map.y) {
    for (const double late : map.x) {
      const std::vector<double> misses = residuals({std::log(early), std::log(late)});
      const double squares = std::inner_product(misses.begin(), misses.end(), misses.begin(), 0.0);
      map.values.push_back(in_decibels(std::sqrt(squares / static_cast<double>(misses.size()))));
    }
  }
  fit.problem = {least_squares(residuals, 2),
                 {std::log(map.y.front()), std::log(map.x.front())},
                 {std::log(map.y.back()), std::log(map.x.back())}};
  const auto least = std::ranges::min_element(map.values) - map.values.begin();
  fit.best =
      minimise(fit.problem, {std::log(map.y[least / points]), std::log(map.x[least % points])});
  return fit;
}

Result fit_by_metric(const VisionModel& model, Thresholds thresholds, const InnerNoise& largest,
                     double criterion, const NoiseFitSettings& settings,
                     const StepCounter& count_steps) {
  constexpr int most_passes = 5;
  InnerNoise known = settings.known;
  known.beta_late = largest.beta_late / 4;
  const bool has_constant_part = known.alpha_late > 0 || known.decision > 0;
  std::optional<DistanceTable> table;
  SquaresFit fit;
  for (int pass = 0; pass < most_passes; ++pass) {
    table.emplace(model, thresholds, largest, known, count_steps);
    fit = fit_log_thresholds(*table, largest, criterion);
    const double before = std::exchange(known.beta_late, std::exp(fit.best.at[1]));
    if (!has_constant_part || std::abs(std::log(known.beta_late / before)) < 0.02) break;
  }

  const auto count = static_cast<int>(thresholds.size());
  const double rise = least_squares_rise(fit.best.score.cost, count - 2);
  const Interval early = exponential(profile(fit.problem, fit.best, 0, rise));
  const Interval late = exponential(profile(fit.problem, fit.best, 1, rise));
  Result result;
  report_betas(result, early, late, conditions_of(thresholds), settings.model.kind);

  const std::vector<double> measured = sensitivities(thresholds);
  const auto distances = [&](double beta_early, double beta_late) {
    std::vector<double> all = table->at(std::log(beta_early), std::log(beta_late));
    for (int c = 0; c < count; ++c) all[c] = std::exp(all[c]) * measured[c];
    return all;
  };
  HeatMap correlations{.x = fit.errors.x, .y = fit.errors.y};
  for (const double y : correlations.y) {
    for (const double x : correlations.x)
      correlations.values.push_back(correlate(distances(y, x), measured).r.value);
  }
  const std::vector<double> fitted = distances(early.value, late.value);
  const double error = in_decibels(std::sqrt(2 * fit.best.score.cost / count));
  result.estimates.push_back(
      {.name = "rms_error", .label = "RMS error", .value = error, .unit = Unit::decibels});
  result.estimates.push_back(
      Estimate::of("correlation", "correlation", correlate(fitted, measured).r));
  if (result.status == Status::ok) {
    result.finding = fmt::format(
        "From {}, early noise has a beta of {}, and late noise of {}. The fit misses them by "
        "{:.2g} dB RMS. Eq. 10 describes another observer than Method II does, so its betas are "
        "not Method II's.",
        count_of(count, "threshold"), to_label(early), to_label(late), error);
  }
  result.figures = {
      {"Error surface for early and late noise", "Of the thresholds that Eq. 10 predicts.",
       beta_surface(std::move(fit.errors), early.value, late.value)},
      correlation_surface(std::move(correlations), early.value, late.value),
      distance_scatter(thresholds, fitted, true)};
  return result;
}

/// Eq. 12 for each condition and each beta_early, with every increment at one norm.
std::vector<std::vector<Spread>> published_distances(const VisionModel& model,
                                                     Thresholds thresholds,
                                                     const std::vector<double>& early,
                                                     const InnerNoise& known,
                                                     const StepCounter& count_steps) {
  const double common =
      geometric_mean(thresholds, [](const StimulusPair& pair) { return norm(pair.increment); });
  std::vector<std::vector<Spread>> table(thresholds.size());
  count_steps(static_cast<int>(thresholds.size() * early.size()), 0);
  parallel_for(static_cast<int>(thresholds.size()), [&](int c) {
    StimulusPair pair = thresholds[c].pair;
    pair.increment *= static_cast<float>(common / norm(pair.increment));
    for (const double beta : early) {
      table[c].push_back(expected_squared_distance(
          model, pair, {.beta_early = beta, .alpha_early = known.alpha_early}));
      count_steps(0, 1);
    }
  });
  return table;
}

Result fit_as_published(const VisionModel& model, Thresholds thresholds, const InnerNoise& largest,
                        const NoiseFitSettings& settings, const StepCounter& count_steps) {
  constexpr double span = 4096;
  HeatMap map{.x = log_spaced(largest.beta_late / span, largest.beta_late, 37),
              .y = log_spaced(largest.beta_early / span, largest.beta_early, 19)};
  const auto table = published_distances(model, thresholds, map.y, settings.known, count_steps);
  const std::vector<double> measured = sensitivities(thresholds);
  const std::size_t columns = map.x.size();
  const auto distances = [&](std::size_t point) {
    InnerNoise noise = settings.known;
    noise.beta_late = map.x[point % columns];
    std::vector<double> all;
    all.reserve(table.size());
    for (const auto& rows : table) all.push_back(std::sqrt(rows[point / columns].variance(noise)));
    return all;
  };
  std::size_t best = 0;
  for (std::size_t point = 0; point < columns * map.y.size(); ++point) {
    map.values.push_back(correlate(distances(point), measured).r.value);
    if (map.values[point] > map.values[best] || std::isnan(map.values[best])) best = point;
  }

  // The intervals hold every point whose correlation lies within the interval of the best.
  const Interval r = correlate(distances(best), measured).r;
  const auto reach = [&](const std::vector<double>& axis, const auto& index_of) {
    Interval beta{axis[index_of(best)], axis[index_of(best)], axis[index_of(best)]};
    for (std::size_t point = 0; point < map.values.size(); ++point) {
      if (map.values[point] < r.low) continue;
      const std::size_t i = index_of(point);
      beta.low = std::min(beta.low, i > 0 ? axis[i - 1] : 0);
      beta.high = std::max(beta.high, i + 1 < axis.size() ? axis[i + 1] : HUGE_VAL);
    }
    return beta;
  };
  const Interval early = reach(map.y, [&](std::size_t point) { return point / columns; });
  const Interval late = reach(map.x, [&](std::size_t point) { return point % columns; });
  Result result;
  result.estimates = {Estimate::of("beta_early", "beta early", early),
                      Estimate::of("beta_late", "beta late", late),
                      Estimate::of("correlation", "correlation", r)};
  result.warnings.emplace_back(
      "Eq. 12 is nearly all noise energy, and does not recover a simulated observer. Use it to "
      "compare with the paper, and use the method `functions` or `thresholds` to measure noise.");
  if (std::ranges::none_of(thresholds,
                           [](const AtThreshold& one) { return one.condition.noisy; })) {
    result.undetermined(
        "without external noise, a correlation cannot fix the scale of the betas. Add a condition "
        "in external noise.");
  } else if (!(r.low > 0)) {
    result.undetermined("Eq. 12 does not clearly rise with sensitivity at any betas.");
  } else if (early.low == 0 || late.low == 0 || std::isinf(early.high) || std::isinf(late.high)) {
    result.undetermined("the correlation surface is too flat to bound the betas.");
  }
  result.figures = {correlation_surface(map, early.value, late.value),
                    distance_scatter(thresholds, distances(best), false)};
  return result;
}

}  // namespace

Result fit_noise_to_thresholds(const VisionModel& model, Thresholds thresholds, double criterion,
                               const NoiseFitSettings& settings, const StepCounter& count_steps) {
  constexpr std::size_t least_thresholds = 4;
  if (thresholds.size() < least_thresholds) {
    return Result{}.undetermined(fmt::format(
        "two betas and their intervals need {} thresholds, and the data give {}. Add conditions "
        "with and without a pedestal.",
        least_thresholds, thresholds.size()));
  }
  const InnerNoise largest = largest_betas(model, thresholds, criterion);
  return settings.method == NoiseFitSettings::Method::as_published
             ? fit_as_published(model, thresholds, largest, settings, count_steps)
             : fit_by_metric(model, thresholds, largest, criterion, settings, count_steps);
}

}  // namespace dipper
