#pragma once

// Method I: early and late noise from thresholds alone.

#include <span>

#include "analysis/analysis.hpp"
#include "analysis/noise/design.hpp"
#include "analysis/vision/vision_model.hpp"

namespace dipper {

struct AtThreshold {
  NoiseCondition condition;
  /// The increment is at threshold. No two conditions may share an ExternalNoise.
  StimulusPair pair;
};

/// `criterion` is the distance, by Eq. 10, at which thresholds were taken. A step is one condition
/// at one beta_early.
Result fit_noise_to_thresholds(const VisionModel& model, std::span<const AtThreshold> thresholds,
                               double criterion, const NoiseFitSettings& settings,
                               const StepCounter& count_steps);

}  // namespace dipper
