#pragma once

// Counts, sorted by level and pooled as the likelihood needs them.

#include <span>
#include <string>
#include <vector>

#include "analysis/psychometric/model.hpp"

namespace dipper {

/// All that was measured at one level.
struct Level {
  /// Blocks that came out alike. Each is one draw from the beta-binomial.
  struct Blocks {
    double successes = 0;
    double trials = 0;
    int count = 1;
  };

  double x = 0;  ///< infinite for blanks, and for level 0 under the Weibull
  double successes = 0;
  double trials = 0;
  std::vector<Blocks> blocks;
};

/// Beyond this many distinct levels, near neighbours are treated as one level.
inline constexpr int most_distinct_levels = 256;

bool all_single_trials(std::span<const Count> counts);

/// In rising order of x. If every count is a single trial, those at one level make one block.
std::vector<Level> levels_of(std::span<const Count> counts, const PsychometricModel& model);

/// One count for each level within each block. `blocks` has a number for each of `counts`.
std::vector<Count> pool_within(std::span<const Count> counts, std::span<const int> blocks);

/// The lowest and highest finite x, and the smallest gap between two. They need two such levels.
Span tested_range(std::span<const Level> levels);
double smallest_gap(std::span<const Level> levels);

/// Joins neighbours, at their mean x, until each has `least_trials` or spans `longest`. Blocks
/// stay as they are.
std::vector<Level> join_neighbours(std::span<const Level> levels, double least_trials,
                                   double longest);

/// Why these data cannot fix a threshold, whatever the fit; empty if they may.
std::string flaw_in(std::span<const Level> levels, const PsychometricModel& model);
/// A warning for data without a flaw that a subject who guessed might still have given, or empty.
std::string doubt_in(std::span<const Level> levels, const PsychometricModel& model);

}  // namespace dipper
