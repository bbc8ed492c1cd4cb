#include "protocols/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/table.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"
#include "protocols/measures.hpp"
#include "protocols/variables.hpp"

namespace dipper {
namespace {

BadInput too_many_conditions(const Place& place) {
  return {place, fmt::format("there are over {} conditions", most_conditions),
          "Draw some of the values as variables instead"};
}

/// "Spatial Frequency" serves as $spatial_frequency.
std::string column_variable(std::string name, const std::set<std::string>& used) {
  std::ranges::replace(name, ' ', '_');
  if (used.contains(name)) return name;
  const auto found = std::ranges::find(used, lower(name), lower);
  return found != used.end() ? *found : lower(name);
}

struct Heading {
  std::string name;
  std::string unit;
};

/// "frequency (cpd)" gives its unit to the plain numbers below it.
Heading split_heading(const std::string& heading) {
  const std::size_t open = heading.find_last_of("([");
  if (open == std::string::npos || heading.find_first_of(")]", open) + 1 != heading.size())
    return {heading, ""};
  const std::string unit = heading.substr(open + 1, heading.size() - open - 2);
  if (!parse_measure("1 " + unit, {})) return {heading, ""};
  return {std::string(trim(heading.substr(0, open))), unit};
}

std::vector<Node> rows_of_file(const Assets::File& file, const std::set<std::string>& used) {
  std::vector<std::string> wanted(used.begin(), used.end());
  for (std::string name : used) {
    std::ranges::replace(name, '_', ' ');
    if (!used.contains(name)) wanted.push_back(name);
    wanted.push_back(name + "*[])]");
  }
  const Table table(file.bytes, file.place, wanted);
  if (static_cast<std::size_t>(table.rows()) > most_conditions)
    throw too_many_conditions(table.header_place());
  std::vector<Node> rows(table.rows());
  std::set<std::string> variables;
  for (const std::string& name : table.names()) {
    const int column = table.column(name, "");
    const Heading heading = split_heading(name);
    const std::string variable = column_variable(heading.name, used);
    if (!variables.insert(variable).second) {
      throw BadInput(table.header_place(), fmt::format("two columns give ${}", variable),
                     "Rename one of them");
    }
    for (int row = 0; row < table.rows(); ++row) {
      std::string text = table.value(row, column);
      if (!heading.unit.empty() && parse_number(text)) text += " " + heading.unit;
      rows[row].place = table.place(row);
      if (text.empty()) continue;
      Node value = text.starts_with('[') ? parse_yaml(text, table.place(row)) : Node::of_text(text);
      value.place = table.place(row);
      for (Node& item : value.items) item.place = value.place;
      rows[row].set(variable, std::move(value));
    }
  }
  std::erase_if(rows, [](const Node& row) { return row.items.empty(); });
  return rows;
}

/// A list, or a range that is written like a procedure's levels.
std::vector<Node> factor_values(const Node& factor, Fields& fields) {
  if (factor.find("from") == nullptr) return factor.as_list();
  std::vector<Node> values;
  for (const Measure& value : read_levels(factor, factor.key, fields))
    values.push_back(measure_node(value, factor.place));
  return values;
}

std::vector<Node> crossed(const std::vector<Node>& rows, const Node& factor, Fields& fields) {
  const std::vector<Node> values = factor_values(factor, fields);
  if (values.empty())
    throw BadInput(factor.place, quote(factor.key) + " has no values", "List some");
  if (rows.size() * values.size() > most_conditions) throw too_many_conditions(factor.place);
  std::vector<Node> result;
  for (const Node& row : rows) {
    if (row.find(factor.key) != nullptr) {
      throw BadInput(factor.place, quote(factor.key) + " is both crossed and given in the rows",
                     "Keep one");
    }
    for (const Node& value : values) result.emplace_back(row).set(factor.key, value);
  }
  return result;
}

}  // namespace

std::vector<Node> read_conditions(Fields& fields, Assets* assets,
                                  const std::set<std::string>& used) {
  const Field file_field{"file", "Instead of `rows`: a table with a column for each name."};
  const auto listed =
      fields.maybe<Node>({"rows", "A list of maps, one for each condition, or {file: name}."});
  auto path = fields.maybe<std::string>(file_field);
  const auto cross = fields.maybe<Node>({"cross",
                                         "For each name, a list of values or {from, to, count, "
                                         "spacing}. Each row is repeated with every combination."});

  std::vector<Node> rows;
  Place path_place = fields.place("file");
  if (listed && path) throw BadInput(path_place, "both rows and file are given", "Keep one");
  if (listed && listed->is_map()) {
    path_place = listed->place;
    fields.within(*listed, "rows",
                  [&](Fields& inner) { path = inner.get<std::string>(file_field); });
  } else if (listed) {
    rows = listed->as_list();
  }
  if (path && fields.sound()) rows = rows_of_file(assets->file(*path, path_place), used);
  if (rows.size() > most_conditions) throw too_many_conditions(fields.place("rows"));
  if (rows.empty()) rows.push_back(Node::of_map(fields.place()));

  const Node factors = cross.value_or(Node::of_map());
  const auto require_names = [](const Node& map) {
    if (map.is_map()) return;
    throw BadInput(map.place, quote(to_label(map)) + " does not name its values",
                   "Write it like {frequency: 2 cpd}");
  };
  require_names(factors);
  std::ranges::for_each(rows, require_names);
  for (const Node& factor : factors.items) rows = crossed(rows, factor, fields);
  std::set<std::string> checked;
  for (const Node& row : rows) {
    for (const Node& item : row.items) {
      if (checked.insert(item.key).second) check_variable_name(item, fields.mistakes());
    }
  }
  return rows;
}

void override_conditions(std::vector<Node>& conditions, const Node& overrides) {
  bool changed = false;
  for (Node& condition : conditions) {
    for (const Node& value : overrides.items) {
      if (condition.find(value.key) == nullptr) continue;
      condition.set(value.key, value);
      changed = true;
    }
  }
  std::set<std::string> seen;
  std::erase_if(conditions,
                [&](const Node& row) { return changed && !seen.insert(to_json(row)).second; });
}

}  // namespace dipper
