#include "analysis/fits/log_scale.hpp"
#include "analysis/noise/equivalent_fit.hpp"
#include "analysis/psychometric/curve_analysis.hpp"

namespace dipper {
namespace {

Result fit_trials_in_noise(const TrialsAlong& trials, const PsychometricModel& model, Unit unit) {
  if (trials.begin()->first < 0)
    return Result().undetermined("a noise is below 0. Name its RMS contrast with `noise`.");
  const ThresholdsAlong found = thresholds_along(trials, model);
  std::vector<ThresholdInNoise> points;
  points.reserve(found.points.size());
  for (const auto& [noise, threshold] : found.points)
    points.push_back({noise, threshold.value, log_standard_error(threshold)});
  Result result = fit_equivalent_noise(points, NoiseMeasure::rms, Unit::fraction, unit);
  for (const auto& [noise, cause] : found.undetermined) {
    result.warnings.push_back("the threshold in a noise of " +
                              Measure{noise, Unit::fraction}.label() + " is left out: " + cause);
  }
  return result;
}

}  // namespace

AnalysisKind equivalent_noise_kind() {
  return {
      "equivalent_noise",
      "The external noise that matches the observer's own, from thresholds in several strengths "
      "of noise.",
      [](Fields& fields, const AnalysisContext& context) {
        return read_curve_analysis(
            fields, context,
            {{"noise", "The variable that holds the noise's RMS contrast.", "noise"},
             "equivalent_noise",
             fit_trials_in_noise});
      }};
}

}  // namespace dipper
