#include "analysis/figure.hpp"

#include <fmt/core.h>

namespace dipper {

Axis Axis::of(std::string label, Unit unit, bool logarithmic) {
  if (!symbol(unit).empty()) label += fmt::format(" ({})", symbol(unit));
  return {.label = std::move(label), .logarithmic = logarithmic, .percent = unit == Unit::fraction};
}

}  // namespace dipper
