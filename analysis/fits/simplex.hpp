#pragma once

#include <functional>
#include <vector>

namespace dipper {

/// The nearest minimum of a smooth function, by Nelder and Mead's simplex. `steps` are the sizes of
/// the first moves, and it stops when moves are a thousandth of those.
std::vector<double> minimise_simplex(const std::function<double(const double*)>& cost,
                                     std::vector<double> start, const std::vector<double>& steps);

}  // namespace dipper
