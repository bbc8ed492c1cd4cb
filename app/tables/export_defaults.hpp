#pragma once

// What a study's protocol would tell its analyses, as far as its export shows it.

#include <string>
#include <vector>

#include "core/table.hpp"

namespace dipper {

/// What a study's analyses keep apart: the variables that tell conditions apart, and the phase.
/// The columns in `fitted` are left out, and so is the phase if it decides one of them.
std::vector<std::string> condition_columns(const Table& table, const std::vector<int>& rows,
                                           const std::vector<int>& fitted);

/// The same, with the column `level` too. Throws BadInput if the level may have another name.
std::vector<std::string> stimulus_columns(const Table& table, const std::vector<int>& rows,
                                          const std::vector<int>& fitted);

/// Whether the levels of `rows` are contrasts or are spaced in ratios, and so suit the Weibull.
bool levels_are_magnitudes(const Table& table, const std::vector<int>& rows, int level);

/// Whether, within each subject's conditions, a level stays near the one before it, as under a
/// staircase or QUEST+ and unlike constant stimuli in random order.
bool levels_follow_tracks(const Table& table, const std::vector<int>& rows, int level);

}  // namespace dipper
