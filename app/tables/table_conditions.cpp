#include "app/tables/table_conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/noise/viewing.hpp"
#include "app/tables/cells.hpp"
#include "core/text.hpp"
#include "protocols/scene.hpp"

namespace dipper {
namespace {

std::string add_or_fix(const std::string& name) {
  return fmt::format("Add a column of that name, or fix it with --set {}=VALUE", name);
}

class ConditionFinder {
 public:
  explicit ConditionFinder(Protocol& protocol)
      : protocol_(protocol), scale_(protocol.station.scale()) {
    Mistakes none;
    for (int i = 0; i < std::ssize(protocol.conditions); ++i)
      written_.push_back(sample_variables(protocol, 0, i, protocol.study_key(), none));
  }

  /// The protocol's own spelling of a value, or else the text with the protocol's unit.
  [[nodiscard]] std::string spelling(const std::string& name, const std::string& text) const {
    const auto given = parse_measure(text, scale_);
    if (!given) return label_spelling(name, text);
    Unit unit = Unit::none;
    for (const Node& variables : written_) {
      std::string own = label_in(variables, name);
      const auto measure = parse_measure(own, scale_);
      if (!measure) continue;
      if (measure->unit != Unit::none) unit = measure->unit;
      const bool same_unit = symbol(given->unit).empty() || given->unit == measure->unit;
      if (same_unit && std::abs(measure->value - given->value) <= 1e-6 * std::abs(given->value))
        return own;
    }
    return given->unit == Unit::none ? Measure{given->value, unit}.text() : text;
  }

  int find(const Node& values) {
    const std::vector<int> matching = conditions_with(values);
    if (matching.size() == 1) return matching.front();
    // What the row leaves out must be the same in every condition that it could stand for.
    const std::vector<int> candidates =
        matching.empty() ? conditions_with(Node::of_map()) : matching;
    const int first = candidates.front();
    for (const std::string& name : protocol_.conditions[first].keys()) {
      const auto differs = [&](int other) {
        return label_in(written_[other], name) != label_in(written_[first], name);
      };
      if (values.find(name) != nullptr || std::ranges::none_of(candidates, differs)) continue;
      throw BadInput(values.place,
                     fmt::format("this row does not say which {} it had, and the protocol's "
                                 "conditions differ in it",
                                 quote(name)),
                     add_or_fix(name));
    }
    if (!matching.empty()) return first;
    protocol_.conditions.push_back(merge(protocol_.conditions[first], values));
    protocol_.procedures.push_back(protocol_.procedures[first]);
    return static_cast<int>(protocol_.conditions.size()) - 1;
  }

 private:
  static std::string label_in(const Node& variables, const std::string& name) {
    return variables.find(name) != nullptr ? to_label(*variables.find(name)) : "";
  }

  /// Letter case and spacing matter only where they tell the protocol's own labels apart.
  [[nodiscard]] std::string label_spelling(const std::string& name, const std::string& text) const {
    std::set<std::string> alike;
    for (const Node& variables : written_) {
      if (const std::string own = label_in(variables, name); folded(own) == folded(text))
        alike.insert(own);
    }
    return alike.size() == 1 ? *alike.begin() : text;
  }

  [[nodiscard]] std::vector<int> conditions_with(const Node& values) const {
    std::vector<int> found;
    for (int i = 0; i < std::ssize(written_); ++i) {
      const auto agrees = [&](const Node& value) {
        return spelling(value.key, label_in(written_[i], value.key)) == value.text;
      };
      if (std::ranges::all_of(values.items, agrees)) found.push_back(i);
    }
    return found;
  }

  Protocol& protocol_;
  Scale scale_;
  std::vector<Node> written_;  // the variables of each of the protocol's own conditions
};

/// The columns that are named after variables, but for the level and for draws that only time
/// steps.
std::vector<std::pair<std::string, int>> variable_columns(const Table& table,
                                                          const Protocol& protocol) {
  const std::set<std::string> shown = names_shown(protocol);
  std::vector<std::pair<std::string, int>> columns;
  for (const std::string& name : protocol.variable_names()) {
    const auto draws = [&](const Variable& one) {
      return one.name == name && one.scope != Scope::study;
    };
    const auto sets = [&](const Phase& phase) { return phase.set.find(name) != nullptr; };
    const bool varies = protocol.conditions.front().find(name) == nullptr &&
                        protocol.source.overrides.find(name) == nullptr &&
                        (std::ranges::any_of(protocol.variables, draws) ||
                         std::ranges::any_of(protocol.phases, sets));
    if (name == protocol.arrangement.vary || (varies && !shown.contains(name))) continue;
    if (const std::vector<int> found = table.find(name); !found.empty()) {
      columns.emplace_back(name, found.front());
    } else if (varies) {
      throw BadInput(table.header_place(),
                     fmt::format("the stimulus changes with {}, and no column says what that was",
                                 quote(name)),
                     add_or_fix(name));
    }
  }
  return columns;
}

}  // namespace

std::vector<int> conditions_of_rows(const Table& table, const std::vector<int>& rows,
                                    Protocol& protocol) {
  constexpr std::size_t most_table_conditions = 2000;
  const auto columns = variable_columns(table, protocol);
  ConditionFinder finder(protocol);
  std::map<std::string, int> by_cells;
  std::map<std::string, int> by_values;
  std::vector<int> conditions(table.rows());
  for (const int row : rows) {
    std::string cells;
    for (const auto& [name, column] : columns)
      cells.append(table.text(row, column)).push_back('\0');
    const auto [known, is_new] = by_cells.try_emplace(cells);
    if (is_new) {
      const Place place = table.place(row);
      if (by_cells.size() > most_table_conditions) {
        throw BadInput(place,
                       fmt::format("the table has over {} conditions", most_table_conditions),
                       "Remove columns of variables that are drawn afresh on every trial");
      }
      Node values = Node::of_map(place);
      for (const auto& [name, column] : columns)
        values.set(name, Node::of_text(finder.spelling(name, table.value(row, column)), place));
      const auto [same, is_other] = by_values.try_emplace(to_json(values));
      if (is_other) same->second = finder.find(values);
      known->second = same->second;
    }
    conditions[row] = known->second;
  }
  return conditions;
}

}  // namespace dipper
