#include <algorithm>

#include "analysis/noise/equivalent_fit.hpp"
#include "app/console.hpp"
#include "app/tables/fit_input.hpp"

namespace dipper {
namespace {

NoiseMeasure read_noise_measure(Fields& fields) {
  return static_cast<NoiseMeasure>(fields.choice(
      {"noise_as",
       "What the noise column holds. `auto` goes by its name, takes percentages as RMS contrasts, "
       "and otherwise takes the reading that fits better.",
       "auto"},
      {"rms", "variance", "auto"}));
}

NoiseMeasure measure_named(const std::string& column, Unit unit) {
  const auto says = [&](std::initializer_list<const char*> patterns) {
    return std::ranges::any_of(patterns,
                               [&](const char* one) { return name_matches(column, one); });
  };
  if (says({"*var*", "*power*", "*density*", "*energy*"})) return NoiseMeasure::variance;
  if (says({"*rms*", "*sd", "sd*", "*std*", "*sigma*", "*contrast*"}) || unit == Unit::fraction)
    return NoiseMeasure::rms;
  return NoiseMeasure::either;
}

void run_fit_equivalent_noise(const Arguments& arguments) {
  const std::string noise_name = arguments.text("--noise", "noise");
  const std::string threshold_name = arguments.text("--threshold", "threshold");
  const Table table = read_fit_table(arguments, {noise_name, threshold_name});
  const int noise = table.column(noise_name, "--noise");
  const int threshold = table.column(threshold_name, "--threshold");
  const std::vector<int> rows = rows_with(table, {noise, threshold});
  const auto unit_of = [&](int column) {
    const auto percent = [&](int row) { return table.text(row, column).ends_with('%'); };
    return std::ranges::any_of(rows, percent) ? Unit::fraction : Unit::none;
  };
  const Unit noise_unit = unit_of(noise);
  const Unit threshold_unit = unit_of(threshold);
  NoiseMeasure measure = arguments.read(read_noise_measure);
  if (measure == NoiseMeasure::either) measure = measure_named(table.names()[noise], noise_unit);

  std::vector<ThresholdInNoise> all(table.rows());
  for (const int row : rows) {
    all[row] = {table.number(row, noise), table.number(row, threshold)};
    if (all[row].noise >= 0 && all[row].threshold > 0) continue;
    throw BadInput(table.place(row),
                   all[row].noise < 0 ? "the noise is below 0" : "the threshold is not above 0",
                   "Give plain values, not logarithms or decibels");
  }
  const auto fit = [&](const std::vector<int>& group) -> std::vector<Result> {
    return {fit_equivalent_noise(at_rows(all, group), measure, noise_unit, threshold_unit)};
  };
  print_results(fit_each(group_rows(table, rows, arguments.list("--by")), fit), arguments);
}

}  // namespace

Command fit_equivalent_noise_command() {
  return {"fit equivalent-noise", "Fit thresholds against the strength of external noise.",
          fit_options() +
              std::vector<Option>{
                  {"--noise", "COL", "The external noise's strength. Default: noise."},
                  {"--threshold", "COL", "The threshold contrast. Default: threshold."}} +
              options_of(read_noise_measure),
          run_fit_equivalent_noise};
}

}  // namespace dipper
