#pragma once

#include <optional>

#include "analysis/classification/feature_image.hpp"
#include "analysis/data_set.hpp"

namespace dipper {

/// A subject's trials as coefficients, for tasks with two alternatives and feature stimuli.
struct FeatureData {
  ClassificationData data;
  FeatureSpace space;  ///< of the first trial
  bool ideal_varies = false;
};

/// With two intervals, each predictor is the first interval's coefficient minus the second's.
/// Empty unless every trial has feature stimuli of one size, some are noisy, and the task has two
/// alternatives.
std::optional<FeatureData> feature_data(const Observations& trials);

inline constexpr std::string_view needs_features =
    "this needs feature stimuli in feature noise, and a task with two alternatives";

/// Runs of trials in one phase, in order.
std::vector<Observations> split_by_phase(const Observations& trials);

/// Whether two ideal templates are the same but for their length.
bool same_direction(std::span<const double> a, std::span<const double> b);

}  // namespace dipper
