#include "protocols/protocol.hpp"

#include <algorithm>
#include <iterator>

#include "core/text.hpp"
#include "protocols/measures.hpp"
#include "protocols/substitution.hpp"

namespace dipper {

int Protocol::phase_of(int session) const {
  int phase = 0;
  for (; phase + 1 < std::ssize(phases) && session > phases[phase].sessions; ++phase) {
    session -= phases[phase].sessions;
  }
  return phase;
}

bool Protocol::looks_back() const {
  return split || std::ranges::any_of(procedures, [](const auto& procedure) {
           return procedure && procedure->traits().looks_back;
         });
}

bool Protocol::has_levels() const {
  return std::ranges::any_of(
      procedures, [](const auto& procedure) { return !procedure || !procedure->levels().empty(); });
}

int Protocol::pass_trials() const {
  long total = 0;
  for (const auto& procedure : procedures) total += procedure ? procedure->trials() : 0;
  return static_cast<int>(std::min(total, most_trials_a_pass + 1L));
}

std::vector<std::string> Protocol::variable_names() const {
  std::vector<std::string> names;
  const auto include = [&](const std::string& one) {
    if (std::ranges::find(names, one) == names.end()) names.push_back(one);
  };
  for (const Variable& variable : variables) include(variable.name);
  for (const Phase& phase : phases) std::ranges::for_each(phase.set.keys(), include);
  for (const Node& condition : conditions) std::ranges::for_each(condition.keys(), include);
  if (has_levels()) include(arrangement.vary);
  return names;
}

Node Protocol::bind(Node drawn, int phase, int condition, const std::optional<Measure>& level,
                    TrialRole role, Mistakes& mistakes) const {
  const auto apply = [&](const Node& values) {
    for (const Node& value : values.items) drawn.set(value.key, value);
  };
  apply(phases[phase].set);
  apply(conditions[condition]);
  if (level) drawn.set(arrangement.vary, exact_node(*level));
  if (role != TrialRole::main) apply(role == TrialRole::practice ? practice.set : catch_trials.set);
  apply(source.overrides);

  // A value may use other names, as in `left: -$eccentricity`, if their own values use none.
  const auto is_dependent = [](const Node& value) { return !names_used(value).empty(); };
  std::vector<Node> dependent;
  std::ranges::copy_if(drawn.items, std::back_inserter(dependent), is_dependent);
  if (dependent.empty()) return drawn;
  std::erase_if(drawn.items, is_dependent);
  for (Node& value : dependent) value = substitute(value, drawn, mistakes);
  drawn.items.insert(drawn.items.end(), dependent.begin(), dependent.end());
  return drawn;
}

ProtocolRecord Protocol::record() const {
  constexpr std::size_t digest_length = 12;
  return {name, sha256(to_json(design_of(source))).substr(0, digest_length), source.main_file,
          source.settings, source.assets->files()};
}

std::optional<Measure> easiest_level(const Protocol& protocol, int condition) {
  const auto& procedure = protocol.procedures[condition];
  const std::vector<Measure> levels = procedure ? procedure->levels() : std::vector<Measure>{};
  if (levels.empty()) return std::nullopt;
  const Procedure::Traits traits = procedure->traits();
  // Constant stimuli are told no direction. Of decrements, the lowest is the strongest.
  const bool decrements = !traits.adaptive && levels.back().unit != Unit::decibels &&
                          -levels.front().value > levels.back().value;
  return traits.decreasing || decrements ? levels.front() : levels.back();
}

Node sample_variables(const Protocol& protocol, int phase, int condition, Key key,
                      Mistakes& mistakes) {
  Node drawn = Node::of_map();
  for (const Variable& variable : protocol.variables) {
    const Key scope = variable.scope == Scope::study ? protocol.study_key() : key;
    drawn.set(variable.name, variable.draw(scope / variable.name, 1));
  }
  return protocol.bind(std::move(drawn), phase, condition, easiest_level(protocol, condition),
                       TrialRole::main, mistakes);
}

}  // namespace dipper
