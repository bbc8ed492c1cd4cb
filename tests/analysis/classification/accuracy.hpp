#pragma once

// The measures of accuracy that the tests and the benchmark share.

#include "analysis/fits/template_track.hpp"
#include "tests/analysis/classification/known_observers.hpp"
#include "tests/analysis/classification/studies.hpp"

namespace dipper {

using TemplateAt = std::function<std::vector<double>(int trial)>;

/// The mean of 1 - cos^2 over every tenth trial.
inline double mean_error(const TemplateAt& fitted, const TemplateAt& truth, int trials) {
  double sum = 0;
  for (int t = 5; t < trials; t += 10) sum += template_error(fitted(t), truth(t));
  return sum / (trials / 10.0);
}

inline double track_error(const TemplateTrack& track, const TemplateAt& truth) {
  const auto fitted = [&](int trial) {
    const auto bin = std::ranges::upper_bound(track.edges, trial) - track.edges.begin() - 1;
    const std::span<const double> weights = track.bins.at(bin).weights();
    return std::vector(weights.begin(), weights.end());
  };
  return mean_error(fitted, truth, track.edges.back());
}

/// Of the paper's method: a regression on each 300 trials.
inline double by_session_error(const BinaryData& data, const TemplateAt& truth) {
  std::vector<std::vector<double>> sessions;
  for (int first = 0; first < data.trials(); first += 300) {
    const Regression fit = fit_regression(data.part(first, 300), {});
    sessions.emplace_back(fit.weights().begin(), fit.weights().end());
  }
  return mean_error([&](int trial) { return sessions.at(trial / 300); }, truth, data.trials());
}

/// An observer of a PixelStudy whose template is the Gabor, and who is as noisy as the stimulus.
inline constexpr const char* gabor_observer = "{kind: template, efficiency: 1, internal_noise: 1}";

/// The squared cosine between an estimate of a classification image and the ideal template.
inline double image_accuracy(const Result& result, const std::string& estimate) {
  return std::pow(
      cosine(result.find(estimate)->value.values, result.find("ideal_weights")->value.values), 2);
}

/// The share of guessing observers for whom any pixel is significant.
inline double false_alarm_rate(const std::string& noise, int pixels, int trials, int runs) {
  const CheckedProtocol study =
      protocol_from(PixelStudy{.pixels = pixels,
                               .trials = trials,
                               .noise = noise,
                               .analyses = "{kind: classification_image, method: weighted_sum}"}
                        .yaml());
  double alarms = 0;
  for (int seed = 0; seed < runs; ++seed) {
    const Result result =
        simulated_results(study, "{kind: scripted, responses: [yes, no, no]}", seed).at(0);
    alarms += result.find("significant_pixels")->value.values.at(0) > 0 ? 1 : 0;
  }
  return alarms / runs;
}

}  // namespace dipper
