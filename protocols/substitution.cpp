#include "protocols/substitution.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"

namespace dipper {
namespace {

/// The name at the start of `text`; empty if there is none.
std::string_view leading_name(std::string_view text) {
  constexpr std::string_view letters =
      "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (text.find_first_of(letters.substr(0, 10)) == 0) return {};
  return text.substr(0, text.find_first_not_of(letters));
}

/// The text with each name replaced by what `value` gives for it.
template <class Value>
std::string replace_names(std::string_view text, const Value& value) {
  std::string result;
  while (!text.empty()) {
    const std::string_view name = text.front() == '$' ? leading_name(text.substr(1)) : "";
    result += name.empty() ? text.substr(0, 1) : value(name);
    text.remove_prefix(text.starts_with("$$") ? 2 : 1 + name.size());
  }
  return result;
}

void substitute_text(Node& node, const Node& variables, Mistakes& mistakes) {
  const Node* whole = nullptr;
  std::string text = replace_names(node.text, [&](std::string_view name) -> std::string_view {
    const Node* value = variables.find(name);
    if (value == nullptr) {
      std::vector<std::string> known = variables.keys();
      for (std::string& other : known) other.insert(0, "$");
      const std::string written = fmt::format("${}", name);
      mistakes.add(
          node.place, quote(written) + " has no value here",
          known.empty() ? "Define it under 'variables' or 'conditions'" : suggest(written, known));
    } else if (name.size() + 1 == node.text.size()) {
      whole = value;
    } else if (!value->is_text()) {
      mistakes.add(node.place,
                   fmt::format("${} is a list or a map, so it cannot stand inside {}", name,
                               quote(node.text)),
                   "Use it alone");
    }
    if (value != nullptr && value->from_pixels) node.from_pixels = true;
    node.reported = node.reported || value == nullptr || value->reported ||
                    (whole == nullptr && !value->is_text());
    return value != nullptr ? std::string_view(value->text) : "";
  });
  if (whole == nullptr) {
    const bool minus_negative = node.text.starts_with("-$") && text.starts_with("--");
    if (minus_negative && lower(text).ends_with("db")) {
      mistakes.add(
          node.place,
          fmt::format(
              "{} would turn a weak value in dB into a strong one, and not into a decrement",
              quote(node.text)),
          "Give the values as percentages");
      node.reported = true;
      return;
    }
    node.text = minus_negative ? text.substr(2) : std::move(text);
    return;
  }
  // A mistake in the value is best shown where the value was written.
  Node value = *whole;
  value.key = std::move(node.key);
  if (value.place.file().empty()) value.place = node.place;
  node = std::move(value);
}

void substitute_in(Node& node, const Node& variables, Mistakes& mistakes) {
  if (node.text.find('$') != std::string::npos) return substitute_text(node, variables, mistakes);
  for (Node& item : node.items) substitute_in(item, variables, mistakes);
}

/// The names that are used by the values of `keys`, at any depth.
std::set<std::string> names_under(const Node& node, const std::set<std::string>& keys) {
  if (keys.contains(node.key)) return names_used(node);
  std::set<std::string> names;
  for (const Node& item : node.items) names.merge(names_under(item, keys));
  return names;
}

}  // namespace

Node substitute(Node node, const Node& variables, Mistakes& mistakes) {
  substitute_in(node, variables, mistakes);
  return node;
}

std::set<std::string> names_used(const Node& node) {
  std::set<std::string> names;
  replace_names(node.text, [&](std::string_view name) {
    names.emplace(name);
    return name;
  });
  for (const Node& item : node.items) names.merge(names_used(item));
  return names;
}

bool feeds_field(const std::string& name, const std::set<std::string>& fields, const Node& tree) {
  const std::set<std::string> direct = names_under(tree, fields);
  return direct.contains(name) || names_under(tree, direct).contains(name);
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && leading_name(name) == name;
}

}  // namespace dipper
