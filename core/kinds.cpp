#include "core/kinds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace dipper {

Description describe(std::string_view name, std::string_view help,
                     const std::function<void(Fields&)>& read) {
  Mistakes ignored;
  Fields fields(Node::of_map(), "", Scale{}, ignored);
  read(fields);
  return {std::string(name), std::string(help), fields.declarations()};
}

std::string kind_name(const Node& node) {
  const Node* kind = node.find("kind");
  return lower(kind != nullptr ? kind->text : node.text);
}

std::optional<KindChoice> choose_kind(const Node& node, const std::vector<std::string>& names,
                                      std::string_view family, const Scale& scale,
                                      Mistakes& mistakes) {
  const Node* name = node.is_map() ? node.find("kind") : &node;
  if (name == nullptr || !name->is_text()) {
    mistakes.add(node.place, fmt::format("the {} {} has no 'kind'", family, quote(to_label(node))),
                 "Add one of: " + join(names, ", "));
    return std::nullopt;
  }
  if (name->reported) {
    mistakes.defer();
    return std::nullopt;
  }
  const auto found = std::ranges::find(names, kind_name(node));
  if (found == names.end()) {
    mistakes.add(name->place, fmt::format("{} is not a kind of {}", quote(name->text), family),
                 suggest(name->text, names));
    return std::nullopt;
  }
  Node rest = node.is_map() ? node : Node::of_map(node.place);
  rest.erase("kind");
  return KindChoice{
      static_cast<std::size_t>(found - names.begin()),
      Fields(std::move(rest), fmt::format("the {} {}", family, quote(*found)), scale, mistakes)};
}

}  // namespace dipper
