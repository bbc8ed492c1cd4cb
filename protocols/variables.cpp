#include "protocols/variables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/records.hpp"
#include "core/text.hpp"
#include "protocols/measures.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

constexpr Range list_lengths{1, 4096};
/// `check` tries this point of a range too, to find a field that takes only round values.
constexpr double no_round_share = 0.381966;

Scope read_scope(Fields& fields) {
  return static_cast<Scope>(fields.choice({"per", "How often it is drawn.", "trial"},
                                          {"study", "subject", "session", "block", "trial"}));
}

Node number_list(const std::vector<int>& numbers, const Place& place) {
  Node list = Node::of_list({}, place);
  for (const int number : numbers)
    list.items.push_back(Node::of_text(std::to_string(number), place));
  return list;
}

/// A variable whose draws are all alike to `check`.
Variable sampled_once(Scope scope, std::function<Node(Key, int)> draw) {
  std::vector<Node> sample{draw(Key(), 1)};
  return {.scope = scope, .draw = std::move(draw), .extremes = std::move(sample)};
}

Variable one_of(const std::vector<Node>& values, Scope scope) {
  return {.scope = scope,
          .draw =
              [values](Key key, int /*position*/) {
                return values[key.below(static_cast<int>(values.size()))];
              },
          .extremes = values};
}

Variable read_uniform(Fields& fields) {
  const MeasureRange range = read_measure_range(fields);
  const auto at = [range, place = fields.place()](double share) {
    return measure_node(range.at(share), place);
  };
  return {.scope = read_scope(fields),
          .draw = [at](Key key, int /*position*/) { return at(key.uniform()); },
          .extremes = {at(0), at(0.5), at(no_round_share), at(1)}};
}

Variable read_integer(Fields& fields) {
  const int from = fields.get<int>({"from", "The lowest."});
  const int to = fields.get<int>({"to", "The highest."});
  const double count = 1.0 * to - from + 1;
  if (fields.sound() && (count < 1 || count > list_lengths.high)) {
    fields.mistake("to", fmt::format("the range must hold from 1 to {} numbers", list_lengths.high),
                   "Check `from` and `to`");
  }
  std::vector<Node> values;
  for (int i = 0; fields.sound() && i < count; ++i)
    values.push_back(Node::of_text(std::to_string(from + i), fields.place()));
  return one_of(values, read_scope(fields));
}

Variable read_normal(Fields& fields) {
  auto mean = fields.get<Measure>({"mean", "The mean."});
  auto sd =
      fields.get<Measure>({"sd", "The standard deviation, before truncation.", required, positive});
  const auto limit =
      fields.get<double>({"truncate", "Draw again beyond this many sd.", "3", {0.5, 6}});
  unify_units({&mean, &sd}, "sd", fields);
  const auto at = [=, place = fields.place()](double z) {
    return measure_node({mean.value + z * sd.value, mean.unit, mean.from_pixels}, place);
  };
  return {.scope = read_scope(fields),
          .draw = [at, limit](Key key, int /*position*/) { return at(key.normal(0, limit)); },
          .extremes = {at(-limit), at(0), at(no_round_share), at(limit)}};
}

std::vector<Node> read_values(Fields& fields) {
  auto values = fields.get<std::vector<Node>>({"values", "The values to choose from."});
  if (fields.sound() && values.empty())
    fields.mistake("values", "the list is empty", "Give some values");
  return values;
}

Variable read_choice(Fields& fields) {
  const std::vector<Node> values = read_values(fields);
  return one_of(values, read_scope(fields));
}

Variable read_counterbalanced(Fields& fields) {
  const std::vector<Node> values = read_values(fields);
  const int run =
      fields.get<int>({"every",
                       "Subjects in a row who share a value; set it to cross two such variables.",
                       "1",
                       {1}});
  return {
      .scope = Scope::subject,
      .draw = [values, run](Key /*key*/,
                            int position) { return values[(position - 1) / run % values.size()]; },
      .extremes = values};
}

Variable read_random_signs(Fields& fields) {
  const int count = fields.get<int>({"count", "The length of the list.", required, list_lengths});
  return sampled_once(read_scope(fields),
                      [count, place = fields.place()](Key key, int /*position*/) {
                        std::vector<int> signs(count);
                        for (int i = 0; i < count; ++i) signs[i] = 2 * key.below(2, i) - 1;
                        return number_list(signs, place);
                      });
}

Variable read_random_subset(Fields& fields) {
  const int count =
      fields.get<int>({"count", "How many numbers are chosen.", required, list_lengths});
  const int of = fields.get<int>({"of", "They are chosen from 1 to this.", required, list_lengths});
  if (fields.sound() && count > of) {
    fields.mistake("count", fmt::format("{} cannot be chosen of {}", count, of), "Lower `count`");
  }
  Variable variable =
      sampled_once(read_scope(fields), [=, place = fields.place()](Key key, int /*position*/) {
        std::vector<int> chosen = key.permutation(of);
        chosen.resize(count);
        std::ranges::sort(chosen);
        for (int& number : chosen) ++number;
        return number_list(chosen, place);
      });
  // `check` must meet the highest number, which a sample may lack.
  variable.extremes.front().items.back().text = std::to_string(of);
  return variable;
}

}  // namespace

const std::vector<Kind<Variable>>& variable_kinds() {
  static const std::vector<Kind<Variable>> kinds{
      {"uniform", "Any value in a range, as for a jittered phase, position or delay.",
       read_uniform},
      {"normal", "A truncated Gaussian value.", read_normal},
      {"integer", "A whole number in a range, as for a numbered picture.", read_integer},
      {"choice", "One of a list, at random.", read_choice},
      {"counterbalanced", "One of a list, taken in turn by successive subjects.",
       read_counterbalanced},
      {"random_signs", "A list of 1 and -1.", read_random_signs},
      {"random_subset", "A list of different whole numbers.", read_random_subset},
  };
  return kinds;
}

std::vector<Variable> read_variables(const Node& map, const Scale& scale, Mistakes& mistakes) {
  std::vector<Variable> variables;
  for (const Node& item : map.items) {
    check_variable_name(item, mistakes);
    std::optional<Variable> variable;
    if (item.is_map()) variable = read_kind(item, variable_kinds(), "variable", scale, mistakes);
    if (!variable) {
      Node fixed = item;
      fixed.reported = item.is_map();
      variable =
          sampled_once(Scope::study, [fixed](Key /*key*/, int /*position*/) { return fixed; });
    }
    variable->name = item.key;
    variables.push_back(*variable);
  }
  return variables;
}

void check_variable_name(const Node& item, Mistakes& mistakes) {
  const std::string& name = item.key;
  if (!is_variable_name(name)) {
    mistakes.add(item.place, quote(name) + " cannot be a variable's name",
                 "Use letters, digits and underscores, and start with a letter");
  } else if (name == "stimulus" || name == "choice" || is_trial_column(name)) {
    mistakes.add(item.place, quote(name) + " is a name that dipper uses itself",
                 fmt::format("Rename it, for instance to my_{}", name));
  }
}

}  // namespace dipper
