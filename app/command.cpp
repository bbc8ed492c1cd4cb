#include "app/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/kinds.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

std::string option_name(std::string_view field) {
  std::string name = fmt::format("--{}", field);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string value_name(const Declaration& declared) {
  using Type = Declaration::Type;
  if (declared.type == Type::flag) return "";
  if (declared.type == Type::choice) return join(declared.choices, "|");
  const std::string one = declared.type == Type::integer ? "N"
                          : declared.type == Type::text  ? "TEXT"
                                                         : "VALUE";
  return declared.list ? one + ",..." : one;
}

}  // namespace

std::string Arguments::text(const std::string& name, const std::string& otherwise) const {
  return has(name) ? given_.at(name).back() : otherwise;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? given_.at(name) : std::vector<std::string>{};
}

std::vector<std::string> Arguments::list(const std::string& name,
                                         const std::string& otherwise) const {
  const std::string whole = text(name, otherwise);
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < whole.size();) {
    const std::size_t end = std::min(whole.find(',', start), whole.size());
    const std::string_view part = trim(std::string_view(whole).substr(start, end - start));
    if (!part.empty()) parts.emplace_back(part);
    start = end + 1;
  }
  return parts;
}

void Arguments::give_to(const std::function<void(Fields&)>& reader) const {
  Node map = Node::of_map(Place("dipper"));
  const Description description = describe("", "", reader);
  for (const Declaration& declared : description.fields) {
    const std::string name = option_name(declared.field.name);
    if (!has(name)) continue;
    Node value = Node::of_text(text(name), Place(name));
    if (declared.list) {
      value = Node::of_list({}, Place(name));
      for (const std::string& part : list(name))
        value.items.push_back(Node::of_text(part, Place(name)));
    }
    map.set(std::string(declared.field.name), std::move(value));
  }
  Mistakes mistakes;
  Fields fields(std::move(map), "the command", Scale{}, mistakes);
  reader(fields);
  fields.finish();
  try {
    mistakes.throw_if_any();
  } catch (const BadInput& bad) {
    // The place names the option already, and as it was typed.
    std::vector<Mistake> reworded = bad.mistakes();
    for (Mistake& mistake : reworded) {
      const std::string prefix = field_name(mistake.place.file()) + ": ";
      if (mistake.cause.starts_with(prefix)) mistake.cause.erase(0, prefix.size());
    }
    throw BadInput(reworded);
  }
}

std::string Arguments::field_name(std::string option) {
  option.erase(0, option.find_first_not_of('-'));
  std::ranges::replace(option, '-', '_');
  return option;
}

std::vector<Option> options_of(const std::function<void(Fields&)>& reader) {
  std::vector<Option> options;
  const Description description = describe("", "", reader);
  for (const Declaration& declared : description.fields) {
    const Field& field = declared.field;
    std::string help(field.help);
    if (!field.otherwise.empty() && declared.type != Declaration::Type::flag)
      help += fmt::format(" Default: {}.", field.otherwise);
    options.push_back({.name = option_name(field.name),
                       .value = value_name(declared),
                       .help = help,
                       .needed = declared.needed,
                       .from_field = true});
  }
  return options;
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string spelt(const Option& option) {
  const std::string text = option.value.empty() ? option.name : option.name + " " + option.value;
  return option.repeats && !option.name.starts_with('-') ? text + "..." : text;
}

std::string synopsis(const Command& command) {
  std::string line = "dipper " + command.name;
  for (const Option& option : command.options) {
    if (option.needed) line += " " + spelt(option);
  }
  return line;
}

}  // namespace dipper
