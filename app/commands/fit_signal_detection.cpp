#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/psychometric/detection.hpp"
#include "app/console.hpp"
#include "app/tables/answer_column.hpp"
#include "app/tables/export_defaults.hpp"
#include "app/tables/fit_input.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_ratings = 101;

/// Each rating that any row gives, with its place on the scale.
std::map<double, int> rating_scale(const Table& table, const std::vector<int>& rows, int column) {
  std::map<double, int> scale;
  for (const int row : rows) {
    scale.try_emplace(table.number(row, column));
    if (scale.size() <= most_ratings) continue;
    throw BadInput(table.place(row),
                   fmt::format("there are over {} different ratings", most_ratings),
                   "Round them to a coarser scale");
  }
  int place = 0;
  for (auto& rating : scale) rating.second = place++;
  return scale;
}

/// Refuses a rating at either end that is far from all the others, as a code for no answer is.
void refuse_stray_rating(const std::map<double, int>& scale, const Table& table) {
  if (scale.size() < 4) return;
  std::vector<double> used;
  used.reserve(scale.size());
  for (const auto& rating : scale) used.push_back(rating.first);
  for (int end = 0; end < 2; ++end, std::ranges::reverse(used)) {
    if (std::abs(used[0] - used[1]) <= 3 * std::abs(used[1] - used.back())) continue;
    throw BadInput(table.header_place(),
                   fmt::format("the rating {} is far from all the others", used[0]),
                   "If it stands for no answer, leave those cells empty");
  }
}

/// The lowest rating that counts as yes. A scale's ends may have gone unused, so it says which.
double least_yes(const std::map<double, int>& scale, const Arguments& arguments) {
  if (const auto given = arguments.get<double>("--yes-from", {})) return *given;
  const double low = scale.begin()->first;
  const double high = scale.rbegin()->first;
  const double least = scale.size() == 1 ? high + 1 : scale.upper_bound((low + high) / 2)->first;
  say(fmt::format("Ratings run from {} to {}, so yes is {} or more. --yes-from chooses another.",
                  low, high, least));
  return least;
}

void run_fit_signal_detection(const Arguments& arguments) {
  const bool rated = arguments.has("--rating");
  const std::string signal_name = arguments.text("--signal", "signal");
  const std::string response_name = arguments.text("--response", "response");
  const Table table = read_fit_table(
      arguments,
      {AnswerColumn::names_in(signal_name).front(),
       rated ? arguments.text("--rating") : AnswerColumn::names_in(response_name).front()});
  const AnswerColumn signals(table, signal_name, "--signal");
  std::optional<AnswerColumn> responses;
  if (!rated || arguments.has("--response")) responses.emplace(table, response_name, "--response");
  const int ratings = rated ? table.column(arguments.text("--rating"), "--rating") : 0;
  std::vector<int> needed = signals.columns();
  if (rated) needed.push_back(ratings);
  if (responses) std::ranges::copy(responses->columns(), std::back_inserter(needed));
  const std::vector<int> rows = rows_with(table, needed);
  const auto scale = rated ? rating_scale(table, rows, ratings) : std::map<double, int>{{0, 0}};
  refuse_stray_rating(scale, table);
  const double yes_from = responses ? 0 : least_yes(scale, arguments);

  const std::vector<std::string> by = is_export(table) && !arguments.has("--by")
                                          ? stimulus_columns(table, rows, needed)
                                          : arguments.list("--by");
  std::vector<Result> results;
  std::vector<Plot> rocs;
  for (const RowGroup& group : group_rows(table, rows, by)) {
    DetectionCounts counts;
    RatingCounts given{std::vector<double>(scale.size()), std::vector<double>(scale.size())};
    for (const int row : group.rows) {
      const bool signal = signals.holds(row);
      const double rating = rated ? table.number(row, ratings) : 0;
      counts.add(signal, responses ? responses->holds(row) : rating >= yes_from);
      ++(signal ? given.signal : given.blank)[scale.at(rating)];
    }
    results.push_back(detection_result(counts, arguments.has("--forced-choice")));
    results.back().group = group.key;
    if (rated) rocs.push_back(add_roc(results.back(), given));
  }
  add_detection_figures(results, std::move(rocs));
  print_results(results, arguments);
}

}  // namespace

Command fit_signal_detection_command() {
  return {"fit signal-detection", "Find d', the criterion and the ROC from one row a trial.",
          fit_options() +
              std::vector<Option>{
                  {"--signal", "COL",
                   "Whether the signal was there: 1 and 0, or COL=VALUE. Default: signal."},
                  {"--response", "COL",
                   "Whether the subject said so, in the same way. Default: response."},
                  {"--rating", "COL",
                   "Ratings that rise with confidence in the signal. Without --response, the upper "
                   "half of their range is yes."},
                  {"--yes-from", "RATING", "The lowest rating that is yes, in place of that."},
                  {"--forced-choice", "",
                   "Two intervals or places: the signal is a target in the first, and d' is "
                   "divided by the root of 2."}},
          run_fit_signal_detection};
}

}  // namespace dipper
