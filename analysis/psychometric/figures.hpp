#pragma once

#include <string>

#include "analysis/fits/log_scale.hpp"
#include "analysis/psychometric/fit_result.hpp"

namespace dipper {

/// An axis for a quantity, with its unit in the label.
Axis axis_for(const std::string& name, Unit unit, bool logarithmic);

/// The data, and the curve with its 95% band unless the fit is undetermined.
Plot psychometric_plot(const PsychometricFit& fit, const LevelNames& names);

}  // namespace dipper
