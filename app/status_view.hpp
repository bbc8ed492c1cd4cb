#pragma once

// A study's progress, for people and for programs. It reads the runs' tallies, and no trial.

#include <string>
#include <vector>

#include "db/progress.hpp"

namespace dipper {

/// A row for each of `subjects`, who are among `all` in the study. `by_run` adds one for each run.
std::string status_text(const StudyFile& study, const std::vector<SubjectProgress>& all,
                        const std::vector<SubjectProgress>& subjects, bool by_run);
std::string status_json(const StudyFile& study, const std::vector<SubjectProgress>& all,
                        const std::vector<SubjectProgress>& subjects);

/// "300 trials, 74.3% correct, 2 with late frames".
std::string session_summary(const SessionProgress& session);

}  // namespace dipper
