#include "core/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace dipper {
namespace {

bool holds(const Range& range, double value) {
  return (range.above_low ? value > range.low : value >= range.low) && value <= range.high;
}

std::string how_to_write(const Node& node, std::optional<Unit> unit) {
  if (node.text.find(',') != std::string::npos) return "Write decimals with a point, as in 0.5";
  const std::size_t sign = node.text.find_last_of("*/+");
  if (sign != std::string::npos && sign > 0 && parse_number(node.text.substr(sign + 1)))
    return "There is no arithmetic: write the result, or give it a name of its own";
  return fmt::format("Write it like {}", unit ? unit_help(*unit).example : "5%, 2 deg or 1.5");
}

}  // namespace

std::string range_text(const Range& range, Unit unit) {
  const std::string low = Measure{range.low, unit}.label();
  const std::string high = Measure{range.high, unit}.label();
  if (std::isinf(range.low)) return std::isinf(range.high) ? "" : "at most " + high;
  if (std::isinf(range.high)) return (range.above_low ? "above " : "at least ") + low;
  return range.above_low ? fmt::format("above {} and at most {}", low, high)
                         : fmt::format("from {} to {}", low, high);
}

Fields::Fields(Node map, std::string owner, const Scale& scale, Mistakes& mistakes)
    : map_(std::move(map)),
      owner_(std::move(owner)),
      scale_(scale),
      mistakes_(&mistakes),
      met_at_start_(mistakes.met()) {
  if (map_.is_text() || map_.is_list()) {
    mistakes.add(map_.place, fmt::format("{} needs fields, not {}", owner_, quote(to_label(map_))),
                 "Write them as 'name: value', with a space after the colon");
  }
}

int Fields::choice(const Field& field, std::vector<std::string> choices) {
  const auto node = declare({.type = Declaration::Type::choice, .choices = choices}, field,
                            field.otherwise.empty());
  const auto word = node ? text_of(*node, field) : std::nullopt;
  if (!word) return 0;
  const auto found = std::ranges::find(choices, lower(*word));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  refuse(*node, field, "is not known", suggest(*word, choices));
  return 0;
}

Fields Fields::inner(const Node& map, std::string owner) const {
  Fields fields(map, std::move(owner), scale_, *mistakes_);
  if (map.place.file().empty()) fields.map_.place = map_.place;
  return fields;
}

void Fields::mistake(std::string_view name, std::string cause, std::string remedy) {
  mistakes_->add(place(name), std::move(cause), std::move(remedy));
}

void Fields::finish() {
  if (map_.is_text() || map_.is_list()) return;
  std::vector<std::string> known;
  for (const Declaration& declared : declarations_) known.emplace_back(declared.field.name);
  std::vector<std::string> remedies;
  for (const Node& item : map_.items) {
    if (std::ranges::find(known, item.key) != known.end()) continue;
    std::string remedy = known.empty() ? "Remove it" : suggest(item.key, known);
    if (item.key.find(':') != std::string::npos) {
      remedy = "Put a space after the colon";
    } else if (item.is_nothing() && item.key.find_first_of("0123456789") == 0) {
      remedy = "A comma ends a value here, so write decimals with a point";
    }
    remedies.push_back(remedy);
    mistakes_->add(item.place, fmt::format("{} has no field {}", owner_, quote(item.key)), remedy);
  }
  for (const Declaration& declared : declarations_) {
    const Field& field = declared.field;
    const bool misspelt = std::ranges::any_of(remedies, [&](const std::string& remedy) {
      return remedy.ends_with(quote(field.name) + "?");
    });
    if (!declared.needed || has(field.name) || misspelt) continue;
    std::string_view help = field.help;
    if (help.ends_with('.')) help.remove_suffix(1);
    mistake(field.name, fmt::format("{} needs {}", owner_, quote(field.name)),
            fmt::format("Add it: {}{}", lower(help.substr(0, 1)), help.substr(1)));
  }
}

bool Fields::has(std::string_view name) const {
  const Node* node = map_.find(name);
  return node != nullptr && !node->is_nothing();
}

const Place& Fields::place(std::string_view name) const {
  const Node* node = map_.find(name);
  return node != nullptr ? node->place : map_.place;
}

double Fields::number_in(const Range& range) {
  return std::clamp(1.0, range.low, range.high);
}

std::optional<Node> Fields::declare(Declaration declaration, const Field& field, bool needed) {
  declaration.field = field;
  declaration.needed = needed;
  declarations_.push_back(std::move(declaration));
  if (has(field.name)) return *map_.find(field.name);
  if (needed) mistakes_->defer();  // finish() reports it, unless it turns out to be misspelt
  if (field.otherwise.empty()) return std::nullopt;
  return Node::of_text(std::string(field.otherwise), map_.place);
}

std::optional<std::string> Fields::text_of(const Node& node, const Field& field) {
  if (node.is_text() && !node.reported) return node.text;
  return refuse(node, field, "is not plain text",
                "Give one value; put it in quotes if it holds ': '");
}

std::optional<bool> Fields::flag_of(const Node& node, const Field& field) {
  const std::string word = lower(node.text);
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  return refuse(node, field, "is neither true nor false", "Write true or false");
}

std::optional<int> Fields::integer_of(const Node& node, const Field& field) {
  const auto number = parse_number(node.text);
  if (!number || *number != std::floor(*number)) {
    return refuse(node, field, "is not a whole number", "Write it like 12, with no unit");
  }
  Field bounded = field;
  bounded.range.low = std::max<double>(field.range.low, -std::numeric_limits<int>::max());
  bounded.range.high = std::min<double>(field.range.high, std::numeric_limits<int>::max());
  if (!measure_of(node, bounded, Unit::none)) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<Measure> Fields::measure_of(const Node& node, const Field& field,
                                          std::optional<Unit> unit) {
  std::optional<Measure> measure = parse_measure(node.text, scale_);
  const bool bare = measure && measure->unit == Unit::none;
  // Zero is the same in every unit, and a plain number is a fraction.
  if (bare && unit && (measure->value == 0 || unit == Unit::fraction)) measure->unit = *unit;
  if (measure && measure->unit == Unit::decibels && unit == Unit::fraction)
    measure = {linear_value(*measure), Unit::fraction};
  if (measure && node.from_pixels) measure->from_pixels = true;
  if (measure && measure->unit == Unit::degrees && unit == Unit::rotation) {
    if (measure->from_pixels) {
      return refuse(node, field,
                    fmt::format("{} in pixels, which measure a size and not a rotation",
                                node.from_pixels ? "comes from values" : "is"),
                    "Write it in degrees, like 45 deg");
    }
    measure->unit = Unit::rotation;
  }
  if (!measure || measure->unit != unit.value_or(measure->unit)) {
    const std::string_view noun = unit ? unit_help(*unit).noun : "quantity";
    return refuse(
        node, field,
        bare ? "has no unit" : fmt::format("is not a{} {}", noun[0] == 'a' ? "n" : "", noun),
        how_to_write(node, unit));
  }
  if (!holds(field.range, measure->value)) {
    const bool percent = bare && unit == Unit::fraction && holds(field.range, measure->value / 100);
    return refuse(node, field, "is out of range",
                  percent ? fmt::format("Did you mean {}%?", trim(node.text))
                          : "It must be " + range_text(field.range, measure->unit));
  }
  return measure;
}

std::nullopt_t Fields::refuse(const Node& node, const Field& field, std::string_view fault,
                              std::string remedy) {
  if (node.reported) {
    mistakes_->defer();
  } else {
    mistakes_->add(node.place, fmt::format("{}: {} {}", field.name, quote(to_label(node)), fault),
                   std::move(remedy));
  }
  return std::nullopt;
}

}  // namespace dipper
