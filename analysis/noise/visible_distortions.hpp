#pragma once

#include <string>

#include "analysis/noise/viewing.hpp"
#include "analysis/result.hpp"

namespace dipper {

/// Adds the most and the least visible distortion of a condition's pedestal, with their thresholds
/// and their pictures. `number`, from 1, and `label` are the condition's.
void add_distortions(Result& result, const Eye& eye, const StimulusPair& pedestal,
                     const InnerNoise& noise, int number, const std::string& label);

}  // namespace dipper
