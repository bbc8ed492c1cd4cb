#pragma once

#include <string>
#include <vector>

namespace dipper {

/// The values at a JSON pointer, such as "/results/0/estimates/weights/value": one for a number,
/// and all of them in order for a list or a list of lists. Null is NaN.
std::vector<double> json_numbers(const std::string& json, const std::string& pointer);
double json_number(const std::string& json, const std::string& pointer);
std::string json_text(const std::string& json, const std::string& pointer);
int json_size(const std::string& json, const std::string& pointer);

}  // namespace dipper
