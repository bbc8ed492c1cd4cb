#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace dipper {

using Json = nlohmann::ordered_json;

/// With a line break at its end. It is one line unless `indent` is given.
inline std::string printed(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace dipper
