#include "app/tables/export_defaults.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/fits/log_scale.hpp"
#include "app/tables/cells.hpp"
#include "app/tables/row_groups.hpp"
#include "core/records.hpp"

namespace dipper {
namespace {

std::vector<RowGroup> split_by(const Table& table, const std::vector<int>& rows,
                               std::initializer_list<const char*> names) {
  std::vector<int> columns;
  for (const char* name : names) columns.push_back(table.column(name, ""));
  return rows_alike_in(table, rows, columns);
}

std::vector<double> levels_in_rows(const Table& table, const std::vector<int>& rows, int level) {
  std::vector<double> levels;
  levels.reserve(rows.size());
  for (const int row : rows) levels.push_back(measure_in(table, row, level).value);
  return levels;
}

}  // namespace

std::vector<std::string> condition_columns(const Table& table, const std::vector<int>& rows,
                                           int level) {
  const auto conditions = split_by(table, rows, {"design", "condition"});
  std::vector<std::string> names;
  for (int column = 0; column < std::ssize(table.names()); ++column) {
    const std::string& name = table.names()[column];
    if (column == level || is_trial_column(name)) continue;
    const auto is_fixed = [&](const RowGroup& one) { return is_fixed_in(table, one.rows, column); };
    if (std::ranges::all_of(conditions, is_fixed) && !is_fixed_in(table, rows, column))
      names.push_back(name);
  }
  return names;
}

bool levels_are_magnitudes(const Table& table, const std::vector<int>& rows, int level) {
  std::vector<double> levels = levels_in_rows(table, rows, level);
  std::erase(levels, 0.0);
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  // An export has no units, so levels up to 1 are taken for contrasts.
  return !levels.empty() && levels.front() > 0 && (levels.back() <= 1 || suits_log_axis(levels));
}

bool levels_follow_tracks(const Table& table, const std::vector<int>& rows, int level) {
  // Von Neumann's ratio of ranks. In random order, half the mean square step is the variance.
  double steps = 0;
  double spread = 0;
  for (const auto& track : split_by(table, rows, {"data", "design", "subject", "condition"})) {
    std::vector<double> ranks = levels_in_rows(table, track.rows, level);
    std::vector<double> sorted = ranks;
    std::ranges::sort(sorted);
    for (double& rank : ranks) {
      const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), rank);
      rank = static_cast<double>((first - sorted.begin()) - (sorted.end() - last));  // mean 0
    }
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      spread += ranks[i] * ranks[i];
      if (i > 0) steps += std::pow(ranks[i] - ranks[i - 1], 2) / 2;
    }
  }
  const double correlation = spread > 0 ? 1 - steps / spread : 0;
  constexpr double least_of_a_track = 0.3;
  constexpr double standard_errors = 3.5;
  return correlation >
         std::max(least_of_a_track, standard_errors / std::sqrt(static_cast<double>(rows.size())));
}

}  // namespace dipper
