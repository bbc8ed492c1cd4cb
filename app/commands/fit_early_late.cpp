#include <fmt/core.h>

#include <map>

#include "analysis/noise/fitter.hpp"
#include "app/checked_protocol.hpp"
#include "app/console.hpp"
#include "app/tables/answer_column.hpp"
#include "app/tables/fit_input.hpp"
#include "app/tables/table_conditions.hpp"

namespace dipper {
namespace {

/// The table and the protocol that gives its rows their stimuli.
struct NoiseTable {
  const Arguments& arguments;
  std::shared_ptr<Protocol> protocol;
  NoiseFitSettings settings;
  Table table;

  [[nodiscard]] int column(const std::string& option, const std::string& otherwise) const {
    return table.column(arguments.text(option, otherwise), option);
  }

  [[nodiscard]] double level(int row, int column) const {
    const auto measure = parse_measure(table.value(row, column), protocol->station.scale());
    return measure ? measure->value : table.number(row, column);
  }

  /// A stimulus that the protocol cannot show is a mistake of the row that asks for it.
  [[nodiscard]] Variables variables(SceneBuilder& builder, int row, int condition,
                                    double at) const {
    try {
      Variables bound = variables_at(*protocol, condition, at);
      builder.build(bound);
      return bound;
    } catch (const BadInput& bad) {
      const Mistake& first = bad.mistakes().front();
      throw BadInput(table.place(row), "in this row's stimulus, " + first.cause, first.remedy);
    }
  }
};

std::vector<Result> fit_noise_counts(const NoiseTable& in) {
  const Table& table = in.table;
  const std::string& vary = in.protocol->arrangement.vary;
  const int levels = in.column("--level", table.find(vary).empty() ? "level" : vary);
  const CountColumns counts(table, in.arguments);
  const std::vector<int> rows = rows_with(table, counts.columns_after(levels));
  const std::vector<int> conditions = conditions_of_rows(table, rows, *in.protocol);

  SceneBuilder builder(*in.protocol);
  std::map<std::pair<int, double>, Variables> stimuli;
  std::vector<AnsweredSight> all(table.rows());
  for (const int row : rows) {
    const double level = in.level(row, levels);
    const auto [correct, total] = counts.count(row);
    const auto [stimulus, is_new] = stimuli.try_emplace({conditions[row], level});
    if (stimuli.size() > NoiseFitter::most_stimuli) {
      throw BadInput(
          table.place(row),
          fmt::format("the table has over {} different stimuli", NoiseFitter::most_stimuli),
          "Round the levels");
    }
    if (is_new) stimulus->second = in.variables(builder, row, conditions[row], level);
    all[row] = {{in.protocol.get(), stimulus->second}, conditions[row], 0, {level, correct, total}};
  }
  Progress progress("Fitting by Method I");
  const NoiseFitter fitter(in.protocol, in.settings, progress.counter());
  return fit_each(group_rows(table, rows, in.arguments.list("--by")),
                  [&](const std::vector<int>& group) {
                    return std::vector{fitter.fit_answers(at_rows(all, group))};
                  });
}

std::vector<Result> fit_noise_thresholds(NoiseTable& in) {
  using Method = NoiseFitSettings::Method;
  const Table& table = in.table;
  if (in.settings.fit_decision ||
      (in.arguments.has("--method") && in.settings.method == Method::functions)) {
    throw BadInput(table.header_place(),
                   "the method `functions` and a fit of decision noise need counts, and this table "
                   "has thresholds",
                   "Give the columns level, correct and total, or use --method thresholds");
  }
  if (in.settings.method == Method::functions) in.settings.method = Method::thresholds;
  const double criterion =
      in.arguments.get<Fraction>("--criterion", {0.51, 0.999}).value_or(Fraction{0.75}).value;
  const int column = in.column("--threshold", "threshold");
  const std::vector<int> rows = rows_with(table, {column});
  const std::vector<int> conditions = conditions_of_rows(table, rows, *in.protocol);
  SceneBuilder builder(*in.protocol);
  for (const int row : rows) {
    if (in.level(row, column) <= 0) {
      throw BadInput(table.place(row), "the threshold is not above 0",
                     "Give plain values, not logarithms or decibels");
    }
    (void)in.variables(builder, row, conditions[row], in.level(row, column));
  }
  Progress progress("Fitting by Method I");
  const NoiseFitter fitter(in.protocol, in.settings, progress.counter());
  return fit_each(group_rows(table, rows, in.arguments.list("--by")),
                  [&](const std::vector<int>& group) {
                    std::vector<MeasuredThreshold> thresholds;
                    thresholds.reserve(group.size());
                    for (const int row : group)
                      thresholds.push_back({conditions[row], 0, in.level(row, column)});
                    return std::vector{fitter.fit_thresholds(thresholds, criterion)};
                  });
}

void run_fit_early_late(const Arguments& arguments) {
  const auto protocol = std::make_shared<Protocol>(
      *load_protocol(arguments.text("--protocol"), arguments.all("--set"), station_of(arguments))
           .protocol);
  const NoiseFitSettings inherited = noise_settings_of(*protocol);
  const NoiseFitSettings settings = arguments.read([&](Fields& fields) {
    NoiseFitSettings given = read_noise_fit_settings(fields, &inherited);
    if (fields.has("distortions")) check_noise_fit(*protocol, given, fields);
    return given;
  });
  std::vector<std::string> wanted = protocol->variable_names();
  for (const std::string& name : CountColumns::names_in(arguments)) wanted.push_back(name);
  for (const std::string name : {"level", "threshold"})
    wanted.push_back(arguments.text("--" + name, name));
  NoiseTable in{arguments, protocol, settings, read_fit_table(arguments, wanted)};
  const bool has_thresholds = arguments.has("--threshold") ||
                              (!arguments.has("--correct") && in.table.find("correct").empty() &&
                               !in.table.find("threshold").empty());
  print_results(has_thresholds ? fit_noise_thresholds(in) : fit_noise_counts(in), arguments);
}

}  // namespace

Command fit_early_late_command() {
  std::vector<Option> protocol = protocol_options();
  protocol.front() = {"--protocol", "PROTOCOL",
                      "The stimuli. Columns named after its variables say which each row had.",
                      true};
  return {
      "fit early-late", "Fit early and late noise to counts or to thresholds.",
      fit_options() + protocol +
          std::vector<Option>{
              {"--level", "COL", "Default: the variable that the procedure varies, or level."}} +
          CountColumns::options() +
          std::vector<Option>{
              {"--threshold", "COL", "Instead of those three. Default: threshold."},
              {"--criterion", "VALUE", "The share correct at those thresholds. Default: 75%."}} +
          options_of([](Fields& fields) { read_noise_fit_settings(fields); }),
      run_fit_early_late};
}

}  // namespace dipper
