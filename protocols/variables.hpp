#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/kinds.hpp"
#include "core/random.hpp"

namespace dipper {

/// How often a variable is drawn.
enum class Scope { study, subject, session, block, trial };

struct Variable {
  std::string name;
  Scope scope = Scope::study;
  /// `position` is the subject's place in the counterbalancing, from 1.
  std::function<Node(Key key, int position)> draw;
  /// The values that `check` builds: both ends of a range and two between, or every choice.
  std::vector<Node> extremes;
};

const std::vector<Kind<Variable>>& variable_kinds();

/// Reads the `variables` map. A value that has no `kind` is fixed.
std::vector<Variable> read_variables(const Node& map, const Scale& scale, Mistakes& mistakes);

/// Reports a name that cannot follow `$`, or that a column of the trials has already.
void check_variable_name(const Node& item, Mistakes& mistakes);

}  // namespace dipper
