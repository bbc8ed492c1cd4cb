#pragma once

// What a study's protocol would tell its psychometric analysis, as far as its export shows it.

#include <string>
#include <vector>

#include "core/table.hpp"

namespace dipper {

/// The variables, other than `level`, that each condition holds fixed and that tell some apart.
std::vector<std::string> condition_columns(const Table& table, const std::vector<int>& rows,
                                           int level);

/// Whether the levels of `rows` are contrasts or are spaced in ratios, and so suit the Weibull.
bool levels_are_magnitudes(const Table& table, const std::vector<int>& rows, int level);

/// Whether, within each subject's conditions, a level stays near the one before it, as under a
/// staircase or QUEST+ and unlike constant stimuli in random order.
bool levels_follow_tracks(const Table& table, const std::vector<int>& rows, int level);

}  // namespace dipper
