#include "app/tables/fit_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "app/console.hpp"
#include "app/tables/answer_column.hpp"
#include "app/tables/cells.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// All rows; or of an export, those that the study's own analyses would use.
std::vector<int> rows_that_count(const Table& table) {
  std::vector<int> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  if (!is_export(table)) return rows;
  const int role = table.column("role", "");
  const int fate = table.column("fate", "");
  const AnswerColumn excluded(table, "excluded", "");
  const auto left_out = std::erase_if(rows, [&](int row) {
    return table.text(row, role) != to_text(TrialRole::main) ||
           table.text(row, fate) != to_text(Fate::kept) || excluded.holds(row);
  });
  if (left_out > 0) {
    say(fmt::format("Left out {} of practice, catch, mistimed or excluded trials.",
                    count_of(static_cast<long>(left_out), "row")));
  }
  return rows;
}

}  // namespace

std::vector<Option> fit_options() {
  return {{"FILE", "", "A table, such as a CSV file.", true},
          {"--by", "COL,...", "Fit each value of these columns on its own."},
          json_option(),
          page_option()};
}

Table read_fit_table(const Arguments& arguments, std::vector<std::string> wanted) {
  for (std::string& name : arguments.list("--by")) wanted.push_back(std::move(name));
  const std::string path = arguments.text("FILE");
  return {read_file(path), Place(path), wanted};
}

std::vector<int> rows_with(const Table& table, const std::vector<int>& columns) {
  std::vector<int> rows;
  std::vector<int> incomplete;
  for (const int row : rows_that_count(table)) {
    const bool complete =
        std::ranges::none_of(columns, [&](int column) { return table.missing(row, column); });
    (complete ? rows : incomplete).push_back(row);
  }
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const int column : columns) names.push_back(table.names()[column]);
  const std::string needed = shortened(join(names, ", "), 80);
  if (rows.empty()) {
    throw BadInput(table.header_place(),
                   "no row below this header has a value in each of " + needed,
                   "Check the file, or name other columns");
  }
  if (!incomplete.empty()) {
    const Place first = table.place(incomplete.front());
    say(fmt::format("{}:{}: left out {} without a value in each of {}, starting here.",
                    first.file(), first.line(), count_of(std::ssize(incomplete), "row"), needed));
  }
  return rows;
}

std::vector<RowGroup> group_rows(const Table& table, const std::vector<int>& rows,
                                 const std::vector<std::string>& by) {
  std::vector<int> columns;
  const auto is_new = [&](int column) { return std::ranges::count(columns, column) == 0; };
  for (const std::string& name : by) {
    if (const int column = table.column(name, "--by"); is_new(column)) columns.push_back(column);
  }
  if (!is_export(table)) return rows_alike_in(table, rows, columns);
  for (const char* name : {"subject", "design", "data"}) {
    const int column = table.column(name, "");
    if (is_new(column) && !is_fixed_in(table, rows, column))
      columns.insert(columns.begin(), column);
  }
  return rows_alike_in(table, rows, columns);
}

std::vector<Result> fit_each(const std::vector<RowGroup>& groups, const FitRows& fit) {
  std::vector<std::vector<Result>> fitted(groups.size());
  Progress progress("Fitting groups", std::ssize(groups));
  parallel_for(static_cast<int>(groups.size()), [&](int i) {
    fitted[i] = fit(groups[i].rows);
    progress.advance();
  });
  std::vector<Result> results;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (Result& result : fitted[i]) {
      result.group.insert(result.group.begin(), groups[i].key.begin(), groups[i].key.end());
      result.name_group();
      results.push_back(std::move(result));
    }
  }
  // Views put the results of one analysis in one table.
  std::map<std::string, std::size_t> order;
  for (const Result& result : results) order.try_emplace(result.analysis, order.size());
  std::ranges::stable_sort(results, {},
                           [&](const Result& result) { return order[result.analysis]; });
  return results;
}

}  // namespace dipper
