#pragma once

#include <span>

#include "analysis/result.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

/// From one classification image for each session, in order: the two correlations of Michel &
/// Jacobs (2008), d' with trials completed (their Table 1) and one efficiency with the other (their
/// Figure 6), and the learning curves.
Result learning_across(std::span<const Result> sessions, const Protocol& protocol);

/// Marks the start of a phase, counted from 1, at `x`.
Guide phase_guide(int phase, double x);
/// The same if `session` is in a later phase than `earlier_session`, and otherwise nothing.
void add_phase_guide(const Protocol& protocol, int earlier_session, int session, double x,
                     std::vector<Guide>& guides);

/// The number of a result whose group is one session.
int session_of(const Result& result);

}  // namespace dipper
