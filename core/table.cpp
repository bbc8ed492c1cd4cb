#include "core/table.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <tuple>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace dipper {
namespace {

constexpr std::size_t header_search_records = 200;

/// Cells up to the last that holds anything.
std::size_t used_width(const std::vector<std::string>& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool has_comment_mark(const std::vector<std::string>& cells) {
  return !cells.empty() && (cells.front().starts_with('#') || cells.front().starts_with('%'));
}

struct Layout {
  char separator = ',';
  CsvRecord header;
  int matches = -1;  // wanted names in the header
  int fitting = 0;   // rows below it that are as wide as it, less those that are wider

  [[nodiscard]] auto merit() const { return std::tuple(matches, fitting); }
};

/// A header may be written as a comment: "% trial level response".
CsvRecord without_comment_mark(CsvRecord record, char separator) {
  if (!has_comment_mark(record.cells)) return record;
  std::string& first = record.cells.front();
  if (first.size() > 1 || separator == ' ') first = trim(first.substr(1));
  if (first.empty()) record.cells.erase(record.cells.begin());
  return record;
}

Layout best_layout(std::string_view text, char separator, const std::vector<std::string>& wanted) {
  std::vector<CsvRecord> records;
  split_csv(text, separator, [&](const CsvRecord& record) {
    if (used_width(record.cells) > 0) records.push_back(record);
    return records.size() < header_search_records;
  });
  Layout best{.separator = separator};
  for (auto record = records.begin(); record != records.end(); ++record) {
    Layout layout{separator, without_comment_mark(*record, separator)};
    const std::vector<std::string>& names = layout.header.cells;
    layout.matches =
        static_cast<int>(std::ranges::count_if(wanted, [&](const std::string& pattern) {
          return std::ranges::any_of(names,
                                     [&](const auto& name) { return name_matches(name, pattern); });
        }));
    for (auto row = record + 1; row != records.end(); ++row) {
      if (used_width(row->cells) > names.size()) --layout.fitting;
      if (row->cells.size() == names.size() && (names.size() > 1 || layout.matches > 0)) {
        ++layout.fitting;
      }
    }
    // A title or a comment can mention the names too. It is not a header if the next line is one.
    const bool displaces = layout.matches > 0 && layout.matches == best.matches &&
                           (best.header.cells != names) && layout.fitting + 1 >= best.fitting &&
                           used_width(names) > used_width(best.header.cells);
    if (layout.merit() > best.merit() || displaces) best = layout;
  }
  return best;
}

enum class Mark { none, decimal, thousands_or_decimal };

/// What `mark` could mean in a cell. "1,234" could be read in two ways; "0,234" and "1,23" cannot.
Mark meaning_of(char mark, std::string_view cell) {
  const std::size_t at = cell.find(mark);
  if (at == std::string_view::npos || at != cell.rfind(mark)) return Mark::none;
  std::string pointed(cell);
  pointed[at] = '.';
  if (!parse_measure(pointed, {})) return Mark::none;
  const std::size_t first = cell.find_first_of("0123456789");
  const std::size_t end = std::min(cell.find_first_not_of("0123456789", at + 1), cell.size());
  const bool grouped = first < at && at - first <= 3 && cell[first] != '0' && end - at == 4;
  return grouped ? Mark::thousands_or_decimal : Mark::decimal;
}

}  // namespace

bool name_matches(std::string_view name, std::string_view pattern) {
  if (pattern.find('*') == std::string_view::npos) return lower(name) == lower(trim(pattern));
  return fnmatch(lower(trim(pattern)).c_str(), lower(name).c_str(), 0) == 0;
}

Table::Table(std::string_view bytes, Place file, const std::vector<std::string>& wanted) {
  const std::string text = decode(bytes, file);
  Layout layout;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    Layout other = best_layout(text, separator, wanted);
    // Any title or label splits at spaces, so spaces must find more names to be believed.
    const bool better =
        separator == ' ' ? other.matches > layout.matches : other.merit() > layout.merit();
    if (better) layout = std::move(other);
  }
  if (layout.header.line == 0) {
    throw BadInput(file.at(1), "there is no table in this file",
                   "Give a header line and some rows");
  }
  header_ = file.at(layout.header.line);
  names_ = layout.header.cells;
  width_ = names_.size();
  cells_.reserve(text.size());

  const int open_quote = split_csv(text, layout.separator, [&](const CsvRecord& record) {
    if (record.line <= header_.line() || used_width(record.cells) == 0) return true;
    if (has_comment_mark(record.cells)) {
      // "#3" may be a label, so a full row counts as a comment only if a space follows its mark.
      const std::string& first = record.cells.front();
      const bool spaced = first.size() == 1 || first[1] == ' ' || first[1] == first[0];
      if (spaced || used_width(record.cells) != used_width(names_)) return true;
    }
    if (record.cells == names_) return true;  // files joined end to end
    const bool short_row = layout.separator == ' ' && record.cells.size() < width_;
    if (used_width(record.cells) > width_ || short_row) {
      throw BadInput(file.at(record.line),
                     fmt::format("this row has {}, and the header on line {} has {}",
                                 count_of(static_cast<long>(used_width(record.cells)), "cell"),
                                 header_.line(), width_),
                     "Give every column a name, and put quotes around a cell that holds the "
                     "separator, such as a decimal comma");
    }
    add_row(record.cells, record.line);
    return true;
  });
  if (open_quote != 0) {
    throw BadInput(file.at(open_quote), "a quote opens on this line and is never closed",
                   "Close it, or double it to keep it as text");
  }
  drop_unnamed_columns();
  if (rows() == 0) throw BadInput(header_, "there are no rows below this header", "Add the rows");
}

void Table::add_row(const std::vector<std::string>& cells, int line) {
  lines_.push_back(line);
  for (std::size_t i = 0; i < width_; ++i) {
    if (i < cells.size()) {
      cells_ += cells[i];
      decimal_comma_ = decimal_comma_ || meaning_of(',', cells[i]) == Mark::decimal;
    }
    ends_.push_back(static_cast<std::uint32_t>(cells_.size()));
  }
}

void Table::drop_unnamed_columns() {
  std::vector<std::string> named;
  for (std::size_t slot = 0; slot < width_; ++slot) {
    if (names_[slot].empty()) continue;
    named.push_back(names_[slot]);
    slots_.push_back(static_cast<int>(slot));
  }
  names_ = named;
}

std::vector<int> Table::find(std::string_view pattern) const {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(names_); ++i) {
    if (!name_matches(names_[i], pattern)) continue;
    const auto same = [&](int other) { return lower(names_[other]) == lower(names_[i]); };
    if (std::ranges::any_of(found, same)) {
      throw BadInput(header_, fmt::format("two columns are named {}", quote(names_[i])),
                     "Rename one of them");
    }
    found.push_back(i);
  }
  return found;
}

std::vector<int> Table::columns(std::string_view pattern, std::string_view option) const {
  std::vector<int> found = find(pattern);
  if (!found.empty()) return found;
  throw BadInput(header_,
                 fmt::format("there is no column {}{}", quote(pattern),
                             option.empty() ? "" : fmt::format(" (choose it with {})", option)),
                 suggest(pattern, names_));
}

std::string_view Table::text(int row, int column) const {
  const std::size_t cell = row * width_ + slots_[column];
  return std::string_view(cells_).substr(ends_[cell], ends_[cell + 1] - ends_[cell]);
}

std::string Table::value(int row, int column) const {
  std::string cell(text(row, column));
  // The mark that this table does not use for decimals may be grouping thousands.
  if (meaning_of(decimal_comma_ ? '.' : ',', cell) == Mark::thousands_or_decimal) {
    throw BadInput(place(row),
                   fmt::format("{} in column {} could be a decimal or a number of thousands",
                               quote(cell), quote(names_[column])),
                   "Save the numbers with decimal points, and without thousands separators");
  }
  if (decimal_comma_ && meaning_of(',', cell) != Mark::none) std::ranges::replace(cell, ',', '.');
  return cell;
}

bool Table::missing(int row, int column) const {
  const std::string_view cell = text(row, column);
  if (cell.empty()) return true;
  if (cell.front() != 'n' && cell.front() != 'N' && cell.front() != '#') return false;
  const std::string word = lower(cell);
  return word == "na" || word == "n/a" || word == "nan" || word == "null" || word == "none" ||
         word == "#n/a";
}

double Table::number(int row, int column) const {
  if (!decimal_comma_) {
    if (const auto plain = parse_number(text(row, column))) return *plain;
  }
  const auto measure = parse_measure(value(row, column), {});
  if (measure && symbol(measure->unit).empty()) return measure->value;
  throw BadInput(place(row),
                 fmt::format("{} in column {} is not a number", quote(text(row, column)),
                             quote(names_[column])),
                 "Correct the cell, or remove the row");
}

}  // namespace dipper
