#pragma once

// The ways in which labs write down answers and counts.

#include <optional>
#include <string>
#include <vector>

#include "app/command.hpp"
#include "core/table.hpp"

namespace dipper {

/// Whether something holds in each row. It is written as COL, for a column of 1 and 0, true and
/// false or yes and no; as COL=VALUE; or as COL=COL, for two columns that agree.
class AnswerColumn {
 public:
  /// Throws BadInput if there is no such column, or no row holds the value.
  AnswerColumn(const Table& table, const std::string& written, std::string option);

  /// The names that it may need, by which a table's header is found.
  static std::vector<std::string> names_in(const std::string& written);

  [[nodiscard]] std::vector<int> columns() const;
  /// "correct", or the value in quotes.
  [[nodiscard]] std::string counted() const;
  [[nodiscard]] bool holds(int row) const;
  /// For a row of several trials: the cell's count, or all or none of them.
  [[nodiscard]] double successes(int row, double trials) const;

 private:
  const Table& table_;
  std::string option_;
  int column_ = 0;
  std::optional<int> other_;
  std::optional<std::string> value_;
};

struct RowCount {
  double successes = 0;
  double trials = 0;
};

/// Counts, or single trials, in the columns that --correct and --total name.
class CountColumns {
 public:
  CountColumns(const Table& table, const Arguments& arguments);

  static std::vector<Option> options();
  /// The names that it may need, by which a table's header is found.
  static std::vector<std::string> names_in(const Arguments& arguments);

  [[nodiscard]] const AnswerColumn& answers() const { return answers_; }
  /// The column of levels, and then its own.
  [[nodiscard]] std::vector<int> columns_after(int level) const;
  [[nodiscard]] RowCount count(int row) const;

 private:
  const Table& table_;
  AnswerColumn answers_;
  std::optional<int> total_;
};

}  // namespace dipper
