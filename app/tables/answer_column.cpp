#include "app/tables/answer_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/tables/cells.hpp"
#include "core/text.hpp"

namespace dipper {

std::vector<std::string> AnswerColumn::names_in(const std::string& written) {
  const std::size_t equals = written.find('=');
  if (equals == std::string::npos) return {written};
  const std::size_t after = std::min(written.find_first_not_of('=', equals), written.size());
  return {written.substr(0, equals), std::string(trim(written.substr(after)))};
}

AnswerColumn::AnswerColumn(const Table& table, const std::string& written, std::string option)
    : table_(table), option_(std::move(option)) {
  const std::vector<std::string> names =
      table.find(written).empty() ? names_in(written) : std::vector{written};
  column_ = table.column(names.front(), option_);
  if (names.size() == 1) return;
  const std::vector<int> others = table.find(names.back());
  if (!others.empty() && others.front() != column_) {
    other_ = others.front();
  } else {
    value_ = names.back();
  }
  constexpr std::size_t most_suggested = 12;
  std::set<std::string> seen;
  for (int row = 0; row < table.rows(); ++row) {
    if (table.missing(row, column_)) continue;
    if (holds(row)) return;
    if (seen.size() < most_suggested) seen.emplace(table.text(row, column_));
  }
  throw BadInput(table.header_place(),
                 fmt::format("column {} never {} {}", quote(table.names()[column_]),
                             other_ ? "agrees with column" : "holds", quote(names.back())),
                 other_ ? "Compare columns that use the same words"
                        : suggest(names.back(), {seen.begin(), seen.end()}));
}

std::vector<int> AnswerColumn::columns() const {
  return other_ ? std::vector{column_, *other_} : std::vector{column_};
}

std::string AnswerColumn::counted() const {
  return value_ ? quote(*value_) : "correct";
}

bool AnswerColumn::holds(int row) const {
  const std::string cell = table_.value(row, column_);
  const std::string label = plain_label(cell);
  if (other_ || value_) return label == plain_label(other_ ? table_.value(row, *other_) : *value_);
  if (label == "1" || label == "true" || label == "yes") return true;
  if (label == "0" || label == "false" || label == "no") return false;
  const bool is_a_mark = cell.find_first_not_of("-.?") == std::string::npos;
  refuse_cell(
      table_, row, column_, "is neither 1 nor 0",
      is_a_mark
          ? "Empty the cell if it stands for no answer"
          : fmt::format("Name the value that counts, as in {} {}={}{}", option_,
                        table_.names()[column_], cell,
                        option_ == "--correct" ? ", or the column of trials with --total" : ""));
}

double AnswerColumn::successes(int row, double trials) const {
  if (other_ || value_) return holds(row) ? trials : 0;
  return count_in(table_, row, column_);
}

CountColumns::CountColumns(const Table& table, const Arguments& arguments)
    : table_(table), answers_(table, arguments.text("--correct", "correct"), "--correct") {
  if (arguments.has("--total") || !table.find("total").empty())
    total_ = table.column(arguments.text("--total", "total"), "--total");
}

std::vector<Option> CountColumns::options() {
  return {{"--correct", "COL",
           "The successes: a count, or 1 and 0. COL=VALUE counts the rows that hold that value, "
           "and COL=COL those in which two columns agree. Default: correct."},
          {"--total", "COL",
           "The trials in each row. Default: total; without it, each row is one trial."}};
}

std::vector<std::string> CountColumns::names_in(const Arguments& arguments) {
  std::vector<std::string> names = AnswerColumn::names_in(arguments.text("--correct", "correct"));
  names.push_back(arguments.text("--total", "total"));
  return names;
}

std::vector<int> CountColumns::columns_after(int level) const {
  std::vector<int> columns = answers_.columns();
  columns.insert(columns.begin(), level);
  if (total_) columns.push_back(*total_);
  return columns;
}

RowCount CountColumns::count(int row) const {
  if (!total_) return {answers_.holds(row) ? 1.0 : 0, 1};
  const double trials = count_in(table_, row, *total_);
  const double successes = answers_.successes(row, trials);
  if (successes <= trials) return {successes, trials};
  throw BadInput(table_.place(row),
                 fmt::format("this row has {} successes in {} trials", successes, trials),
                 "Correct the row, or name the columns with --correct and --total");
}

}  // namespace dipper
