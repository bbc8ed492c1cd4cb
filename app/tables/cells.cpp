#include "app/tables/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace dipper {

std::string folded(std::string_view text) {
  std::string label = lower(trim(text));
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  label.erase(std::unique(label.begin(), label.end(), both_spaces), label.end());
  return label;
}

std::string plain_label(std::string_view text) {
  const auto number = parse_number(text);
  return number ? fmt::format("{}", *number + 0.0) : folded(text);  // adding 0 makes -0 into 0
}

void refuse_cell(const Table& table, int row, int column, std::string_view fault,
                 std::string remedy) {
  throw BadInput(table.place(row),
                 fmt::format("{} in column {} {}", quote(table.text(row, column)),
                             quote(table.names()[column]), fault),
                 std::move(remedy));
}

bool is_fixed_in(const Table& table, const std::vector<int>& rows, int column) {
  return std::ranges::all_of(
      rows, [&](int row) { return table.text(row, column) == table.text(rows.front(), column); });
}

Measure measure_in(const Table& table, int row, int column) {
  constexpr double largest = 1e100;  // so that squares stay finite
  const std::string cell = table.value(row, column);
  const auto measure = parse_measure(cell, {});
  if (!measure || std::abs(measure->value) > largest)
    refuse_cell(table, row, column, "is not a usable number",
                "Correct the cell, or remove the row");
  // Pixels and frames have no size without a station, so they stay plain numbers.
  return {measure->value, depends_on_station(cell) ? Unit::none : measure->unit};
}

Unit unit_in(const Table& table, const std::vector<int>& rows, int column) {
  for (const int row : rows) {
    if (const Measure measure = measure_in(table, row, column); measure.value != 0)
      return measure.unit == Unit::degrees ? written_unit(table.value(row, column)) : measure.unit;
  }
  return Unit::none;
}

double value_in(const Table& table, int row, int column, Unit unit) {
  const Measure measure = measure_in(table, row, column);
  if (symbol(measure.unit) != symbol(unit) && measure.value != 0)
    refuse_cell(table, row, column, "has another unit than the rows above", "Use one unit");
  return measure.value;
}

double count_in(const Table& table, int row, int column) {
  constexpr double most_trials = 1e8;
  const double count = table.number(row, column);
  if (count < 0 || count > most_trials || count != std::floor(count) ||
      table.text(row, column).ends_with('%')) {
    refuse_cell(table, row, column, "is not a count from 0 to 100 million",
                "Give numbers of trials, not proportions");
  }
  return count;
}

}  // namespace dipper
