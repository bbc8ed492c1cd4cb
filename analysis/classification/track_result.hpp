#pragma once

#include <vector>

#include "analysis/classification/feature_image.hpp"

namespace dipper {

struct TrackPhase {
  int number = 1;
  int first_trial = 0;        ///< from 0
  std::vector<double> ideal;  ///< empty if it is not known
};

/// The template as a function of trial. Trials are in the order run, and there is at least one
/// phase.
Result fit_template_track(const ClassificationData& data, const std::vector<TrackPhase>& phases,
                          Link link);

}  // namespace dipper
