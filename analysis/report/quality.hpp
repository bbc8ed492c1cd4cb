#pragma once

// How far a subject's data can be trusted. docs/reports.md defines each measure and its limit.

#include <span>

#include "analysis/data_set.hpp"
#include "analysis/report/tabulate.hpp"

namespace dipper {

/// The subject's measures as estimates, with a warning for each that is past its limit. `results`
/// are the subject's own, which may hold a fitted lapse rate. The names of counts end in `_trials`.
Result data_quality(const DataSet& data, std::span<const Result> results);

/// A row for each session: its date, station, tallies and notes.
TextTable sessions_table(const DataSet& data);

/// Response times, and accuracy through a session, with a line for each subject.
std::vector<Figure> quality_figures(std::span<const DataSet> subjects);

}  // namespace dipper
