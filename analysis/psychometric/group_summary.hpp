#pragma once

// What several groups' or subjects' results say together.

#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"

namespace dipper {

/// One plot, or panels on one scale if there are several.
Figure figure_of(std::string title, std::string caption, std::vector<Panels::Panel> panels);

/// If there are several results, leaves one finding for all, on the last, with a figure of the
/// estimate against the groups.
void summarise_groups(std::vector<Result>& results, const std::string& name, bool logarithmic);

/// For each group, the mean of an estimate over the subjects who have it, with Student's interval.
/// It is the geometric mean if `in_ratios`, and all values are positive and not in dB.
std::vector<Result> means_across(std::span<const SubjectResults> subjects, const std::string& name,
                                 bool in_ratios);

}  // namespace dipper
