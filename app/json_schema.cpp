// JSON Schema, draft 7, which editors' YAML modes read. It knows each field's name and form.
// `extends` and `like` let any map be partial, so required fields are left to `dipper check`.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/catalogue.hpp"
#include "app/json.hpp"
#include "core/text.hpp"
#include "protocols/protocol.hpp"

namespace dipper {
namespace {

using Schema = Json;
/// The schemas of the fields that hold more than one value, by their names.
using Structures = std::map<std::string, Schema, std::less<>>;

Schema schema_named(const std::string& name) {
  return {{"$ref", "#/definitions/" + name}};
}

Schema any_schema_of(const std::vector<Schema>& forms) {
  return {{"anyOf", forms}};
}

Schema one_or_list(const Schema& item) {
  return any_schema_of({item, {{"type", "array"}, {"items", item}}});
}

Schema named_schemas(const Schema& item) {
  return {{"type", "object"}, {"additionalProperties", item}};
}

/// Any field may hold a variable, or nothing.
Schema or_variable(const Schema& schema) {
  return any_schema_of({schema, schema_named("placeholder")});
}

Schema number_schema(const char* type, const Range& range) {
  Schema schema{{"type", type}};
  if (std::isfinite(range.low))
    schema[range.above_low ? "exclusiveMinimum" : "minimum"] = range.low;
  if (std::isfinite(range.high)) schema["maximum"] = range.high;
  return schema;
}

Schema quantity_schema(const Declaration& declared) {
  const Schema written{{"type", "string"},
                       {"pattern", fmt::format(R"(^[-+]?[0-9.]+([eE][-+]?[0-9]+)?\s*({}){}$)",
                                               join(unit_spellings(declared.unit), "|"),
                                               symbol(declared.unit).empty() ? "?" : "")}};
  return any_schema_of({written, symbol(declared.unit).empty()
                                     ? number_schema("number", declared.field.range)
                                     : Schema{{"const", 0}}});
}

Schema single_value_schema(const Declaration& declared) {
  using Type = Declaration::Type;
  if (declared.type == Type::quantity) return quantity_schema(declared);
  if (declared.type == Type::integer) return number_schema("integer", declared.field.range);
  if (declared.type == Type::flag) return {{"enum", {true, false, "yes", "no"}}};
  if (declared.type != Type::choice) return {{"type", {"string", "number", "boolean"}}};
  Schema words = declared.choices;
  for (const std::string& word : declared.choices) {
    if (const auto number = parse_number(word)) words.push_back(std::lround(*number));
  }
  return {{"enum", words}};
}

Schema field_schema(const Declaration& declared, const Structures& structures) {
  const Field& field = declared.field;
  Schema schema = Schema::object();
  if (declared.type != Declaration::Type::structure) {
    schema = or_variable(single_value_schema(declared));
    if (declared.list) schema = one_or_list(schema);
  } else if (const auto known = structures.find(field.name); known != structures.end()) {
    schema = or_variable(known->second);
  }
  schema["description"] = field.help;
  if (!field.otherwise.empty()) schema["default"] = field.otherwise;
  return schema;
}

Schema map_schema(const std::vector<Declaration>& fields, const Structures& structures) {
  Schema properties = Schema::object();
  for (const Declaration& declared : fields)
    properties[std::string(declared.field.name)] = field_schema(declared, structures);
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

/// A map with `kind` takes that kind's fields. One without changes another, so it takes any kind's.
Schema family_schema(const Family& family, const Structures& structures) {
  std::vector<Schema> names;
  Schema known = Schema::object();
  Schema cases = Schema::array();
  for (const Description& kind : family.kinds) {
    names.push_back({{"const", kind.name}, {"description", kind.help}});
    std::vector<Declaration> fields = kind.fields;
    fields.insert(fields.end(), family.shared.begin(), family.shared.end());
    Schema own = map_schema(fields, structures);
    own["properties"]["kind"] = true;
    if (family.noun == "stimulus") own["properties"]["like"] = schema_named("show");
    for (const auto& field : own["properties"].items()) known[field.key()] = true;
    const Schema chosen{{"properties", {{"kind", {{"const", kind.name}}}}},
                        {"required", Schema::array({"kind"})}};
    cases.push_back({{"if", chosen}, {"then", own}});
  }
  known["kind"] = or_variable(any_schema_of(names));
  return any_schema_of({any_schema_of(names),
                        {{"type", "object"},
                         {"properties", known},
                         {"additionalProperties", false},
                         {"allOf", cases}}});
}

/// The first description is the file's top level, and the others are the sections of their names.
Schema file_schema(const std::vector<Description>& sections, Structures structures) {
  for (const Description& section : sections)
    structures.try_emplace(section.name, schema_named(section.name));
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "A dipper " + sections.front().name}};
  schema.update(map_schema(sections.front().fields, structures));
  Schema& definitions = schema["definitions"];
  definitions["placeholder"] = {{"type", {"string", "null"}}, {"pattern", R"(\$[A-Za-z_])"}};
  for (std::size_t i = 1; i < sections.size(); ++i)
    definitions[sections[i].name] = map_schema(sections[i].fields, structures);
  return schema;
}

}  // namespace

std::string protocol_schema() {
  const Schema show = schema_named("show");
  const Structures in_kinds{{"window", schema_named("window")},
                            {"envelope", schema_named("window_in_time")},
                            {"show", show},
                            {"target", show},
                            {"foil", show}};
  const Schema plain{{"not", {{"type", "object"}}}};
  const Schema list{{"type", "array"}};
  Schema schema =
      file_schema(describe_protocol(),
                  {{"variables", named_schemas(any_schema_of({plain, schema_named("variable")}))},
                   {"conditions", any_schema_of({schema_named("conditions"), list})},
                   {"bases", named_schemas(or_variable(schema_named("basis")))},
                   {"stimuli", named_schemas(show)},
                   {"always", show},
                   {"show", show},
                   {"task", schema_named("task")},
                   {"timeline", one_or_list(schema_named("step"))},
                   {"procedure", schema_named("procedure")},
                   {"phases", one_or_list(schema_named("phase"))},
                   {"analyses", one_or_list(schema_named("analysis"))}});
  Schema& definitions = schema["definitions"];
  definitions["show"] = any_schema_of({{{"type", {"string", "number", "null"}}},
                                       schema_named("stimulus"),
                                       {{"type", "array"}, {"items", show}}});
  for (Family& family : families()) {
    if (family.noun == "observer") continue;
    definitions[family.noun] = family_schema(family, in_kinds);
    if (family.noun != "window") continue;
    for (Description& kind : family.kinds) {
      for (Declaration& size : kind.fields) size.unit = Unit::seconds;
    }
    definitions["window_in_time"] = family_schema(family, in_kinds);
  }
  return printed(schema, 1);
}

std::string station_schema() {
  return printed(file_schema(describe_station(), {}), 1);
}

}  // namespace dipper
