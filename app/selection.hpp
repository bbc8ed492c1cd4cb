#pragma once

// The options that name a study file, and the part of its data that a command works on.

#include <vector>

#include "app/command.hpp"
#include "db/progress.hpp"

namespace dipper {

Option study_option();

/// DB, and --subject and --data to narrow it.
std::vector<Option> selection_options();
/// Those of `subjects` that they pick. Throws BadInput for a subject or data that are not there.
std::vector<SubjectProgress> selected_subjects(std::vector<SubjectProgress> subjects,
                                               const Arguments& arguments);

/// DB, --subject, --session and --data.
std::vector<Option> session_options();
Option run_option();
/// The session that they name, with only the run that --run names if it is given. Throws BadInput
/// if there is none, or more than one.
SessionProgress chosen_session(const StudyFile& study, const Arguments& arguments);

}  // namespace dipper
