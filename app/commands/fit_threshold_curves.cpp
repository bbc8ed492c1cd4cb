#include <fmt/core.h>

#include "analysis/psychometric/threshold_curves.hpp"
#include "app/console.hpp"
#include "app/tables/cells.hpp"
#include "app/tables/fit_input.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

using FitPoints = Result (*)(std::span<const ThresholdPoint>, Unit);

/// `along` names both the option and its default column.
void run_threshold_curve(const Arguments& arguments, const std::string& along, FitPoints fit) {
  const bool inverted = arguments.has("--sensitivity");
  const std::string option = inverted ? "--sensitivity" : "--threshold";
  const std::string place_name = arguments.text("--" + along, along);
  const std::string value_name = arguments.text(option, "threshold");
  const Table table = read_fit_table(arguments, {place_name, value_name});
  const int places = table.column(place_name, "--" + along);
  const int values = table.column(value_name, option);
  const std::vector<int> rows = rows_with(table, {places, values});
  const Unit unit = unit_in(table, rows, values);
  const Unit place_unit = unit_in(table, rows, places);

  std::vector<ThresholdPoint> points(table.rows());
  for (const int row : rows) {
    const double at = value_in(table, row, places, place_unit);
    const double value = value_in(table, row, values, unit);
    if (value <= 0 || at < 0 || (at == 0 && along == "frequency") || unit == Unit::decibels ||
        place_unit == Unit::decibels) {
      throw BadInput(
          table.place(row),
          fmt::format("{} at {} {} cannot stand on log axes", quote(table.text(row, values)), along,
                      quote(table.text(row, places))),
          "Give plain values above 0, not logarithms or decibels");
    }
    const double threshold = inverted ? 1 / value : value;
    points[row] = {at, {threshold, threshold, threshold}};
  }
  const auto fit_rows = [&](const std::vector<int>& own) {
    return std::vector{fit(at_rows(points, own), unit)};
  };
  print_results(fit_each(group_rows(table, rows, arguments.list("--by")), fit_rows), arguments);
}

}  // namespace

Command fit_contrast_sensitivity_command() {
  return {"fit contrast-sensitivity", "Fit a contrast sensitivity function to thresholds.",
          fit_options() +
              std::vector<Option>{
                  {"--frequency", "COL", "The spatial frequencies, in cpd. Default: frequency."},
                  {"--threshold", "COL", "The thresholds, as 0.01 or 1%. Default: threshold."},
                  {"--sensitivity", "COL", "Instead, their reciprocals."}},
          [](const Arguments& arguments) {
            run_threshold_curve(arguments, "frequency",
                                [](std::span<const ThresholdPoint> points, Unit /*unit*/) {
                                  return fit_contrast_sensitivity(points);
                                });
          }};
}

Command fit_threshold_vs_pedestal_command() {
  return {"fit threshold-vs-pedestal", "Fit a dipper function to increment thresholds.",
          fit_options() +
              std::vector<Option>{
                  {"--pedestal", "COL", "The pedestals. Default: pedestal."},
                  {"--threshold", "COL", "The increment thresholds. Default: threshold."}},
          [](const Arguments& arguments) {
            run_threshold_curve(arguments, "pedestal", fit_threshold_vs_pedestal);
          }};
}

}  // namespace dipper
