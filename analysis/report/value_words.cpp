#include "analysis/report/value_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "analysis/level_unit.hpp"
#include "analysis/report/prose.hpp"
#include "core/text.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_values_listed = 6;

/// "2 deg" and "4 deg" become "2" and "4 deg".
std::vector<std::string> with_unit_once(std::vector<std::string> labels) {
  const std::size_t space = labels.back().rfind(' ');
  if (space == std::string::npos) return labels;
  const std::string unit = labels.back().substr(space);
  if (!std::ranges::all_of(labels, [&](const std::string& one) { return one.ends_with(unit); }))
    return labels;
  for (std::size_t i = 0; i + 1 < labels.size(); ++i)
    labels[i].resize(labels[i].size() - unit.size());
  return labels;
}

/// Empty unless the variable is continuous.
std::string distribution_in_words(const Node& variable) {
  const auto field = [&](std::string_view name, const std::string& otherwise = "") {
    const Node* given = variable.find(name);
    return given != nullptr ? given->text : otherwise;
  };
  const std::string kind = kind_name(variable);
  if (kind == "uniform")
    return fmt::format(" ({}uniform from {})", lower(field("spacing")) == "log" ? "log-" : "",
                       join(with_unit_once({field("from"), field("to")}), " to "));
  if (kind == "normal")
    return fmt::format(" (Gaussian with mean {} and SD {}, cut at {} SD)", field("mean"),
                       field("sd"), field("truncate", "3"));
  return "";
}

}  // namespace

ValueWords::ValueWords(std::span<const DataSet> subjects) : protocol_(*subjects.front().protocol) {
  std::unordered_set<const Node*> met;
  for (const DataSet& data : subjects) {
    for (const Observation& trial : data.trials) {
      const Node* variables = &trial.record.plan.variables.map();
      if (met.insert(variables).second) bindings_.push_back(variables);
    }
  }
}

std::vector<Node> ValueWords::values_taken(const std::string& text) const {
  std::set<std::string> names = names_used(Node::of_text(text));
  const bool by_content = names.erase("choice") + names.erase("stimulus") > 0;
  const std::vector<Task::Content> any(1);
  std::vector<Node> values;
  std::unordered_set<std::string> combinations;
  std::unordered_set<std::string> results;
  for (const Node* binding : bindings_) {
    std::string combination;
    for (const std::string& name : names) {
      if (const Node* value = binding->find(name))
        combination += value->is_text() ? value->text : to_json(*value);
      combination += '\0';
    }
    if (!combinations.insert(std::move(combination)).second) continue;
    Node used = Node::of_map();
    for (const std::string& name : names) {
      if (const Node* value = binding->find(name)) used.set(name, *value);
    }
    if (used.items.size() < names.size()) continue;
    for (const Task::Content& content : by_content ? protocol_.task.contents : any) {
      if (by_content) used.set("stimulus", content.show);
      if (by_content) used.set("choice", Node::of_text(content.choice));
      Mistakes mistakes;
      Node value = substitute(Node::of_text(text), used, mistakes);
      if (mistakes.empty() && results.insert(to_json(value)).second)
        values.push_back(std::move(value));
    }
  }
  return values;
}

std::string ValueWords::how_drawn(const std::string& text) const {
  constexpr std::array<std::string_view, 5> scopes{"the study", "each subject", "each session",
                                                   "each block", "each trial"};
  const std::string name = text.starts_with('$') ? text.substr(1) : "";
  const auto variable = std::ranges::find(protocol_.variables, name, &Variable::name);
  const Node* all = protocol_.source.tree.find("variables");
  const Node* written = all != nullptr ? all->find(name) : nullptr;
  if (variable == protocol_.variables.end() || written == nullptr || !written->is_map()) return "";
  const auto sets_it = [&](const Node& values) { return values.find(name) != nullptr; };
  if (name == protocol_.arrangement.vary || sets_it(protocol_.source.overrides) ||
      std::ranges::any_of(protocol_.conditions, sets_it) ||
      std::ranges::any_of(protocol_.phases, sets_it, &Phase::set))
    return "";
  return fmt::format("drawn for {}{}", scopes[static_cast<int>(variable->scope)],
                     distribution_in_words(*written));
}

std::string ValueWords::listed(const std::vector<Node>& values, bool are_levels) const {
  constexpr std::size_t longest_written = 7;  // a longer number was computed
  const Unit of_levels = level_unit(protocol_);
  std::vector<std::pair<double, std::string>> sorted;
  bool numeric = true;
  for (const Node& value : values) {
    std::optional<Measure> measure = parse_measure(value.text, protocol_.station.scale());
    numeric = numeric && measure;
    if (!measure) {
      sorted.emplace_back(0, value.is_text() ? value.text : words_for(value));
      continue;
    }
    // A trial keeps 5% as 0.05, and arcseconds as degrees.
    if (are_levels && symbol(measure->unit) == symbol(of_levels)) measure->unit = of_levels;
    const bool as_written =
        !are_levels && value.text.substr(0, value.text.find(' ')).size() <= longest_written;
    sorted.emplace_back(measure->value, as_written ? value.text : measure->label());
  }
  std::ranges::sort(sorted);
  const std::string count = counted_in_prose(static_cast<double>(sorted.size()), "value");
  if (sorted.size() > most_values_listed && numeric)
    return fmt::format("one of {} from {}", count,
                       join(with_unit_once({sorted.front().second, sorted.back().second}), " to "));
  if (sorted.size() > 2 * most_values_listed) return "one of " + count;
  std::vector<std::string> labels;
  labels.reserve(sorted.size());
  for (const auto& [value, label] : sorted) labels.push_back(label);
  return in_prose(numeric ? with_unit_once(labels) : labels, "or");
}

std::string ValueWords::words_for_text(const std::string& text) const {
  if (text.find('$') == std::string::npos) return text;
  const std::vector<Node> values = values_taken(text);
  if (values.empty()) return "set by each use";  // in a stimulus that others are `like`
  std::string drawn = how_drawn(text);
  const bool continuous = drawn.ends_with(')');
  if (!drawn.empty() &&
      (values.front().is_list() || (continuous && values.size() > most_values_listed)))
    return drawn;
  return listed(values, names_used(Node::of_text(text)).contains(protocol_.arrangement.vary));
}

std::string ValueWords::values_of(const std::string& variable) const {
  return words_for_text("$" + variable);
}

std::string ValueWords::words_for(const Node& node) const {
  if (node.is_text()) return words_for_text(node.text);
  if (node.is_map()) {
    const Node* kind = node.find("kind");
    const std::string fields = fields_of(node, {"kind"});
    if (kind == nullptr) return "(" + fields + ")";
    return with_spaces(words_for(*kind)) + (fields.empty() ? "" : " (" + fields + ")");
  }
  if (node.items.empty()) return "none";
  if (node.items.size() > 2 * most_values_listed)
    return fmt::format("({} values)", node.items.size());
  std::vector<std::string> items;
  items.reserve(node.items.size());
  for (const Node& item : node.items) items.push_back(words_for(item));
  return node.key == "size" ? join(items, " by ") : in_prose(items);
}

std::string ValueWords::fields_of(const Node& map, const std::set<std::string>& except) const {
  std::vector<std::string> fields;
  for (const Node& field : map.items) {
    if (except.contains(field.key)) continue;
    fields.push_back(field.is_nothing() ? "the default " + with_spaces(field.key)
                                        : with_spaces(field.key) + " " + words_for(field));
  }
  return join(fields, ", ");
}

}  // namespace dipper
