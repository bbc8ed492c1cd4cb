#pragma once

#include <string>

#include "db/progress.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

/// An indented line for each difference in what the two show, as in "stimuli.mask.rms: 5% -> 7%".
std::string describe_change(const ProtocolRecord& before, const Protocol& after);

/// Whether a level of one design means the same in the other: it has the same name and unit.
bool have_same_levels(const Protocol& a, const Protocol& b);

/// Whether a procedure that looks back may start from the sessions of an earlier design.
bool carries_over(const Protocol& before, const Protocol& after);

/// A run that has the design which a study now follows: the last that was accepted as a change, or
/// else the subject's own, or else the latest. Null if there are no data of this source.
const StoredRun* run_of_current_design(const std::vector<SubjectProgress>& subjects,
                                       const SessionId& subject);

/// Tells the experimenter what differs from a subject's last run: the protocol, the station, or the
/// model that answers.
void say_differences(const StudyFile& study, const StoredRun& last, const Protocol& protocol,
                     const RunRecord& run);

}  // namespace dipper
