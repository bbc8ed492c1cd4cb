#include "analysis/classification/table_double_pass.hpp"
#include "app/console.hpp"
#include "app/tables/fit_input.hpp"
#include "app/tables/response_labels.hpp"

namespace dipper {
namespace {

void run_fit_double_pass(const Arguments& arguments) {
  std::vector<std::string> options{"--first", "--second"};
  const bool has_truth = arguments.has("--truth");
  if (has_truth) options.emplace_back("--truth");
  const bool has_level = arguments.has("--level");
  if (has_level) options.emplace_back("--level");
  std::vector<std::string> wanted;
  wanted.reserve(options.size());
  for (const std::string& option : options) wanted.push_back(arguments.text(option));
  const Table table = read_fit_table(arguments, wanted);
  std::vector<int> columns;
  columns.reserve(options.size());
  for (const std::string& option : options)
    columns.push_back(table.column(arguments.text(option), option));
  if (columns[0] == columns[1]) {
    throw BadInput(Place("--second"), "it names the same column as --first",
                   "Give the responses of the two passes in two columns, with one row a stimulus");
  }
  const std::vector<int> rows = rows_with(table, columns);
  std::vector<int> levels(table.rows());
  if (has_level) {
    const int level = columns.back();
    columns.pop_back();
    if (level == columns[0] || level == columns[1]) {
      throw BadInput(Place("--level"), "it names a column of responses",
                     "Name the column that holds the strength of the signal");
    }
    levels = values_in(table, rows, level).ranks;
  }
  const TwoWayColumns responses = read_two_way(table, rows, columns, arguments);
  if (!has_truth) {
    say("Without --truth, each fit takes the rows of a level to have one and the same signal. If "
        "they do not, add --truth or --by.");
  }
  const std::vector<std::vector<bool>>& said = responses.positive;
  std::vector<PassPair> pairs(table.rows());
  for (const int row : rows)
    pairs[row] = {said[0][row], said[1][row], !has_truth || said[2][row], levels[row]};
  const bool allow_bias = arguments.has("--allow-bias") || responses.is_yes_no;
  const bool may_pool = !has_level && !arguments.has("--by");
  const auto fit = [&](const std::vector<int>& own) -> std::vector<Result> {
    Result result = fit_table_double_pass(at_rows(pairs, own), allow_bias);
    if (may_pool) {
      result.warnings.emplace_back(
          "all rows are taken to have one strength of signal; if they do not, the ratio is too "
          "low, so add --level or --by");
    }
    return {std::move(result)};
  };
  print_results(fit_each(group_rows(table, rows, arguments.list("--by")), fit), arguments);
}

}  // namespace

Command fit_double_pass_command() {
  const std::vector<Option> columns{
      {"--first", "COL", "The column of responses in the first pass.", true},
      {"--second", "COL", "The column of responses to the same stimuli in the second.", true},
      {"--truth", "COL", "The column of right answers."},
      {"--level", "COL",
       "The column of signal strengths. Each has its own proportion correct, and they share one "
       "ratio."},
      {"--allow-bias", "",
       "Give each right answer its own rate of being chosen. This is the default where the "
       "responses are yes and no."},
      positive_option()};
  return {"fit double-pass",
          "Find internal over external noise from a table with one row for each repeated stimulus.",
          fit_options() + columns, run_fit_double_pass};
}

}  // namespace dipper
