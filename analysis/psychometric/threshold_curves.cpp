#include "analysis/psychometric/threshold_curves.hpp"

#include "analysis/psychometric/fit.hpp"

namespace dipper {

ThresholdsAlong thresholds_along(const TrialsAlong& trials, PsychometricModel model) {
  model.sigmoid = Sigmoid::weibull;
  ThresholdsAlong found;
  for (const auto& [at, counts] : trials) {
    const PsychometricFit fit = fit_psychometric(counts, model);
    const Interval& threshold = fit.threshold;
    if (fit.undetermined.empty()) {
      found.points.push_back({at, threshold});
    } else {
      found.undetermined[at] = fit.undetermined;
    }
  }
  return found;
}

}  // namespace dipper
