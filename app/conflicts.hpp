#pragma once

#include <string>
#include <vector>

#include "db/progress.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

/// What needs a decision after a merge: sessions that were run twice, different designs, and seeds
/// or places in the counterbalancing that do not agree.
std::vector<std::string> conflicts_in(const StudyFile& study,
                                      const std::vector<SubjectProgress>& subjects);

/// Whether a subject's position changes anything.
bool counterbalances(const Protocol& protocol);

}  // namespace dipper
