#include "tests/support/json.hpp"

#include <nlohmann/json.hpp>

namespace dipper {
namespace {

/// Tests ask many things of one text, so the last is kept.
const nlohmann::json& json_at(const std::string& json, const std::string& pointer) {
  static std::string text;
  static nlohmann::json parsed;
  if (json != text) {
    parsed = nlohmann::json::parse(json);
    text = json;
  }
  return parsed.at(nlohmann::json::json_pointer(pointer));
}

void flatten(const nlohmann::json& value, std::vector<double>& numbers) {
  if (!value.is_array()) return numbers.push_back(value.is_null() ? NAN : value.get<double>());
  for (const nlohmann::json& item : value) flatten(item, numbers);
}

}  // namespace

std::vector<double> json_numbers(const std::string& json, const std::string& pointer) {
  std::vector<double> numbers;
  flatten(json_at(json, pointer), numbers);
  return numbers;
}

double json_number(const std::string& json, const std::string& pointer) {
  return json_numbers(json, pointer).at(0);
}

std::string json_text(const std::string& json, const std::string& pointer) {
  const nlohmann::json& value = json_at(json, pointer);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

int json_size(const std::string& json, const std::string& pointer) {
  return static_cast<int>(json_at(json, pointer).size());
}

}  // namespace dipper
