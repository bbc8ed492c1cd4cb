#pragma once

#include <span>
#include <string>

#include "analysis/noise/settings.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// What the reader, and the advice on a design, need to know of a condition.
struct NoiseCondition {
  std::string label;
  bool pedestal = false;
  bool noisy = false;
};

inline constexpr const char* add_pedestal_advice =
    "Add a discrimination condition: a pedestal of 15% or more, and no external noise";

/// Adds `beta_early` and `beta_late` to a result. If either is known only within a factor of 3, the
/// result is undetermined, and says what to add to the design.
void report_betas(Result& result, const Interval& early, const Interval& late,
                  std::span<const NoiseCondition> conditions, ModelSettings::Kind model);

/// A heat map over beta_late (x) and beta_early (y), with the fit marked if it lies within it.
Plot beta_surface(HeatMap map, double early, double late);

}  // namespace dipper
