#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/fields.hpp"

namespace dipper {

/// One way to make a Product from fields, chosen by `kind:`. Each family of kinds has one list.
/// The Context types must have a usable default value, so that fields can be listed without a
/// study.
template <class Product, class... Context>
struct Kind {
  std::string_view name;
  std::string_view help;
  Product (*read)(Fields&, const Context&...);
};

/// A kind, or a section of a file, with the fields that it declares.
struct Description {
  std::string name;
  std::string help;
  std::vector<Declaration> fields;
};

/// Lists the fields that `read` declares, by letting it read an empty map.
Description describe(std::string_view name, std::string_view help,
                     const std::function<void(Fields&)>& read);

template <class Product, class... Context>
std::vector<Description> describe(const std::vector<Kind<Product, Context...>>& kinds) {
  std::vector<Description> descriptions;
  descriptions.reserve(kinds.size());
  for (const auto& kind : kinds) {
    descriptions.push_back(
        describe(kind.name, kind.help, [&](Fields& fields) { kind.read(fields, Context{}...); }));
  }
  return descriptions;
}

/// The kind that a node names, in lower case: its text, or that of its field `kind`.
std::string kind_name(const Node& node);

/// A node that names a kind: its position in the list, and its other fields.
struct KindChoice {
  std::size_t index;
  Fields fields;
};

/// `node` is a kind's name, or a map with `kind`. `family` is a noun for messages.
std::optional<KindChoice> choose_kind(const Node& node, const std::vector<std::string>& names,
                                      std::string_view family, const Scale& scale,
                                      Mistakes& mistakes);

template <class Product, class... Context>
std::optional<KindChoice> choose_kind(const Node& node,
                                      const std::vector<Kind<Product, Context...>>& kinds,
                                      std::string_view family, const Scale& scale,
                                      Mistakes& mistakes) {
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const auto& kind : kinds) names.emplace_back(kind.name);
  return choose_kind(node, names, family, scale, mistakes);
}

/// Makes what `node` describes. Empty if there was any mistake in it.
template <class Product, class... Context>
std::optional<Product> read_kind(const Node& node,
                                 const std::vector<Kind<Product, Context...>>& kinds,
                                 std::string_view family, const Scale& scale, Mistakes& mistakes,
                                 const std::type_identity_t<Context>&... context) {
  auto chosen = choose_kind(node, kinds, family, scale, mistakes);
  if (!chosen) return std::nullopt;
  std::optional<Product> product;
  mistakes.collect([&] { product = kinds[chosen->index].read(chosen->fields, context...); });
  chosen->fields.finish();
  if (!chosen->fields.sound()) product.reset();
  return product;
}

}  // namespace dipper
