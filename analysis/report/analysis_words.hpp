#pragma once

#include <string>

#include "analysis/report/references.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/value_words.hpp"

namespace dipper {

/// The methods' sentences on each analysis that gave an estimate.
std::string analyses_in_words(const Cohort& cohort, const ValueWords& words,
                              References& references);

}  // namespace dipper
