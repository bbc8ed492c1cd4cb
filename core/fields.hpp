#pragma once

// A kind declares each field once, in the call that reads it:
//
//     size_ = fields.get<Degrees>({"size", "The side.", required, positive});
//
// Reading an empty map with the same code lists the declarations (see describe() in kinds.hpp), and
// the JSON Schema and the reference page are made from that list. So a reader reads every field
// whatever the others hold, and bears any value in range: after a mistake it is given a stand-in.

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/diagnostics.hpp"
#include "core/tree.hpp"
#include "core/units.hpp"

namespace dipper {

/// The allowed values of a number, in the unit that it is held in.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool above_low = false;  ///< `low` itself is not allowed
};
inline constexpr Range positive{.low = 0, .above_low = true};
inline constexpr Range not_negative{.low = 0};

/// Stands in place of a default: get() then needs the field, and maybe() lets it be absent.
inline constexpr std::string_view required;

struct Field {
  std::string_view name;
  std::string_view help;
  std::string_view otherwise = required;  ///< the default, as a user would write it
  Range range;
};

/// A field as the schema and the reference page see it.
struct Declaration {
  enum class Type { quantity, measure, integer, flag, text, choice, structure };

  Field field;
  Type type = Type::structure;
  Unit unit = Unit::none;
  bool list = false;
  bool needed = false;
  std::vector<std::string> choices;
};

/// "above 0 deg", "from 1 to 20", or empty.
std::string range_text(const Range& range, Unit unit);

/// Reads typed values from a map, and reports what is missing, malformed or unknown.
///
/// T is a Quantity, Measure, double, int, bool, std::string or Node, or a std::vector of one of
/// them. A single value stands for a list of one.
class Fields {
 public:
  /// `owner` names the map in messages, as in "the grating".
  Fields(Node map, std::string owner, const Scale& scale, Mistakes& mistakes);

  template <class T>
  T get(const Field& field) {
    return read<T>(field, field.otherwise.empty()).value_or(stand_in<T>(field));
  }

  /// A field that may be absent, and has no default.
  template <class T>
  std::optional<T> maybe(const Field& field) {
    return read<T>(field, false);
  }

  /// The position in `choices` of the word given.
  int choice(const Field& field, std::vector<std::string> choices);

  /// Reads a value that stands deeper in the tree, as if it were this field.
  template <class T>
  T convert(const Node& node, const Field& field) {
    return value_of<T>(node, field).value_or(stand_in<T>(field));
  }

  /// Calls `read` with the fields of a map inside this one, and finishes them.
  template <class Read>
  void within(const Node& map, std::string owner, const Read& read) const {
    Fields fields = inner(map, std::move(owner));
    read(fields);
    fields.finish();
  }

  /// Reports a mistake at the named field, or at the map if the field is absent.
  void mistake(std::string_view name, std::string cause, std::string remedy);

  /// Reports each field that was given and never asked for. Call it last.
  void finish();

  /// Whether everything read so far, here and in inner maps, was free of mistakes.
  [[nodiscard]] bool sound() const { return mistakes_->met() == met_at_start_; }
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const Place& place(std::string_view name = "") const;
  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] Mistakes& mistakes() const { return *mistakes_; }
  [[nodiscard]] const std::vector<Declaration>& declarations() const { return declarations_; }

 private:
  template <class T>
  static constexpr bool is_list = requires(T list) {
    list.push_back(list.front());
    requires !std::is_same_v<T, std::string>;
  };

  template <class T>
  static Declaration declaration_of() {
    using Type = Declaration::Type;
    if constexpr (is_list<T>) {
      Declaration item = declaration_of<typename T::value_type>();
      item.list = true;
      return item;
    } else if constexpr (std::is_same_v<T, Node>) {
      return {.type = Type::structure};
    } else if constexpr (std::is_same_v<T, std::string>) {
      return {.type = Type::text};
    } else if constexpr (std::is_same_v<T, bool>) {
      return {.type = Type::flag};
    } else if constexpr (std::is_same_v<T, int>) {
      return {.type = Type::integer};
    } else if constexpr (std::is_same_v<T, Measure>) {
      return {.type = Type::measure};
    } else if constexpr (std::is_same_v<T, double>) {
      return {.type = Type::quantity};
    } else {
      return {.type = Type::quantity, .unit = T::unit};
    }
  }

  template <class T>
  static T stand_in(const Field& field) {
    if constexpr (std::is_same_v<T, int>) {
      return static_cast<int>(number_in(field.range));
    } else if constexpr (std::is_same_v<T, double> || requires(T quantity) { quantity.value; }) {
      return T{number_in(field.range)};
    } else {
      return T{};
    }
  }

  template <class T>
  std::optional<T> read(const Field& field, bool needed) {
    const std::optional<Node> node = declare(declaration_of<T>(), field, needed);
    return node ? value_of<T>(*node, field) : std::nullopt;
  }

  template <class T>
  std::optional<T> value_of(const Node& node, const Field& field) {
    if constexpr (is_list<T>) {
      T values;
      for (const Node& item : node.as_list()) {
        values.push_back(convert<typename T::value_type>(item, field));
      }
      return values;
    } else if constexpr (std::is_same_v<T, Node>) {
      return node;
    } else if constexpr (std::is_same_v<T, std::string>) {
      return text_of(node, field);
    } else if constexpr (std::is_same_v<T, bool>) {
      return flag_of(node, field);
    } else if constexpr (std::is_same_v<T, int>) {
      return integer_of(node, field);
    } else if constexpr (std::is_same_v<T, Measure>) {
      return measure_of(node, field, std::nullopt);
    } else {
      const auto measure = measure_of(node, field, declaration_of<T>().unit);
      return measure ? std::optional(T{measure->value}) : std::nullopt;
    }
  }

  [[nodiscard]] Fields inner(const Node& map, std::string owner) const;
  static double number_in(const Range& range);
  std::optional<Node> declare(Declaration declaration, const Field& field, bool needed);
  std::optional<std::string> text_of(const Node& node, const Field& field);
  std::optional<bool> flag_of(const Node& node, const Field& field);
  std::optional<int> integer_of(const Node& node, const Field& field);
  std::optional<Measure> measure_of(const Node& node, const Field& field, std::optional<Unit> unit);
  std::nullopt_t refuse(const Node& node, const Field& field, std::string_view fault,
                        std::string remedy);

  Node map_;
  std::string owner_;
  Scale scale_;
  Mistakes* mistakes_;
  int met_at_start_;
  std::vector<Declaration> declarations_;
};

}  // namespace dipper
