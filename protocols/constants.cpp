#include "protocols/constants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "protocols/substitution.hpp"

namespace dipper {
namespace {

using TextVisitor = std::function<void(Node&)>;

/// These fields hold stimuli or values, which take their meaning on each trial.
bool is_read_each_trial(const Node& field) {
  constexpr std::array<std::string_view, 6> names{"target", "foil",   "show",
                                                  "set",    "values", "positions"};
  return std::ranges::find(names, field.key) != names.end();
}

void visit_texts(Node& node, const TextVisitor& visit) {
  if (node.is_text()) return visit(node);
  for (Node& item : node.items) {
    if (!is_read_each_trial(item)) visit_texts(item, visit);
  }
}

void visit_texts_read_once(Node& tree, const TextVisitor& visit) {
  for (const char* name : {"seed", "background", "instructions", "bases", "task", "feedback",
                           "practice", "catch", "breaks", "timing", "sessions", "phases"}) {
    if (Node* section = tree.find(name)) visit_texts(*section, visit);
  }
  if (Node* variables = tree.find("variables")) {
    for (Node& variable : variables->items) {
      if (variable.is_map()) visit_texts(variable, visit);
    }
  }
}

Node constants_of(const Source& source) {
  Node constants = Node::of_map();
  const Node* variables = source.tree.find("variables");
  if (variables == nullptr) return constants;
  for (const Node& variable : variables->items) {
    if (const Node* given = source.overrides.find(variable.key)) {
      constants.set(variable.key, *given);
    } else if (!variable.is_map() && names_used(variable).empty()) {
      constants.set(variable.key, variable);
    }
  }
  return constants;
}

bool differs_on_some_trials(const std::string& name, const Protocol& protocol) {
  if (protocol.source.overrides.find(name) != nullptr) return false;
  const auto sets = [&](const Node& values) { return values.find(name) != nullptr; };
  return std::ranges::any_of(protocol.conditions, sets) ||
         std::ranges::any_of(protocol.phases, sets, &Phase::set) || sets(protocol.practice.set) ||
         sets(protocol.catch_trials.set) ||
         (name == protocol.arrangement.vary && protocol.has_levels());
}

void report_not_constant(const std::string& name, const Place& place, Mistakes& mistakes) {
  mistakes.add(place,
               fmt::format("${} is not a constant, and this is read once for the study", name),
               "Write the value here, or give the name one plain value under `variables`");
}

}  // namespace

Node with_constants(const Source& source, Mistakes& mistakes) {
  const Node constants = constants_of(source);
  Node tree = source.tree;
  visit_texts_read_once(tree, [&](Node& text) {
    for (const std::string& name : names_used(text)) {
      if (constants.find(name) != nullptr) continue;
      text.reported = true;
      report_not_constant(name, text.place, mistakes);
    }
    if (!text.reported) text = substitute(text, constants, mistakes);
  });
  return tree;
}

void check_constants(const Protocol& protocol, Mistakes& mistakes) {
  Node tree = protocol.source.tree;
  visit_texts_read_once(tree, [&](const Node& text) {
    for (const std::string& name : names_used(text)) {
      if (differs_on_some_trials(name, protocol)) report_not_constant(name, text.place, mistakes);
    }
  });
}

}  // namespace dipper
