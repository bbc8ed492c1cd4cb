#pragma once

#include <span>
#include <string>

#include "analysis/fits/log_scale.hpp"
#include "analysis/psychometric/fit_result.hpp"

namespace dipper {

/// An axis for a quantity, with its unit in the label.
Axis axis_for(const std::string& name, Unit unit, bool logarithmic);

/// The data, and the curve with its 95% band unless the fit is undetermined.
Plot psychometric_plot(const PsychometricFit& fit, const LevelNames& names);

/// One plot, or panels if there are several.
Figure figure_of(std::string title, std::string caption, std::vector<Panels::Panel> panels);

/// A sentence that gives the lowest and the highest of an estimate, with their groups.
std::string extremes_of(std::span<const Result> results, const std::string& name);

/// If there are several results, leaves one finding for all, on the last, with a figure of the
/// estimate against the groups.
void summarise_groups(std::vector<Result>& results, const std::string& name, bool logarithmic);

}  // namespace dipper
