#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/data_set.hpp"

namespace dipper {

/// A higher rate needs attention.
inline constexpr double most_lapses = 0.1;

/// Counts over some trials. Practice is not counted.
struct TrialTally {
  double shown = 0;
  double analysed = 0;
  double correct = 0;  ///< of those analysed
  double late = 0;
  double mistimed = 0;
  double left_out = 0;  ///< or redone
  double early = 0;
  double hasty = 0;
  double timed_out = 0;
  double catch_trials = 0;
  double catch_errors = 0;
  double clipped = 0;  ///< trials in which more of the pixels clipped than `check` allows
  std::optional<double> worst_clipping;
  std::vector<double> response_times;  ///< of those analysed

  void add(const TrialRecord& record);
  /// What is past its limit, in clauses such as "12 of 300 trials had a late frame".
  [[nodiscard]] std::vector<std::string> alarms() const;
};

TrialTally tally_of(const DataSet& data);

}  // namespace dipper
