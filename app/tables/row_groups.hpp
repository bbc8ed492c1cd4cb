#pragma once

#include <vector>

#include "analysis/result.hpp"
#include "core/table.hpp"

namespace dipper {

/// Whether it has the columns by which an export says whose trials these are, and which count.
bool is_export(const Table& table);

/// The values that some rows hold in one column. Numbers are compared as numbers. Labels that
/// differ only in letter case or spacing are one value, under their commonest spelling, but not in
/// an export, where no hand has typed them.
struct ColumnValues {
  std::vector<GroupValue> values;  ///< in order
  std::vector<int> ranks;          ///< for each row of the table, its position among them
  std::vector<int> respelt;        ///< the first row with each spelling that gave way to another
};
ColumnValues values_in(const Table& table, const std::vector<int>& rows, int column);

struct RowGroup {
  GroupKey key;
  std::vector<int> rows;
};

/// The rows that agree in all of `columns`, in the order of their values. It says which labels it
/// has taken for others.
std::vector<RowGroup> rows_alike_in(const Table& table, const std::vector<int>& rows,
                                    const std::vector<int>& columns);

}  // namespace dipper
