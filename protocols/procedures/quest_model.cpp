#include "protocols/procedures/quest_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "protocols/measures.hpp"
#include "protocols/procedures/adaptive.hpp"

namespace dipper {

double QuestModel::x_of(const Measure& level) const {
  if (!logarithmic) return level.value;
  return level.unit == Unit::decibels ? level.value * log_ratio_per_decibel
                                      : std::log(std::max(level.value, 0.0));
}

double weibull_rise(const QuestModel::Shape& shape, double x) {
  return 1 - std::exp(-std::exp(shape[1] * (x - shape[0])));
}

void check_unit(const Measure& value, Unit unit, std::string_view field, Fields& fields) {
  if (!fields.sound() || value.value == 0 || symbol(value.unit) == symbol(unit)) return;
  fields.mistake(field, fmt::format("{}: {} has the wrong unit", field, value.label()),
                 fmt::format("Write it like {}", unit_help(unit).example));
}

std::vector<double> read_grid(Fields& fields, const Field& field, Unit unit,
                              std::vector<double> otherwise) {
  const auto node =
      otherwise.empty() ? fields.get<Node>(field) : fields.maybe<Node>(field).value_or(Node{});
  if (!fields.has(field.name)) return otherwise;
  std::vector<double> values;
  for (const Measure& value : read_levels(node, field.name, fields)) {
    values.push_back(value.value);
    if (!fields.sound()) continue;
    check_unit(value, unit, field.name, fields);
    // Converting it checks the range.
    fields.convert<Measure>(Node::of_text(value.text(), node.place), field);
  }
  return values;
}

std::string grid_in_words(std::string_view name, const std::vector<double>& values, Unit unit) {
  if (values.empty()) return "";  // after a mistake
  const auto [least, most] = std::ranges::minmax(values);
  if (values.size() == 1) return fmt::format("{} {}", name, Measure{least, unit}.label());
  return fmt::format("{} from {} to {} in {} values", name, Measure{least, unit}.label(),
                     Measure{most, unit}.label(), values.size());
}

std::vector<double> ratio_grid(double from, double to, int count) {
  std::vector<double> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i)
    values.push_back(MeasureRange{{from}, {to}, true}.at(i / (count - 1.0)).value);
  return values;
}

std::vector<Measure> read_quest_levels(Fields& fields) {
  const auto node = fields.get<Node>(
      {"levels", "The levels to choose from: a list, or {from, to, count, spacing}."});
  if (!fields.has("levels")) return {};
  std::vector<Measure> levels = read_levels(node, "levels", fields);
  for (Measure& level : levels) {
    if (level.unit == Unit::seconds && level.value > 0)
      level.value = fields.scale().duration(fields.scale().frames({level.value})).value;
  }
  std::ranges::sort(levels, {}, &Measure::value);
  const auto same = [](const Measure& a, const Measure& b) { return a.value == b.value; };
  levels.erase(std::unique(levels.begin(), levels.end(), same), levels.end());
  if (fields.sound() && levels.size() < 2)
    fields.mistake("levels", "there is only one level to choose from", "Give more");
  return levels;
}

}  // namespace dipper
