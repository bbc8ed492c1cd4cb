#pragma once

#include <functional>

#include "db/study_file.hpp"

namespace dipper {

/// Adds to `target` all that `source` has and it lacks, and gives the number of trials added.
///
/// Rows have keys that no two stations share, and a run only ever grows, so this is a union: the
/// order and the number of merges do not matter. Either file may be in use by a run. If it is cut
/// short, `target` is sound and doing it again completes it. `advance` is told of each run.
long merge_study(const StudyFile& source, const StudyFile& target,
                 const std::function<void()>& advance);

}  // namespace dipper
