#include "analysis/fits/gaussian_estimates.hpp"

#include "analysis/fits/matrix.hpp"

namespace dipper {

Interval gaussian_interval(double value, double standard_error) {
  return {value, value - z95 * standard_error, value + z95 * standard_error};
}

Estimate gaussian_estimate(std::string name, std::string label, const std::vector<double>& values,
                           const std::vector<double>& errors, int columns) {
  const auto shaped = [&](const std::vector<double>& list) {
    return columns > 0 ? Numbers(list, columns) : Numbers(list);
  };
  Estimate estimate{std::move(name), std::move(label), shaped(values),
                    shaped(values),  shaped(values),   {{"se", shaped(errors)}}};
  add_times(estimate.low.values, -z95, errors);
  add_times(estimate.high.values, z95, errors);
  return estimate;
}

}  // namespace dipper
