#include <fmt/core.h>

#include "app/catalogue.hpp"
#include "app/console.hpp"
#include "app/json.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"
#include "protocols/library.hpp"

namespace dipper {
namespace {

/// The shipped protocols, as if they were one more family.
Family shipped_family() {
  Family family{"protocol", "Protocols"};
  for (const auto& [name, text] : shipped_protocols()) {
    const Node tree = parse_yaml(text, Place(name));
    const Node* description = tree.find("description");
    family.kinds.push_back({name, description != nullptr ? description->text : ""});
  }
  return family;
}

void list_kinds(const Arguments& arguments) {
  std::vector<Family> all = families();
  all.insert(all.begin(), shipped_family());
  Json json;
  std::string text;
  for (const Family& family : all) {
    text += family.title + "\n";
    for (const Description& kind : family.kinds) {
      json[lower(family.title)][kind.name] = kind.help;
      text += fmt::format("  {:<22} {}\n", kind.name, kind.help);
    }
    text += "\n";
  }
  text += "'dipper new NAME FILE' copies a protocol. 'dipper reference' gives every field.\n";
  print(arguments.has("--json") ? printed(json) : text);
}

}  // namespace

Command list_command() {
  return {"list",
          "Name the shipped protocols, and the kinds that protocols are made of.",
          {json_option()},
          list_kinds};
}

}  // namespace dipper
