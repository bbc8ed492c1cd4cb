#pragma once

#include <vector>

#include "core/table.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

/// For each row of the table, its condition (from 0), by the columns that are named after the
/// protocol's variables; only `rows` are filled in. A row whose values no condition has becomes a
/// new condition of `protocol`. A plain number takes the unit that the protocol gives its variable.
/// Throws BadInput if a row could be either of two conditions.
std::vector<int> conditions_of_rows(const Table& table, const std::vector<int>& rows,
                                    Protocol& protocol);

}  // namespace dipper
