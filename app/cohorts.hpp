#pragma once

#include <span>
#include <vector>

#include "analysis/report/report.hpp"
#include "app/command.hpp"
#include "db/progress.hpp"

namespace dipper {

enum class Designs { apart, pooled };
Option pooling_option();

/// The data of these subjects, without results. Sessions that are excluded or in conflict are left
/// out, and the notes say so.
std::vector<Cohort> load_cohorts(const StudyFile& study, std::span<const SubjectProgress> subjects,
                                 StudyFile::Detail detail, Designs designs = Designs::apart);

/// The same for what selection_options() and pooling_option() ask for.
std::vector<Cohort> selected_cohorts(const StudyFile& study, const Arguments& arguments,
                                     StudyFile::Detail detail);

}  // namespace dipper
