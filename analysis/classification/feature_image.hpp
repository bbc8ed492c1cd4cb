#pragma once

#include <string>
#include <vector>

#include "analysis/fits/regression.hpp"
#include "analysis/fits/sensitivity.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// Trials for a classification image. A response of 1 is the first choice.
struct ClassificationData {
  BinaryData trials;
  std::vector<std::string> names;  ///< of the predictors
  DetectionCounts counts;          ///< empty if the right answers are not known
  int intervals = 1;               ///< with 2, d' is given for one interval
  double variance_inflation = 1;   ///< of the counts, where trials repeat one another's noise
  std::vector<double> ideal;       ///< the ideal template; empty if it is not known
  double ideal_d_prime = 0;
};

/// Regresses the responses on the stimulus (Michel & Jacobs 2008), and compares with the ideal.
Result fit_classification(const ClassificationData& data, const RegressionOptions& options);

/// Of a result that has weights, beside the ideal's if it has those.
Figure weights_figure(const Result& result);

}  // namespace dipper
