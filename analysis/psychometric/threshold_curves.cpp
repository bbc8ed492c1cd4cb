#include "analysis/psychometric/threshold_curves.hpp"

#include "analysis/psychometric/fit.hpp"

namespace dipper {

std::vector<ThresholdPoint> thresholds_along(const TrialsAlong& trials, PsychometricModel model) {
  model.sigmoid = Sigmoid::weibull;
  std::vector<ThresholdPoint> points;
  for (const auto& [at, counts] : trials) {
    const PsychometricFit fit = fit_psychometric(counts, model);
    const Interval& threshold = fit.threshold;
    if (fit.undetermined.empty()) points.push_back({at, threshold});
  }
  return points;
}

}  // namespace dipper
