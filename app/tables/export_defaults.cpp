#include "app/tables/export_defaults.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/fits/log_scale.hpp"
#include "app/tables/cells.hpp"
#include "app/tables/row_groups.hpp"
#include "core/records.hpp"
#include "core/text.hpp"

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

bool is_fixed_within(const Table& table, const std::vector<RowGroup>& groups, int column) {
  return std::ranges::all_of(
      groups, [&](const RowGroup& one) { return is_fixed_in(table, one.rows, column); });
}

/// Empty if the study has one phase.
std::string phase_column(const Table& table) {
  for (const char* name : {"protocol_phase", "phase"}) {
    if (!table.find(name).empty()) return name;
  }
  return "";
}

/// The variables that are not `fitted`, and have more than one value in `rows`.
std::vector<int> varying_columns(const Table& table, const std::vector<int>& rows,
                                 const std::vector<int>& fitted) {
  const std::string phase = phase_column(table);
  std::vector<int> columns;
  for (int column = 0; column < std::ssize(table.names()); ++column) {
    const std::string& name = table.names()[column];
    if (!is_trial_column(name) && name != phase && std::ranges::count(fitted, column) == 0 &&
        !is_fixed_in(table, rows, column))
      columns.push_back(column);
  }
  return columns;
}

}  // namespace

std::vector<std::string> condition_columns(const Table& table, const std::vector<int>& rows,
                                           const std::vector<int>& fitted) {
  const auto conditions = split_by(table, rows, {"design", "condition"});
  std::vector<std::string> names;
  for (const int column : varying_columns(table, rows, fitted)) {
    if (is_fixed_within(table, conditions, column)) names.push_back(table.names()[column]);
  }
  const std::string phase = phase_column(table);
  if (phase.empty()) return names;
  const auto phases = split_by(table, rows, {phase.c_str()});
  const auto is_set_by_phase = [&](int column) { return is_fixed_within(table, phases, column); };
  if (phases.size() > 1 && std::ranges::none_of(fitted, is_set_by_phase)) names.push_back(phase);
  return names;
}

std::vector<std::string> stimulus_columns(const Table& table, const std::vector<int>& rows,
                                          const std::vector<int>& fitted) {
  std::vector<std::string> names = condition_columns(table, rows, fitted);
  const bool has_level = !table.find("level").empty();
  std::vector<std::string> others;
  for (const int column : varying_columns(table, rows, fitted)) {
    const std::string& name = table.names()[column];
    if (std::ranges::count(names, name) > 0) continue;
    (name_matches(name, "level") ? names : others).push_back(name);
  }
  if (has_level || others.empty()) return names;
  throw BadInput(
      table.header_place(),
      "this export has no column 'level', and the strength of the signal may be any of: " +
          join(others, ", "),
      "Name the columns to keep apart with --by, or pool them all with --by subject");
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
