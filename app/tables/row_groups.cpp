#include "app/tables/row_groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include "analysis/data_set.hpp"
#include "app/console.hpp"
#include "app/tables/cells.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

struct CellSpelling {
  int first_row = 0;
  int count = 0;
};

/// The subjects 1.1 and 1.10 are two, so an ID is a number only if it is written plainly. Other
/// numbers have every figure of a double, of which a label needs few.
GroupValue exported_value(const Table& table, int row, int column) {
  const std::string& name = table.names()[column];
  const std::string text(table.text(row, column));
  const bool is_id = name_matches(name, "subject") || name_matches(name, "design");
  if (is_id) return {name, text, plain_label(text) == text ? parse_number(text) : std::nullopt};
  GroupValue value = group_value(name, table.value(row, column), {});
  if (const auto number = parse_number(text); number && text.find('.') != std::string::npos)
    value.text = fmt::format("{:.6g}", *number);
  return value;
}

void say_respellings(const Table& table, int column, const ColumnValues& found) {
  for (const int row : found.respelt) {
    const Place place = table.place(row);
    say(fmt::format("{}:{}: {} in column {} is taken as {}. If they differ, rename one.",
                    place.file(), place.line(), quote(table.text(row, column)),
                    quote(table.names()[column]), quote(found.values[found.ranks[row]].text)));
  }
}

}  // namespace

bool is_export(const Table& table) {
  constexpr std::array names{"subject", "data", "design", "condition", "role", "fate", "excluded"};
  return std::ranges::all_of(names, [&](const char* name) { return !table.find(name).empty(); });
}

ColumnValues values_in(const Table& table, const std::vector<int>& rows, int column) {
  // Each spelling is interpreted once, however many rows have it.
  std::vector<CellSpelling> spellings;
  std::unordered_map<std::string_view, int> positions;
  std::vector<int> spelling_of(table.rows());
  for (const int row : rows) {
    const auto [position, is_new] =
        positions.try_emplace(table.text(row, column), spellings.size());
    if (is_new) spellings.push_back({row});
    spelling_of[row] = position->second;
    ++spellings[position->second].count;
  }
  const auto label_of = [&](const CellSpelling& one) {
    return folded(table.text(one.first_row, column));
  };
  std::map<std::string, CellSpelling> commonest;
  for (const CellSpelling& spelling : spellings) {
    CellSpelling& usual = commonest[label_of(spelling)];
    if (spelling.count > usual.count) usual = spelling;
  }

  ColumnValues found{.ranks = std::vector<int>(table.rows())};
  const bool exported = is_export(table);
  std::map<GroupKey, std::vector<int>, decltype(&group_before)> sorted(group_before);
  for (int i = 0; i < std::ssize(spellings); ++i) {
    const int own = spellings[i].first_row;
    const int row = exported ? own : commonest[label_of(spellings[i])].first_row;
    if (row != own) found.respelt.push_back(own);
    sorted[{exported ? exported_value(table, row, column)
                     : group_value(table.names()[column], table.value(row, column), {})}]
        .push_back(i);
  }
  std::vector<int> rank_of(spellings.size());
  for (const auto& [key, members] : sorted) {
    for (const int member : members) rank_of[member] = static_cast<int>(found.values.size());
    found.values.push_back(key.front());
  }
  for (const int row : rows) found.ranks[row] = rank_of[spelling_of[row]];
  return found;
}

std::vector<RowGroup> rows_alike_in(const Table& table, const std::vector<int>& rows,
                                    const std::vector<int>& columns) {
  std::vector<ColumnValues> found;
  found.reserve(columns.size());
  for (const int column : columns)
    say_respellings(table, column, found.emplace_back(values_in(table, rows, column)));
  std::map<std::vector<int>, std::vector<int>> sorted;
  std::vector<int> ranks(columns.size());
  for (const int row : rows) {
    for (std::size_t i = 0; i < found.size(); ++i) ranks[i] = found[i].ranks[row];
    sorted[ranks].push_back(row);
  }
  std::vector<RowGroup> groups;
  for (auto& [own, members] : sorted) {
    RowGroup& group = groups.emplace_back(RowGroup{.rows = std::move(members)});
    for (std::size_t i = 0; i < found.size(); ++i) group.key.push_back(found[i].values[own[i]]);
  }
  return groups;
}

}  // namespace dipper
