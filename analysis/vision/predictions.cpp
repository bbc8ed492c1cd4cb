#include "analysis/vision/predictions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/fits/log_scale.hpp"
#include "analysis/fits/scoring.hpp"
#include "analysis/vision/readout.hpp"
#include "core/parallel.hpp"

namespace dipper {
namespace {

Plot sensitivity_plot(std::vector<Series> series) {
  return {{.label = "spatial frequency (cpd)", .logarithmic = true},
          {.label = "contrast sensitivity", .logarithmic = true, .includes = {10, 300}},
          std::move(series)};
}

Csf csf_at(const Scored& logs) {
  return {std::exp(logs[0]), std::exp(logs[1]), std::exp(logs[2]), std::exp(logs[3])};
}

}  // namespace

double gabor_threshold(const VisionModel& model, const Retina& retina, const InnerNoise& noise,
                       CyclesPerDegree frequency, Fraction pedestal) {
  constexpr double sigma = 0.5;
  const int side = retina.grid;
  const double step = retina.field.value / side;
  std::vector<double> window(side);
  std::vector<double> wave(side);
  for (int i = 0; i < side; ++i) {
    const double at = (i - side / 2.0) * step;
    window[i] = std::exp(-at * at / (2 * sigma * sigma));
    wave[i] = window[i] * std::cos(2 * std::numbers::pi * frequency.value * at);
  }
  Image gabor(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      gabor(x, y) = static_cast<float>(retina.background.value * window[x] * wave[y]);
  }
  const double guess = 0.01 + pedestal.value / 10;
  const Image flat(side, side, static_cast<float>(retina.background.value));
  return guess * threshold_multiple(
                     model,
                     {plus(flat, gabor, pedestal.value), plus(Image(side, side), gabor, guess)},
                     noise);
}

Result predict_gabor_thresholds(const VisionModel& model, const Retina& retina,
                                const InnerNoise& noise) {
  constexpr CyclesPerDegree masked{4};
  Series csf{.x = {1.12, 2, 2.83, 4, 5.66, 8, 11.3, 16, 22.6, 30}};
  std::erase_if(csf.x, [&](double cpd) { return 2.2 * cpd * retina.field.value > retina.grid; });
  Series dipper{.x = {0, 0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.128, 0.256, 0.512}};
  csf.y.resize(csf.x.size());
  dipper.y.resize(dipper.x.size());
  parallel_for(static_cast<int>(csf.x.size()),
               [&](int i) { csf.y[i] = 1 / gabor_threshold(model, retina, noise, {csf.x[i]}); });
  parallel_for(static_cast<int>(dipper.x.size()), [&](int i) {
    dipper.y[i] = gabor_threshold(model, retina, noise, masked, {dipper.x[i]});
  });
  const double least = std::ranges::min(dipper.y);
  return {.analysis = "vision_model",
          .estimates = {{"frequency", "", csf.x},
                        {"sensitivity", "", csf.y},
                        {"pedestal", "", dipper.x},
                        {"increment_threshold", "", dipper.y},
                        {"peak_sensitivity", "peak sensitivity", std::ranges::max(csf.y)},
                        {.name = "detection_threshold",
                         .label = "threshold at 4 cpd",
                         .value = dipper.y.front(),
                         .unit = Unit::fraction},
                        {.name = "dip",
                         .label = "dip",
                         .value = in_decibels(std::log(dipper.y.front() / least)),
                         .unit = Unit::decibels}},
          .figures = {{"Contrast sensitivity", "For Gabors of sigma 0.5 deg, at 75% correct.",
                       sensitivity_plot({csf})},
                      {"Threshold against pedestal", "For the Gabor of 4 cpd.",
                       Plot{{.label = "pedestal contrast", .logarithmic = true, .percent = true},
                            {.label = "increment threshold", .logarithmic = true, .percent = true},
                            {dipper}}}}};
}

Result fit_gain_control_csf(std::span<const GaborThreshold> measured, const Retina& retina,
                            const InnerNoise& noise) {
  Result result{.analysis = "vision_model"};
  Series fit{"gain-control model", Series::Style::line, 0};
  for (const GaborThreshold& one : measured) fit.x.push_back(one.frequency.value);
  std::ranges::sort(fit.x);
  fit.x.erase(std::unique(fit.x.begin(), fit.x.end()), fit.x.end());
  if (fit.x.size() < 5)
    return result.undetermined("a CSF has four constants. Give thresholds at five frequencies.");

  // A Gabor's sensitivity is nearly the CSF at its frequency, times a factor that only the whole
  // model gives. So the fit goes by turns: the factors for a CSF, and the CSF for those factors.
  std::vector<double> factors(fit.x.size());
  const auto residuals = [&](const Scored& logs) {
    std::vector<double> misses;
    for (const GaborThreshold& one : measured) {
      const auto i = std::ranges::lower_bound(fit.x, one.frequency.value) - fit.x.begin();
      misses.push_back(std::log(factors[i] * csf_at(logs)(fit.x[i]) * one.threshold));
    }
    return misses;
  };
  const ScoringProblem problem{least_squares(residuals, 4), {0, 0, -5, -2}, {10, 5, -0.01, 3}};
  const Csf start;
  Scored logs{std::log(start.gain), std::log(start.high), std::log(start.loss),
              std::log(start.low)};
  fit.y.resize(fit.x.size());
  for (int turn = 0; turn < 4; ++turn) {
    if (turn > 0) logs = minimise(problem, logs).at;
    const VisionModel model = gain_control_model(retina, csf_at(logs));
    parallel_for(static_cast<int>(fit.x.size()), [&](int i) {
      fit.y[i] = 1 / gabor_threshold(model, retina, noise, {fit.x[i]});
      factors[i] = fit.y[i] / csf_at(logs)(fit.x[i]);
    });
  }
  const double error =
      in_decibels(std::sqrt(2 * problem.score(logs).cost / static_cast<double>(measured.size())));
  const Csf csf = csf_at(logs);
  result.estimates = {
      {.name = "csf",
       .label = "csf",
       .value = std::vector{csf.gain, csf.high, csf.loss, csf.low},
       .item_names = {"gain", "high", "loss", "low"}},
      {.name = "rms_error", .label = "RMS error", .value = error, .unit = Unit::decibels}};
  result.finding = fmt::format(
      "With csf: [{:.4g}, {:.4g}, {:.4g}, {:.4g}], the gain-control model misses the thresholds by "
      "{:.2f} dB RMS.",
      csf.gain, csf.high, csf.loss, csf.low, error);
  Series data{"measured", Series::Style::points, 0};
  for (const GaborThreshold& one : measured) data.add(one.frequency.value, 1 / one.threshold);
  result.figures = {{"Contrast sensitivity", "For Gabors of sigma 0.5 deg, at 75% correct.",
                     sensitivity_plot({fit, data})}};
  return result;
}

}  // namespace dipper
