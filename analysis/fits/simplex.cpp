#include "analysis/fits/simplex.hpp"

#include <nlopt.h>

#include <memory>

namespace dipper {

std::vector<double> minimise_simplex(const std::function<double(const double*)>& cost,
                                     std::vector<double> start, const std::vector<double>& steps) {
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> search(
      nlopt_create(NLOPT_LN_NELDERMEAD, static_cast<unsigned>(start.size())), nlopt_destroy);
  const auto* function = &cost;
  nlopt_set_min_objective(
      search.get(),
      [](unsigned /*count*/, const double* point, double* /*gradient*/, void* data) {
        return (**static_cast<decltype(function)*>(data))(point);
      },
      &function);
  std::vector<double> tolerances = steps;
  for (double& tolerance : tolerances) tolerance *= 1e-3;
  nlopt_set_initial_step(search.get(), steps.data());
  nlopt_set_xtol_abs(search.get(), tolerances.data());
  nlopt_set_maxeval(search.get(), 5000);
  double least = 0;
  // Whatever ends the search, `start` holds the best point that it met.
  nlopt_optimize(search.get(), start.data(), &least);
  return start;
}

}  // namespace dipper
