#pragma once

// What the `fit` commands share: a table from anyone, split into groups.

#include <functional>
#include <string>
#include <vector>

#include "analysis/result.hpp"
#include "app/command.hpp"
#include "app/tables/row_groups.hpp"

namespace dipper {

/// FILE, --by, --json and -o.
std::vector<Option> fit_options();

/// Reads FILE. `wanted` are the columns that the fit needs, by which the header is found.
Table read_fit_table(const Arguments& arguments, std::vector<std::string> wanted);

/// The rows that are trials: those with a value in every one of `columns`. It says how many rows it
/// left out, and throws BadInput if none is left. Of a dipper export, it takes only the trials that
/// the study's own analyses would.
std::vector<int> rows_with(const Table& table, const std::vector<int>& columns);

/// Splits `rows` by the columns that --by names. What a dipper export keeps apart (`data`, `design`
/// and `subject`) is never pooled.
std::vector<RowGroup> group_rows(const Table& table, const std::vector<int>& rows,
                                 const std::vector<std::string>& by);

/// Of items that stand one for each row of a table, those of some rows.
template <class Item>
std::vector<Item> at_rows(const std::vector<Item>& items, const std::vector<int>& rows) {
  std::vector<Item> some;
  some.reserve(rows.size());
  for (const int row : rows) some.push_back(items[row]);
  return some;
}

using FitRows = std::function<std::vector<Result>(const std::vector<int>& rows)>;
/// Fits the groups on all cores, and gives each result its group's key.
std::vector<Result> fit_each(const std::vector<RowGroup>& groups, const FitRows& fit);

}  // namespace dipper
