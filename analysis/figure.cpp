#include "analysis/figure.hpp"

#include <fmt/core.h>

namespace dipper {

Axis Axis::of(std::string label, Unit unit, bool logarithmic) {
  if (unit == Unit::fraction)
    return {.label = std::move(label), .logarithmic = logarithmic, .percent = true};
  const ShownUnit shown = shown_unit(unit);
  if (!shown.symbol.empty()) label += fmt::format(" ({})", shown.symbol);
  return {.label = std::move(label), .logarithmic = logarithmic, .times = shown.times};
}

}  // namespace dipper
