#pragma once

#include <string>

#include "analysis/classification/noise_sums.hpp"
#include "analysis/data_set.hpp"

namespace dipper {

/// A subject's trials, with their noise rebuilt from the study.
struct StudyNoise {
  std::string failure;  ///< why there is no classification image; empty if there is one
  Observations used;    ///< those that have noise
  Box box;              ///< around all of it
  PixelTrials trials;
};

/// Around the noise in the step that shows the stimulus; empty if there is none.
Box noise_bounds(const Trial& trial);
/// Drops the groups that have no such noise, as a planned condition may not. If none has any, all
/// stay, so that their results can say so.
std::vector<Group> groups_with_noise(std::vector<Group> groups);

/// With one interval or two, a response of 1 is the first alternative; with two, the field is the
/// first's noise minus the second's. With more, it is a right answer, and the field is the target's
/// noise minus one rival's: the one chosen, or else one at random (McFadden 1978). Noise that
/// changes from frame to frame is averaged over the frames.
StudyNoise study_noise(const Observations& trials);

}  // namespace dipper
