#include "analysis/cone/experiments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/cone/light.hpp"
#include "core/parallel.hpp"

namespace dipper {
namespace {

/// A long trace is drawn through the least and the greatest value of each stretch, to keep peaks.
Series thinned_trace(Series series, const std::vector<double>& time,
                     const std::vector<double>& values) {
  constexpr std::size_t stretches = 800;
  const std::size_t length = (values.size() + stretches - 1) / stretches;
  for (std::size_t first = 0; first < values.size(); first += length) {
    const auto start = values.begin() + static_cast<long>(first);
    const auto [least, most] = std::minmax_element(
        start, start + static_cast<long>(std::min(length, values.size() - first)));
    for (const auto at : {std::min(least, most), std::max(least, most)})
      series.add(time[at - values.begin()], *at);
  }
  return series;
}

/// A wide enough sd would hide any such lag from the RMS error.
void warn_if_behind(const ConeTrace& trace, Result& result) {
  const auto recent = static_cast<long>(std::max<std::size_t>(1, trace.mean.size() / 10));
  const auto recent_sum = [&](const std::vector<double>& values) {
    const auto end = values.begin() + std::ssize(trace.mean);
    return std::accumulate(end - recent, end, 0.0);
  };
  if (const double ratio = recent_sum(trace.mean) / recent_sum(trace.light);
      ratio < 0.5 || ratio > 2) {
    result.warnings.push_back(
        fmt::format("over the last tenth of the trace the mean was {:.2g} times the light: the "
                    "estimate has not kept up with it",
                    ratio));
  }
}

/// A cone that has seen a background for twenty of its time constants, or for a minute.
Cone adapted_cone(const ConeSettings& settings, double background, double fluctuation, Key key) {
  const auto samples = static_cast<std::size_t>(std::min(60'000.0, 20 / settings.rate));
  Cone cone(settings, background);
  for (const double light : photon_counts(std::vector(samples, background), fluctuation, key)) {
    if (cone.sound()) cone.learn(light);
  }
  return cone;
}

/// The error, over the step's size, after the light rises by a fifth and stays there without noise.
Series step_response(const ConeSettings& settings, double background, double fluctuation, Key key) {
  constexpr int samples = 400;
  Cone cone = adapted_cone(settings, background, fluctuation, key);
  const double light = 1.2 * cone.mean();
  const double first = cone.prediction_error(light);
  Series series{fmt::format("background {:g}", background), Series::Style::line};
  for (int i = 0; i < samples && cone.sound(); ++i) {
    series.add(1000 * cone_sample_seconds * i, cone.prediction_error(light) / first);
    cone.learn(light);
  }
  return series;
}

Figure increment_figure(const Series& measured, double fluctuation) {
  Series root{"square-root law", Series::Style::dashed, 1};
  Series weber{"Weber's law", Series::Style::dashed, 2};
  for (const double background : measured.x) {
    const double ratio = fluctuation * std::sqrt(background);
    if (ratio < 4) root.add(background, std::sqrt(background));
    if (ratio > 0.25) weber.add(background, fluctuation * background);
  }
  return {"Increment threshold against background",
          "The flash whose response matches the sd of the response to the background. Photon noise "
          "sets it in dim light, and the light's own fluctuation in bright light.",
          Plot{{.label = "background (photons a sample)", .logarithmic = true},
               {.label = "increment threshold (photons)", .logarithmic = true},
               {measured, root, weber}}};
}

}  // namespace

ConeTrace run_cone(const ConeSettings& settings, std::vector<double> light) {
  const long first = std::min(20L, std::ssize(light));
  Cone cone(settings, std::accumulate(light.begin(), light.begin() + first, 0.0) /
                          static_cast<double>(first));
  ConeTrace trace{std::move(light)};
  for (const double sample : trace.light) {
    if (!cone.sound()) break;
    trace.mean.push_back(cone.mean());
    trace.sd.push_back(std::sqrt(cone.variance()));
    trace.dispersion.push_back(cone.dispersion());
    trace.prediction_error.push_back(cone.prediction_error(sample));
    cone.learn(sample);
  }
  return trace;
}

Result describe_trace(const ConeTrace& trace, const ConeSettings& settings,
                      const std::vector<double>& time, const std::string& time_label) {
  Result result{.analysis = "cone"};
  if (!trace.complete()) {
    result.status = Status::failed;
    result.warnings.push_back(
        fmt::format("the update left its range at sample {} of {}, where the estimates end; {}",
                    trace.mean.size(), trace.light.size(),
                    settings.update == ConeSettings::Update::published ? "use the stable update"
                                                                       : "scale the light down"));
  }
  if (trace.mean.empty()) return result;
  std::vector<double> surprise(trace.mean.size());
  std::ranges::transform(trace.prediction_error, trace.sd, surprise.begin(), std::multiplies());
  const double squares =
      std::inner_product(surprise.begin(), surprise.end(), surprise.begin(), 0.0);
  const auto count = static_cast<double>(surprise.size());
  result.estimates = {{"samples", "samples", count},
                      {"mean", "last mean", trace.mean.back()},
                      {"sd", "last sd", trace.sd.back()},
                      {"rms_error", "RMS error in sd", std::sqrt(squares / count)}};

  warn_if_behind(trace, result);

  const auto line = [&](const char* name, const std::vector<double>& values, int colour) {
    return thinned_trace({name, Series::Style::line, colour}, time, values);
  };
  const Axis x{time_label};
  const bool wide = std::ranges::min(trace.mean) > 0 &&
                    std::ranges::max(trace.mean) > 20 * std::ranges::min(trace.mean);
  result.figures = {
      {"The light and the cone's estimates", "Each estimate is the one held before that sample.",
       Plot{x,
            {.label = "light", .logarithmic = wide},
            {thinned_trace({"light", Series::Style::faint}, time, trace.light),
             line("mean", trace.mean, 0), line("sd", trace.sd, 1)}}},
      {"Prediction error", "The cone's output: the score for the mean, (light - mean) / variance.",
       Plot{x, {"prediction error"}, {line("", trace.prediction_error, 0)}}},
      {"Prediction error in standard deviations",
       "(light - mean) / sd, which keeps one range at every light level.",
       Plot{x, {"error (sd)"}, {line("", surprise, 0)}}}};
  if (settings.model == ConeSettings::Model::negative_binomial) {
    result.estimates.push_back({"dispersion", "last dispersion", trace.dispersion.back()});
    result.figures.push_back(
        {"Dispersion", "The variance is mean + mean^2 / r, so a surprise lowers r and the gain.",
         Plot{x, {.label = "r", .logarithmic = true}, {line("", trace.dispersion, 0)}}});
  }
  return result;
}

double increment_threshold(const ConeSettings& settings, double background, double fluctuation,
                           Key key) {
  constexpr std::size_t samples = 10'000;
  Cone cone = adapted_cone(settings, background, fluctuation, key / "adapt");
  double sum = 0;
  double squares = 0;
  double gain = 0;
  for (const double light :
       photon_counts(std::vector(samples, background), fluctuation, key / "test")) {
    if (!cone.sound()) return NAN;
    const double response = cone.prediction_error(light);
    sum += response / samples;
    squares += response * response / samples;
    gain += (cone.prediction_error(light + 1) - response) / samples;
    cone.learn(light);
  }
  return std::sqrt(squares - sum * sum) / gain;
}

Result describe_adaptation(const ConeSettings& settings, double fluctuation, Key key) {
  constexpr int backgrounds = 13;  // half decades, from 0.3
  Series measured{"cone", Series::Style::joined, 0};
  for (int i = 0; i < backgrounds; ++i) measured.add(std::pow(10, (i - 1) / 2.0), 0);
  parallel_for(backgrounds, [&](int i) {
    measured.y[i] = increment_threshold(settings, measured.x[i], fluctuation, key / i);
  });
  const auto slope_from = [&](int i) { return std::log10(measured.y[i + 2] / measured.y[i]); };
  const double dim = slope_from(0);
  const double bright = slope_from(backgrounds - 3);

  Plot steps{{"time after the step (ms)"},
             {.label = "response over its first value", .includes = {0}}};
  for (const double background : {0.3, 3.0, 30.0, 3000.0})
    steps.series.push_back(step_response(settings, background, fluctuation, key / "step"));
  Result result{.analysis = "cone_adaptation",
                .estimates = {{"background", "", measured.x},
                              {"increment_threshold", "", measured.y},
                              {"slope_dim", "slope in dim light", dim},
                              {"slope_bright", "slope in bright light", bright}},
                .figures = {increment_figure(measured, fluctuation),
                            {"The response to a step",
                             "The light rises by a fifth, on four backgrounds.", steps}}};
  if (!std::isfinite(dim + bright))
    return result.undetermined(
        "the update left its range on a steady background; use the stable update");
  result.finding = fmt::format(
      "Increment threshold rises with a slope of {:.2f} in dim light, and {:.2f} in bright light.",
      dim, bright);
  return result;
}

}  // namespace dipper
