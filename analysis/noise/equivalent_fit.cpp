#include "analysis/noise/equivalent_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/fits/log_scale.hpp"
#include "analysis/fits/scoring.hpp"

namespace dipper {
namespace {

using NoisePoints = std::span<const ThresholdInNoise>;

/// The parameters are the logarithms of the threshold without noise, and of the equivalent noise.
struct EquivalentCurve {
  double power;  // that makes a variance of the noise
  ScoringProblem problem;
  Optimum best;

  EquivalentCurve(NoisePoints points, double to_variance, const std::set<double>& noises)
      : power(to_variance) {
    const auto residuals = [points, to_variance](const Scored& at) {
      std::vector<double> misses;
      for (const ThresholdInNoise& point : points) {
        misses.push_back((std::log(point.threshold) - log_threshold(at, to_variance, point.noise)) /
                         (point.log_se > 0 ? point.log_se : 1));
      }
      return misses;
    };
    const double least =
        std::log(std::ranges::min(points, {}, &ThresholdInNoise::threshold).threshold);
    const double weakest = std::log(*noises.upper_bound(0));
    const double strongest = std::log(*noises.rbegin());
    const double beyond = 14 / power;  // a variance of a millionth, or a million times
    problem = {least_squares(residuals, 2),
               {least - 20, weakest - beyond},
               {least + 20, strongest + beyond}};
    best = minimise(problem, {least, weakest});
    for (const double start : {(weakest + strongest) / 2, strongest}) {
      const Optimum other = minimise(problem, {least, start});
      if (other.score.cost < best.score.cost) best = other;
    }
  }

  static double log_threshold(const Scored& at, double to_variance, double noise) {
    return at[0] + std::log1p(std::pow(noise / std::exp(at[1]), to_variance)) / 2;
  }
};

Figure threshold_against_noise(NoisePoints points, const EquivalentCurve& curve,
                               const std::set<double>& noises, Unit noise_unit,
                               Unit threshold_unit) {
  Series data{"thresholds", Series::Style::points, 0};
  for (const ThresholdInNoise& point : points) {
    const double reach = std::exp(z95 * point.log_se);
    data.add(point.noise, {point.threshold, point.threshold / reach, point.threshold * reach});
  }
  const double equivalent = std::exp(curve.best.at[1]);
  const double weakest = *noises.upper_bound(0);
  const double from = std::clamp(equivalent / 4, weakest / 30, weakest);
  Series fit{"fit", Series::Style::line, 0};
  for (const double noise : log_spaced(from, 1.2 * *noises.rbegin(), 60))
    fit.add(noise, std::exp(EquivalentCurve::log_threshold(curve.best.at, curve.power, noise)));
  Plot plot{Axis::of(curve.power == 2 ? "external noise (RMS)" : "external noise (variance)",
                     noise_unit, true),
            Axis::of("threshold", threshold_unit, true),
            {std::move(fit), std::move(data)}};
  if (equivalent >= from && equivalent <= *noises.rbegin())
    plot.guides.push_back({Guide::At::x, equivalent, "equivalent noise"});
  return {"Threshold against external noise",
          "At the equivalent noise, the threshold is 1.41 times that without noise.",
          std::move(plot)};
}

/// The rise in cost that bounds an interval; 0 if the data cannot give one.
double equivalent_rise(NoisePoints points, double cost, Result& result) {
  const auto spare = static_cast<int>(points.size()) - 2;
  if (points.front().log_se == 0) return spare > 0 ? least_squares_rise(cost, spare) : 0;
  if (spare == 0 || chi_square_p(2 * cost, spare) > 0.01) return z95 * z95 / 2;
  result.warnings.push_back(
      fmt::format("the thresholds stray from the curve by more than their errors allow (chi-square "
                  "{:.3g} on {} degrees of freedom), and the intervals are wider for it.",
                  2 * cost, spare));
  return least_squares_rise(cost, spare);
}

}  // namespace

Result fit_equivalent_noise(NoisePoints points, NoiseMeasure measure, Unit noise_unit,
                            Unit threshold_unit) {
  Result result{.analysis = "equivalent_noise"};
  std::set<double> noises;
  for (const ThresholdInNoise& point : points) noises.insert(point.noise);
  if (noises.size() < 2) {
    return result.undetermined(
        "the fit needs thresholds in at least two strengths of noise. Measure one without noise, "
        "and one in noise that triples the threshold.");
  }
  if (measure == NoiseMeasure::either && noises.size() == 2) {
    return result.undetermined(
        "two strengths of noise cannot show whether they are RMS contrasts or variances. Say which "
        "with --noise-as.");
  }
  EquivalentCurve curve(points, measure == NoiseMeasure::rms ? 2 : 1, noises);
  if (measure == NoiseMeasure::either) {
    EquivalentCurve other(points, 2, noises);
    if (other.best.score.cost < curve.best.score.cost) curve = std::move(other);
    result.warnings.push_back(fmt::format(
        "the noise is read as {}, which fits better than {}. Say which it is with --noise-as.",
        curve.power == 2 ? "an RMS contrast" : "a variance",
        curve.power == 2 ? "a variance" : "an RMS contrast"));
  }

  const double rise = equivalent_rise(points, curve.best.score.cost, result);
  if (rise == 0)
    result.warnings.emplace_back("two thresholds fix the curve, but give no intervals.");
  const auto interval = [&](std::size_t index) {
    return exponential(rise > 0 ? profile(curve.problem, curve.best, index, rise)
                                : Interval{curve.best.at[index], NAN, NAN});
  };
  const Interval quiet = interval(0);
  const Interval equivalent = interval(1);
  const auto raised = [&](double power) {
    return Interval{std::pow(equivalent.value, power), std::pow(equivalent.low, power),
                    std::pow(equivalent.high, power)};
  };
  const Interval variance = raised(curve.power);
  result.estimates = {
      Estimate::of("equivalent_noise", "equivalent noise", equivalent, noise_unit),
      Estimate::of("threshold_without_noise", "threshold without noise", quiet, threshold_unit),
      Estimate::of("equivalent_rms", "", raised(curve.power / 2)),
      Estimate::of("equivalent_variance", "", variance),
      {"k", "k", quiet.value * quiet.value / variance.value}};
  const auto variance_over = [&](double noise) {
    return variance.value / std::pow(noise, curve.power);
  };
  if (std::isinf(equivalent.high) || variance_over(*noises.rbegin()) > 100) {
    result.undetermined("the noise hardly raises the threshold" +
                        (equivalent.low > 0 ? ": the equivalent noise is above " +
                                                  Measure{equivalent.low, noise_unit}.label()
                                            : "") +
                        ". Add a stronger noise.");
    if (variance_over(*noises.rbegin()) > 100) {  // the fit has merely run to its limit
      for (Estimate& estimate : result.estimates)
        if (estimate.name != "threshold_without_noise") estimate.value = std::nan("");
    }
  } else if (equivalent.low == 0 || variance_over(*noises.begin()) < 0.01) {
    result.undetermined(
        "the threshold does not level off at the weakest noise that has one. It takes a threshold "
        "without noise, from levels on both sides of it.");
  } else {
    result.finding = fmt::format("The equivalent noise is {}, and the threshold without noise {}.",
                                 to_label(equivalent, noise_unit), to_label(quiet, threshold_unit));
  }
  result.figures.push_back(
      threshold_against_noise(points, curve, noises, noise_unit, threshold_unit));
  return result;
}

}  // namespace dipper
