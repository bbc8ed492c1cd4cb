#pragma once

// From counts to results and figures, for a study and for a file alike.

#include <span>
#include <string>
#include <vector>

#include "analysis/psychometric/fit.hpp"
#include "analysis/psychometric/options.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// What a function's axes are called.
struct LevelNames {
  std::string level = "level";
  Unit unit = Unit::none;
  std::string counted = "correct";
};

struct FittedGroup {
  Result result;
  Plot plot;
  bool logarithmic = false;
  /// From the posterior, in rising order, if groups are to be compared.
  std::vector<double> thresholds;
  std::vector<double> widths;
};

FittedGroup fit_group(GroupKey key, std::span<const Count> counts, PsychometricModel model,
                      const PsychometricOptions& options, const LevelNames& names);

/// Each group's result, with the figures and a finding, and then the differences.
std::vector<Result> psychometric_results(std::vector<FittedGroup> groups,
                                         const PsychometricOptions& options);

/// A `psychometric_difference` for each group that differs from an earlier one only in `name`.
std::vector<Result> compare_groups(std::span<const FittedGroup> groups, const std::string& name);

}  // namespace dipper
