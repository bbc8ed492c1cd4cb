#pragma once

#include <utility>
#include <vector>

#include "analysis/data_set.hpp"

namespace dipper {

/// The alternative that a trial's response stands for. A rating stands for yes or for no.
int chosen_alternative(const Observation& trial);

/// The same for trials that show the same noise.
std::pair<int, int> noise_address(const Observation& trial);

/// Numbers sets of these sizes from 0, joining neighbours until each number has `least` members.
std::vector<int> join_neighbours(const std::vector<int>& sizes, int least);

/// Numbers trials from 0 so that those of one number are about equally likely to draw a response:
/// they have one right answer, and one phase, condition and level. Neighbouring levels, and then
/// conditions, are joined until each class has `least` trials, as adaptive procedures need.
std::vector<int> trial_classes(const Observations& trials, int least);

/// A second pass repeats the first's noise, and so tends to repeat its errors. This is the variance
/// of the proportion correct over what it would be for independent trials: from 1 to 2.
double variance_inflation(const Observations& trials);

}  // namespace dipper
