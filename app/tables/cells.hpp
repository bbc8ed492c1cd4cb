#pragma once

// The cells of anyone's table, as labels and as numbers. A cell that is not the number
// asked for throws BadInput.

#include <string>
#include <string_view>
#include <vector>

#include "core/table.hpp"
#include "core/units.hpp"

namespace dipper {

/// What is left of a label without the ways of typing it: lower case, with single spaces.
std::string folded(std::string_view text);
/// The same, and 1.0 is the label 1.
std::string plain_label(std::string_view text);

/// "'x' in column 'level' is not ...", at the cell's line.
[[noreturn]] void refuse_cell(const Table& table, int row, int column, std::string_view fault,
                              std::string remedy);

/// Whether all of `rows` have the same text.
bool is_fixed_in(const Table& table, const std::vector<int>& rows, int column);

/// A number, with its unit if it has one.
Measure measure_in(const Table& table, int row, int column);
/// The written unit of the first of `rows` that is not 0, which needs none.
Unit unit_in(const Table& table, const std::vector<int>& rows, int column);
/// A number that must be in `unit`.
double value_in(const Table& table, int row, int column, Unit unit);
/// A whole number from 0.
double count_in(const Table& table, int row, int column);

}  // namespace dipper
