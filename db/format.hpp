#pragma once

#include <span>
#include <string_view>

#include "db/sqlite.hpp"

namespace dipper {

/// Step i takes a study file from format i to format i + 1, and the first makes the tables. A new
/// format appends a step, and never changes an earlier one.
std::span<const std::string_view> format_steps();

/// Brings a study file up to the last format, in one transaction. With `create`, an empty database
/// becomes a study. Throws BadInput, having changed nothing, for any other kind of file, and for a
/// study that is newer or damaged.
void open_format(const Database& database, bool create,
                 std::span<const std::string_view> steps = format_steps());

/// Reads every page. Throws BadInput if any is damaged.
void check_integrity(const Database& database);

}  // namespace dipper
