#pragma once

// Each writes the trials to `path`, and says in a line what it wrote.

#include <string>

#include "app/export/trial_table.hpp"

namespace dipper {

/// With its data dictionary beside it.
std::string export_csv(const ExportedTrials& trials, const std::string& path);
/// A folder with one `beh` table for each session. The trials must be of one source.
std::string export_bids(const ExportedTrials& trials, const std::string& path);
/// Trials x intervals x rows x columns of contrast, in the order of the CSV file's rows.
std::string export_npy(const ExportedTrials& trials, const std::string& path);

}  // namespace dipper
