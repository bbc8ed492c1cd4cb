#pragma once

// The analyses that draw a curve through the thresholds of several conditions.

#include <memory>
#include <string>

#include "analysis/analysis.hpp"
#include "analysis/psychometric/threshold_curves.hpp"

namespace dipper {

struct CurveKind {
  Field along;           ///< names the variable on the curve's x axis
  std::string headline;  ///< the estimate that is averaged across subjects
  /// The unit is the levels'. Neither they nor the places along the curve are in dB.
  Result (*fit)(const TrialsAlong&, const PsychometricModel&, Unit);
};

std::shared_ptr<const Analysis> read_curve_analysis(Fields& fields, const AnalysisContext& context,
                                                    CurveKind kind);

}  // namespace dipper
