#include <fmt/core.h>

#include <algorithm>

#include "analysis/psychometric/fit_result.hpp"
#include "app/console.hpp"
#include "app/tables/answer_column.hpp"
#include "app/tables/cells.hpp"
#include "app/tables/export_defaults.hpp"
#include "app/tables/fit_input.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Reads each row's level and counts, from the columns that the options name.
class CountReader {
 public:
  CountReader(const Table& table, const Arguments& arguments, const PsychometricModel& model)
      : table_(table),
        logarithmic_(model.logarithmic()),
        level_(table.column(arguments.text("--level", "level"), "--level")),
        counts_(table, arguments) {
    if (model.guess || model.equal_asymptotes || !is_export(table)) return;
    // In dipper's export of a detection task, a trial without the target has a level all the same,
    // and its right answer is a no.
    expected_ = table.column("expected", "");
    say("Trials whose expected answer is 'no' are taken to have no target. If they had one, use "
        "--task equal-asymptote.");
    counts_right_answers_ = std::ranges::any_of(counts_.answers().columns(), [&](int column) {
      return column == expected_ || name_matches(table.names()[column], "correct");
    });
  }

  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] std::vector<int> columns() const { return counts_.columns_after(level_); }

  [[nodiscard]] LevelNames names(const std::vector<int>& rows) const {
    return {table_.names()[level_], unit_in(table_, rows, level_),
            counts_right_answers_ ? quote("yes") : counts_.answers().counted()};
  }

  /// Pooled within `blocks`, which numbers each row of the table, unless that is empty.
  [[nodiscard]] std::vector<Count> counts(const std::vector<int>& rows,
                                          const std::vector<int>& blocks) const {
    const Unit unit = unit_in(table_, rows, level_);
    std::vector<Count> counts;
    counts.reserve(rows.size());
    for (const int row : rows) counts.push_back(count_at(row, unit));
    return blocks.empty() ? counts : pool_within(counts, at_rows(blocks, rows));
  }

 private:
  [[nodiscard]] Count count_at(int row, Unit unit) const {
    const double level = value_in(table_, row, level_, unit);
    if (logarithmic_ && level < 0) {
      throw BadInput(table_.place(row), fmt::format("the Weibull cannot take the level {}", level),
                     "For levels that are logarithms or decibels already, use --sigmoid gumbel");
    }
    const auto [successes, trials] = counts_.count(row);
    if (expected_ && table_.text(row, *expected_) == "no")
      return {Count::blank, counts_right_answers_ ? trials - successes : successes, trials};
    return {level, successes, trials};
  }

  const Table& table_;
  bool logarithmic_;
  int level_;
  CountColumns counts_;
  std::optional<int> expected_;
  bool counts_right_answers_ = false;
};

/// The defaults that the study's own analysis would have. It says which it takes.
PsychometricModel model_for_export(const Table& table, const std::vector<int>& rows, int level,
                                   const Arguments& arguments, const PsychometricOptions& options) {
  PsychometricModel model;
  if (!arguments.has("--sigmoid") && !options.applied_to({}).equal_asymptotes &&
      levels_are_magnitudes(table, rows, level)) {
    model.sigmoid = Sigmoid::weibull;
    say("Fitting the Weibull, as the levels are contrasts or ratios. --sigmoid chooses another.");
  }
  if (!arguments.has("--adaptive") && levels_follow_tracks(table, rows, level)) {
    model.adaptive = true;
    say("Fitting with --adaptive, as each level stays near the one before it.");
  }
  return model;
}

PsychometricOptions read_psychometric_options(Fields& fields) {
  return PsychometricOptions(fields);
}

void run_fit_psychometric(const Arguments& arguments) {
  const PsychometricOptions options = arguments.read(read_psychometric_options);
  std::vector<std::string> wanted = CountColumns::names_in(arguments);
  wanted.push_back(arguments.text("--level", "level"));
  const Table table = read_fit_table(arguments, wanted);
  const CountReader reader(table, arguments, options.applied_to({}));
  const std::vector<int> rows = rows_with(table, reader.columns());
  const bool exported = is_export(table);
  std::vector<int> varied{reader.level()};
  if (!options.compare().empty()) varied.push_back(table.column(options.compare(), "--compare"));
  std::vector<std::string> by = exported && !arguments.has("--by")
                                    ? condition_columns(table, rows, varied)
                                    : arguments.list("--by");
  if (!options.compare().empty()) by.push_back(options.compare());
  const std::vector<RowGroup> groups = group_rows(table, rows, by);
  std::vector<int> blocks;
  if (arguments.has("--block"))
    blocks = values_in(table, rows, table.column(arguments.text("--block"), "--block")).ranks;
  // Read in order, so that the mistake reported is the same on every run.
  std::vector<std::vector<Count>> counts;
  counts.reserve(groups.size());
  for (const RowGroup& group : groups) counts.push_back(reader.counts(group.rows, blocks));

  const PsychometricModel model =
      exported ? model_for_export(table, rows, reader.level(), arguments, options)
               : PsychometricModel{};
  std::vector<FittedGroup> fitted(groups.size());
  {
    Progress progress("Fitting functions", std::ssize(groups));
    parallel_for(static_cast<int>(groups.size()), [&](int i) {
      fitted[i] = fit_group(groups[i].key, counts[i], model, options, reader.names(groups[i].rows));
      progress.advance();
    });
  }
  print_results(psychometric_results(std::move(fitted), options), arguments);
}

}  // namespace

Command fit_psychometric_command() {
  std::vector<Option> model = options_of(read_psychometric_options);
  std::ranges::find(model, "--task", &Option::name)->needed = true;
  return {"fit psychometric", "Fit psychometric functions to counts, or to one row a trial.",
          fit_options() + model +
              std::vector<Option>{{"--level", "COL", "The stimulus levels. Default: level."}} +
              CountColumns::options() +
              std::vector<Option>{
                  {"--block", "COL", "Pool single trials by level within each of these blocks."}},
          run_fit_psychometric};
}

}  // namespace dipper
