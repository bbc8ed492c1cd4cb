#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostics.hpp"

namespace dipper {

/// A YAML value, as text with its position. Text gets a meaning only from the field that reads it.
struct Node {
  enum class Form { nothing, text, list, map };

  Form form = Form::nothing;
  std::string text;
  std::vector<Node> items;  ///< of a list or a map, in the order written
  std::string key;          ///< when this node is an item of a map
  Place place;
  bool reported = false;     ///< its fault is known, so readers need not complain of it again
  bool from_pixels = false;  ///< its text gives degrees that were worked out from px

  static Node of_text(std::string text, Place place = {});
  static Node of_list(std::vector<Node> items, Place place = {});
  static Node of_map(Place place = {});

  [[nodiscard]] bool is_nothing() const { return form == Form::nothing; }
  [[nodiscard]] bool is_text() const { return form == Form::text; }
  [[nodiscard]] bool is_list() const { return form == Form::list; }
  [[nodiscard]] bool is_map() const { return form == Form::map; }

  /// The item of a map that has this key, or null.
  [[nodiscard]] const Node* find(std::string_view name) const;
  Node* find(std::string_view name);
  /// Adds an item to a map, or replaces it.
  void set(std::string name, Node value);
  void erase(std::string_view name);
  [[nodiscard]] std::vector<std::string> keys() const;

  /// A list's items; anything else stands for a list of one, and nothing for an empty list.
  [[nodiscard]] std::vector<Node> as_list() const;
};

/// Maps merge key by key, and a key with no value is removed. Anything else is replaced, as is a
/// map that is given another `kind`.
Node merge(Node base, const Node& changes);

/// The node on one line, as JSON in which every scalar is a string. That is YAML too.
std::string to_json(const Node& node);

/// The node for a person to read: like YAML on one line, without quotes.
std::string to_label(const Node& node);

}  // namespace dipper
