#pragma once

#include <set>
#include <string>

#include "core/tree.hpp"

namespace dipper {

/// Replaces each `$name` by its value in `variables`. A name that is a whole value may stand for a
/// list or a map; inside other text, as in `-$offset` or `faces/$who.png`, it must be text.
/// `$$` is a dollar sign. An unknown name is reported, and its node is marked as reported.
Node substitute(Node node, const Node& variables, Mistakes& mistakes);

/// Every name that `node` uses, at any depth.
std::set<std::string> names_used(const Node& node);

/// Whether a name is used in any of these fields anywhere in `tree`, as in `file: faces/$name.png`,
/// by itself or through another name's value.
bool feeds_field(const std::string& name, const std::set<std::string>& fields, const Node& tree);

/// Letters, digits and underscores, not starting with a digit.
bool is_variable_name(std::string_view name);

}  // namespace dipper
