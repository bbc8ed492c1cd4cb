#pragma once

#include <utility>
#include <vector>

#include "analysis/data_set.hpp"

namespace dipper {

/// The alternative that a trial's response stands for. A rating stands for yes or for no.
int chosen_alternative(const Observation& trial);

/// The same for trials that show the same noise.
std::pair<int, int> noise_address(const Observation& trial);

struct ClassSizes {
  int joined = 1;      ///< small neighbours are joined until they have this many members
  int alone = joined;  ///< a set with this many is not small
};

/// For this many pairs of a double pass. Joining unlike levels lowers the noise ratio, and fitting
/// rates to very many small classes raises it by more than can be corrected.
ClassSizes double_pass_sizes(std::size_t pairs);

/// Numbers sets of these sizes from 0. Those that are joined share a number.
std::vector<int> join_neighbours(const std::vector<int>& sizes, ClassSizes least);

/// Numbers trials from 0 so that those of one number are about equally likely to draw a response:
/// they have one right answer, and one phase, condition and level. Levels with few trials are
/// joined, as adaptive procedures need; so are conditions with few in all.
std::vector<int> trial_classes(const Observations& trials, ClassSizes least);

/// A second pass repeats the first's noise, and so tends to repeat its errors. This is the variance
/// of the proportion correct over what it would be for independent trials: from 1 to 2.
double variance_inflation(const Observations& trials);

}  // namespace dipper
