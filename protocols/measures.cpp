#include "protocols/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace dipper {

double to_figures(double value, int figures) {
  return parse_number(fmt::format("{:.{}g}", value, figures)).value_or(value);
}

Node measure_node(Measure measure, const Place& place) {
  measure.value = to_figures(measure.value, 6);
  return exact_node(measure, place);
}

Node exact_node(const Measure& measure, const Place& place) {
  Node node = Node::of_text(measure.text(), place);
  node.from_pixels = measure.from_pixels;
  return node;
}

Measure MeasureRange::at(double share) const {
  if (share == 1) return to;
  return {logarithmic ? from.value * std::pow(to.value / from.value, share)
                      : std::lerp(from.value, to.value, share),
          from.unit, from.from_pixels};
}

MeasureRange read_measure_range(Fields& fields) {
  MeasureRange range{
      fields.get<Measure>({"from", "One end of the range."}),
      fields.get<Measure>({"to", "The other end."}),
      fields.choice({"spacing", "log is even in ratio.", "linear"}, {"linear", "log"}) == 1};
  unify_units({&range.from, &range.to}, "to", fields);
  if (range.logarithmic && !(range.from.value * range.to.value > 0)) {
    fields.mistake("from", "a log range cannot touch or cross 0",
                   "Start above 0, or use linear spacing");
    range.logarithmic = false;
  }
  return range;
}

void unify_units(const std::vector<Measure*>& measures, std::string_view field, Fields& fields) {
  Unit unit = Unit::none;
  for (const Measure* measure : measures) unit = unit == Unit::none ? measure->unit : unit;
  const bool from_pixels = std::ranges::any_of(measures, &Measure::from_pixels);
  for (Measure* measure : measures) {
    const bool adopts =
        measure->unit == Unit::none && (unit == Unit::fraction || measure->value == 0);
    if (measure->unit != unit && !adopts && fields.sound()) {
      fields.mistake(field,
                     fmt::format("{} is not a{} {}, as the others are", quote(measure->label()),
                                 unit == Unit::degrees ? "n" : "", unit_help(unit).noun),
                     fmt::format("Write it like {}", unit_help(unit).example));
    }
    measure->unit = unit;
    measure->from_pixels = from_pixels;
  }
}

std::vector<Measure> read_levels(const Node& node, std::string_view field, Fields& fields) {
  std::vector<Measure> levels;
  if (node.is_map()) {
    fields.within(node, std::string(field), [&](Fields& inner) {
      const MeasureRange range = read_measure_range(inner);
      const int count = inner.get<int>({"count", "How many values.", required, {2, 10'000}});
      for (int i = 0; i < count; ++i) {
        Measure& level = levels.emplace_back(range.at(i / (count - 1.0)));
        const bool zero =
            !range.logarithmic && std::abs(level.value) < 1e-12 * std::abs(range.to.value);
        level.value = zero ? 0 : to_figures(level.value, 12);
      }
    });
    return levels;
  }
  levels = fields.convert<std::vector<Measure>>(node, {field, ""});
  std::vector<Measure*> all;
  all.reserve(levels.size());
  for (Measure& level : levels) all.push_back(&level);
  unify_units(all, field, fields);
  if (levels.empty()) fields.mistake(field, "the list is empty", "Give some values");
  return levels;
}

}  // namespace dipper
