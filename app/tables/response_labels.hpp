#pragma once

// Responses in anyone's table: 0 and 1, 1 and 2, yes and no, or the names of two choices.

#include <string>
#include <vector>

#include "app/command.hpp"
#include "core/table.hpp"

namespace dipper {

Option positive_option();

struct TwoWayColumns {
  /// For each column, whether each row of the table holds the positive response.
  std::vector<std::vector<bool>> positive;
  std::string positive_label;  ///< of the first column, as it is written there
  bool is_yes_no = false;      ///< that label is a word such as yes
};

/// Reads columns that each name one of two responses on `rows`, and matches their labels. Throws
/// BadInput for a third label that --positive does not settle, or labels that cannot be matched.
TwoWayColumns read_two_way(const Table& table, const std::vector<int>& rows,
                           const std::vector<int>& columns, const Arguments& arguments);

}  // namespace dipper
