#pragma once

// Values whose unit is known only once they are read: levels, and the ranges of variables.

#include <string_view>
#include <vector>

#include "core/fields.hpp"

namespace dipper {

/// To so many significant figures, which hides the last bits, in which libm differs by machine.
double to_figures(double value, int figures);

/// Six significant figures, so that the value stored is short and does not show libm's last bit.
Node measure_node(Measure measure, const Place& place);
/// The same with every figure, for a level, which a procedure must be told exactly.
Node exact_node(const Measure& measure, const Place& place = {});

struct MeasureRange {
  Measure from;
  Measure to;
  bool logarithmic = false;

  /// The value `share` of the way along.
  [[nodiscard]] Measure at(double share) const;
};
/// Reads two ends of a range, which must share a unit. A plain number takes the other's.
MeasureRange read_measure_range(Fields& fields);

/// Gives measures one unit, and reports those that cannot share it.
void unify_units(const std::vector<Measure*>& measures, std::string_view field, Fields& fields);

/// Reads a list of levels, or {from, to, count, spacing}.
std::vector<Measure> read_levels(const Node& node, std::string_view field, Fields& fields);

}  // namespace dipper
