// The parameters are the logarithms of the peak, its frequency and the bandwidth, and the
// truncation.
#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "analysis/psychometric/curve_posterior.hpp"
#include "analysis/psychometric/levels.hpp"
#include "analysis/psychometric/threshold_curves.hpp"
#include "core/log_parabola.hpp"
#include "core/vector_math.hpp"

namespace dipper {
namespace {

/// A fit to trials has these further parameters. The last is left out if the task fixes it.
constexpr int csf_log_exponent = 4;
constexpr int csf_lapse = 5;
constexpr int csf_guess = 6;

LogParabola parabola_of(const double* parameters) {
  return {parameters[0], parameters[1], std::exp(parameters[2]), parameters[3]};
}

double csf_log_threshold(const double* parameters, double frequency) {
  return -parabola_of(parameters).log_sensitivity(std::log(frequency));
}

std::vector<Span> csf_bounds(const Span& log_peaks, const Span& frequencies) {
  return {log_peaks,
          {std::log(frequencies.low / 4), std::log(frequencies.high * 2)},
          {0, std::log(10)},
          {0, 2}};
}

/// The area between log10 sensitivity and 0, over log10 frequency.
double area_under_log_csf(const LogParabola& curve, const Span& frequencies) {
  constexpr int steps = 64;
  const double first = std::log(frequencies.low);
  const double step = (std::log(frequencies.high) - first) / steps;
  double sum = 0;
  for (int i = 0; i < steps; ++i)
    sum += std::max(0.0, curve.log_sensitivity(first + (i + 0.5) * step));
  return sum * step / (std::numbers::ln10 * std::numbers::ln10);
}

Result csf_result(const ParameterDraws& draws, const Span& frequencies,
                  std::span<const ThresholdPoint> points) {
  const auto of_curve = [&](const auto& value) {
    return over_draws(draws, [&](const double* at) { return value(parabola_of(at)); });
  };
  using Csf = const LogParabola&;
  const Interval peak = of_curve([](Csf curve) { return std::exp(curve.log_peak); });
  const Interval best = of_curve([](Csf curve) { return std::exp(curve.log_peak_frequency); });
  const Interval cutoff = of_curve([](Csf curve) {
    const double halves = std::sqrt(std::max(0.0, curve.log_peak) / std::numbers::ln2);
    return std::exp(curve.log_peak_frequency) * std::exp2(halves * curve.octaves / 2);
  });
  Result result{.analysis = "contrast_sensitivity",
                .estimates = {Estimate::of("peak_sensitivity", "peak sensitivity", peak),
                              Estimate::of("peak_frequency", "peak frequency", best, Unit::cpd),
                              Estimate::of("bandwidth", "bandwidth (octaves)",
                                           of_curve([](Csf curve) { return curve.octaves; })),
                              Estimate::of("truncation", "truncation (log units)",
                                           of_curve([](Csf curve) { return curve.truncation; })),
                              Estimate::of("cutoff_frequency", "cut-off", cutoff, Unit::cpd),
                              Estimate::of("area", "area under log CSF", of_curve([&](Csf curve) {
                                             return area_under_log_csf(curve, frequencies);
                                           }))}};
  // Far beyond the frequencies tested, the cut-off says more of the curve's shape than of the data.
  const bool near_cutoff = cutoff.value < 2 * frequencies.high;
  result.finding = fmt::format(
      "Contrast sensitivity peaks at {} near {}{}.", to_label(peak), to_label(best, Unit::cpd),
      near_cutoff ? ", and falls to 1 at " + to_label(cutoff, Unit::cpd) : "");
  if (best.value < frequencies.low || best.value > frequencies.high)
    result.warnings.emplace_back(
        "the peak lies outside the frequencies tested, and rests on the curve's shape");
  if (!near_cutoff) {
    result.warnings.emplace_back(
        "the cut-off lies over an octave above the frequencies tested, and rests on the curve's "
        "shape");
  }

  Series measured{.style = Series::Style::points, .colour = 0};
  for (const auto& [at, threshold] : points)
    measured.add(at, {1 / threshold.value, 1 / threshold.high, 1 / threshold.low});
  const Series band = curve_band(draws, frequencies, [](const double* parameters, double at) {
    return std::exp(-csf_log_threshold(parameters, at));
  });
  result.figures.push_back({"Contrast sensitivity",
                            "The curve is a truncated log-parabola, with its 95% band. Points are "
                            "the frequencies that have a threshold of their own.",
                            Plot{Axis::of("frequency", Unit::cpd, true),
                                 Axis::of("sensitivity", Unit::none, true),
                                 {band, measured}}});
  return result;
}

/// Counts in flat arrays, for a likelihood that vectorises.
struct CsfTrials {
  std::vector<double> log_frequencies;
  std::vector<int> frequency;  // a place in `log_frequencies`
  std::vector<float> log_level;
  std::vector<float> successes;
  std::vector<float> failures;
  Span log_levels{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};

  CsfTrials(const TrialsAlong& trials, const PsychometricModel& model) {
    for (const auto& [at, counts] : trials) {
      for (const Level& level : levels_of(counts, model)) {
        frequency.push_back(static_cast<int>(log_frequencies.size()));
        log_level.push_back(static_cast<float>(std::max(level.x, -100.0)));
        successes.push_back(static_cast<float>(level.successes));
        failures.push_back(static_cast<float>(level.trials - level.successes));
        if (std::isfinite(level.x))
          log_levels = {std::min(log_levels.low, level.x), std::max(log_levels.high, level.x)};
      }
      log_frequencies.push_back(std::log(at));
    }
  }
};

/// `drives` are the logarithms of (level / threshold)^exponent.
DIPPER_VECTORISED float weibull_log_likelihood(const CsfTrials& trials, const float* drives,
                                               float guess, float lapse) {
  const float* successes = trials.successes.data();
  const float* failures = trials.failures.data();
  const std::size_t count = trials.successes.size();
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i) {
    const float unseen = std::exp(-std::numbers::ln2_v<float> * std::exp(drives[i]));
    const float miss = lapse + (1 - guess - lapse) * unseen;
    sum += successes[i] * std::log(1 - miss) + failures[i] * std::log(miss);
  }
  return sum;
}

ParameterDraws sample_csf(const CsfTrials& trials, const Span& frequencies,
                          std::optional<double> guess) {
  std::vector<Span> bounds =
      csf_bounds({-trials.log_levels.high - 1, -trials.log_levels.low + 2}, frequencies);
  bounds.insert(bounds.end(), {{std::log(1.5), std::log(6)}, {1e-4, 0.06}});
  if (!guess) bounds.push_back({1e-4, 0.5});
  std::vector<float> sensitivities(trials.log_frequencies.size());
  std::vector<float> drives(trials.log_level.size());
  return sample_ensemble(
      [&](const double* at) {
        const LogParabola curve = parabola_of(at);
        const auto exponent = static_cast<float>(std::exp(at[csf_log_exponent]));
        for (std::size_t i = 0; i < sensitivities.size(); ++i)
          sensitivities[i] = static_cast<float>(curve.log_sensitivity(trials.log_frequencies[i]));
        for (std::size_t i = 0; i < drives.size(); ++i) {
          drives[i] = std::clamp(
              exponent * (trials.log_level[i] + sensitivities[trials.frequency[i]]), -30.0F, 4.0F);
        }
        return weibull_log_likelihood(trials, drives.data(),
                                      static_cast<float>(guess ? *guess : at[csf_guess]),
                                      static_cast<float>(at[csf_lapse]));
      },
      bounds);
}

Result undetermined_csf(std::string cause) {
  return Result{.analysis = "contrast_sensitivity"}.undetermined(std::move(cause));
}

}  // namespace

Result fit_contrast_sensitivity(std::span<const ThresholdPoint> points) {
  if (const std::string cause = too_few_points(points, "frequencies"); !cause.empty())
    return undetermined_csf(cause);
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &ThresholdPoint::at);
  const Span frequencies{lowest.at, highest.at};
  const double peak = -std::log(std::ranges::min(points, {}, [](const ThresholdPoint& point) {
                                  return point.threshold.value;
                                }).threshold.value);
  const ParameterDraws draws =
      sample_curve(points, csf_log_threshold, csf_bounds({peak - 4, peak + 3}, frequencies));
  Result result = csf_result(draws, frequencies, points);
  result.estimates.push_back(rms_error(points, draws, csf_log_threshold));
  return result;
}

Result fit_contrast_sensitivity(const TrialsAlong& trials, const PsychometricModel& model) {
  if (trials.size() < 4)
    return undetermined_csf(
        fmt::format("the curve needs 4 frequencies or more, and has {}", trials.size()));
  const Span frequencies{trials.begin()->first, trials.rbegin()->first};
  const CsfTrials flat(trials, {.sigmoid = Sigmoid::weibull});
  if (frequencies.low <= 0 || !(flat.log_levels.length() > 0))
    return undetermined_csf("the curve needs frequencies above 0, and several contrasts above 0");
  const ParameterDraws draws = sample_csf(flat, frequencies, model.guess);
  const auto pinned = std::ranges::count_if(trials, [&](const auto& one) {
    const Interval x =
        over_draws(draws, [&](const double* at) { return csf_log_threshold(at, one.first); });
    return x.value > flat.log_levels.low && x.value < flat.log_levels.high && x.high - x.low < 2;
  });
  if (pinned < 2) {
    return undetermined_csf(
        "the contrasts tested do not enclose the thresholds. Widen their range, or add trials");
  }
  Result result = csf_result(draws, frequencies, thresholds_along(trials, model).points);
  result.estimates.push_back(Estimate::of("exponent", "", over_draws(draws, [](const double* at) {
                                            return std::exp(at[csf_log_exponent]);
                                          })));
  return result;
}

}  // namespace dipper
