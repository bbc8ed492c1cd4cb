#pragma once

#include "analysis/psychometric/fit_result.hpp"

namespace dipper {

/// The data, and the curve with its 95% band unless the fit is undetermined.
Plot psychometric_plot(const PsychometricFit& fit, const LevelNames& names);

}  // namespace dipper
