#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/classification/pixel_image.hpp"
#include "analysis/classification/track_result.hpp"
#include "app/console.hpp"
#include "app/tables/fit_input.hpp"
#include "app/tables/response_labels.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Columns such as x1, x10, x2 go in the order of their numbers. Any others stay as they are.
std::vector<int> in_number_order(const Table& table, std::vector<int> columns) {
  const auto stem = [&](int column) {
    const std::string& name = table.names()[column];
    return lower(name.substr(0, name.find_last_not_of("0123456789") + 1));
  };
  const std::string first = stem(columns.front());
  if (std::ranges::any_of(columns, [&](int column) { return stem(column) != first; }))
    return columns;
  std::ranges::stable_sort(columns, {}, [&](int column) {
    return parse_number(table.names()[column].substr(first.size())).value_or(0);
  });
  return columns;
}

/// The columns that --predictors names, in its order. A pattern passes over the columns of
/// responses and of --by.
std::vector<int> predictor_columns(const Table& table, const Arguments& arguments,
                                   const std::vector<int>& labelled) {
  std::set<int> taken(labelled.begin(), labelled.end());
  for (const std::string& name : arguments.list("--by")) taken.insert(table.column(name, "--by"));
  // In an export, a variable such as x_offset is not a coefficient.
  const bool coefficients_only = !arguments.has("--predictors") && is_export(table);
  std::vector<int> columns;
  for (const std::string& pattern : arguments.list("--predictors", "x*")) {
    for (const int column : in_number_order(table, table.columns(pattern, "--predictors"))) {
      if (coefficients_only && !is_trial_column(table.names()[column])) continue;
      // R calls its column of row numbers X.
      if (!arguments.has("--predictors") && lower(table.names()[column]) == "x" &&
          table.find("x*").size() > 1)
        continue;
      if (taken.insert(column).second) columns.push_back(column);
    }
  }
  if (columns.empty()) {
    throw BadInput(table.header_place(), "no column is left to predict the response",
                   "Name the stimulus's columns with --predictors");
  }
  if (std::ssize(columns) > most_predictors && !arguments.has("--width")) {
    throw BadInput(table.header_place(),
                   fmt::format("there are {} predictors, and a regression takes at most {}",
                               columns.size(), most_predictors),
                   "Name fewer with --predictors or, if they are pixels, give the image's --width");
  }
  return columns;
}

ClassificationData classification_rows(const Table& table, const std::vector<int>& rows,
                                       const std::vector<int>& predictors,
                                       const TwoWayColumns& responses) {
  ClassificationData data;
  const auto count = static_cast<int>(rows.size());
  data.trials = BinaryData(count, static_cast<int>(predictors.size()));
  for (const int column : predictors) data.names.push_back(table.names()[column]);
  for (int t = 0; t < count; ++t) {
    const bool said = responses.positive.front()[rows[t]];
    data.trials.y[t] = said ? 1 : 0;
    if (responses.positive.size() > 1) data.counts.add(responses.positive.back()[rows[t]], said);
  }
  const int share = std::max(64, 50'000 / data.trials.predictors());
  parallel_for((count + share - 1) / share, [&](int part) {
    for (int t = part * share; t < std::min(count, (part + 1) * share); ++t) {
      for (int j = 0; j < data.trials.predictors(); ++j)
        data.trials.x(t, j) = table.number(rows[t], predictors[j]);
    }
  });
  return data;
}

/// The rank of each row's value in a column, as values_in() gives it; all 0 without a column.
std::vector<int> ranks_in(const Table& table, const std::vector<int>& rows,
                          const std::vector<int>& columns) {
  return columns.empty() ? std::vector<int>(table.rows())
                         : values_in(table, rows, columns.front()).ranks;
}

/// A phase starts wherever the --phase column changes. Refuses to run subjects together.
std::vector<TrackPhase> track_phases(const Table& table, const std::vector<int>& rows,
                                     const Arguments& arguments) {
  constexpr int shortest_phase = 20;
  const auto changes = [&](const std::vector<int>& ranks, int t) {
    return ranks[rows[t]] != ranks[rows[t - 1]];
  };
  const std::vector<int> subject = ranks_in(table, rows, table.find("subject"));
  const std::vector<int> phase =
      ranks_in(table, rows,
               arguments.has("--phase") ? table.columns(arguments.text("--phase"), "--phase")
                                        : std::vector<int>{});
  std::vector<TrackPhase> phases(1);
  for (int t = 1; t < std::ssize(rows); ++t) {
    if (changes(subject, t)) {
      throw BadInput(table.place(rows[t]), "another subject starts here, and a track follows one",
                     "Add --by subject");
    }
    if (changes(phase, t)) phases.push_back({phases.back().number + 1, t});
    if (std::ssize(phases) > 1 + std::ssize(rows) / shortest_phase) {
      throw BadInput(
          table.place(rows[t]),
          fmt::format("the column of --phase changes more often than every {} trials",
                      shortest_phase),
          "Name a column that stays the same for long runs of trials, or split them with --by");
    }
  }
  return phases;
}

void refuse_mixed_options(const Arguments& arguments, const ImageOptions& options) {
  const auto refuse = [](bool wrong, const char* option, const char* cause, const char* remedy) {
    if (wrong) throw BadInput(Place(option), cause, remedy);
  };
  const bool track = arguments.has("--track");
  const bool pixels = arguments.has("--width");
  refuse(track && pixels, "--width", "a track follows features, not an image",
         "Remove --width or --track");
  refuse(track && arguments.has("--method"), "--method", "a track has a prior of its own",
         "Remove --method or --track");
  refuse(!track && arguments.has("--phase"), "--phase", "phases matter only to a track",
         "Add --track, or fit each phase with --by");
  refuse(pixels && !options.suits_pixels(), "--method",
         "this method takes no account of an image's shape", "Remove --width or --method");
  refuse(!pixels && !options.suits_features(), "--method",
         "this method is for the pixels of an image", "Give the pixels in a row with --width");
}

void run_fit_classification(const Arguments& arguments) {
  ImageOptions options = arguments.read(read_image_options);
  refuse_mixed_options(arguments, options);
  const std::optional<int> width = arguments.get<int>("--width", {1, 1 << 20});
  const std::string response = arguments.text("--response", "response");
  std::vector<std::string> wanted = arguments.list("--predictors", "x*");
  wanted.push_back(response);
  const Table table = read_fit_table(arguments, wanted);

  std::vector<int> labelled{table.column(response, "--response")};
  if (arguments.has("--truth") ||
      (is_export(table) && !arguments.has("--response") && !table.find("expected").empty()))
    labelled.push_back(table.column(arguments.text("--truth", "expected"), "--truth"));
  const std::vector<int> predictors = predictor_columns(table, arguments, labelled);
  if (width && predictors.size() % *width != 0) {
    throw BadInput(
        table.header_place(),
        fmt::format("{} predictors do not make whole rows of {} pixels", predictors.size(), *width),
        "Check --width and --predictors");
  }
  std::vector<int> needed = labelled;
  needed.insert(needed.end(), predictors.begin(), predictors.end());
  const std::vector<int> rows = rows_with(table, needed);
  const TwoWayColumns responses = read_two_way(table, rows, labelled, arguments);
  if (responses.positive_label != "1" && !responses.positive_label.empty())
    say(fmt::format("Positive weights favour the response {}.", quote(responses.positive_label)));

  Progress progress("Fitting pixels");
  options.count_steps = progress.counter();
  const auto fit = [&](const std::vector<int>& own) -> std::vector<Result> {
    const ClassificationData data = classification_rows(table, own, predictors, responses);
    if (arguments.has("--track"))
      return {fit_template_track(data, track_phases(table, own, arguments), options.link)};
    if (width) {
      std::vector<int> truths;
      for (std::size_t t = 0; t < own.size() && labelled.size() > 1; ++t)
        truths.push_back(responses.positive.back()[own[t]] ? 1 : 0);
      return {fit_pixel_table(data, truths, *width, options)};
    }
    Result result = fit_classification(data, options.regression());
    if (result.status == Status::ok) result.figures.push_back(weights_figure(result));
    return {result};
  };
  print_results(fit_each(group_rows(table, rows, arguments.list("--by")), fit), arguments);
}

}  // namespace

Command fit_classification_command() {
  const std::vector<Option> columns{
      {"--response", "COL", "The column of responses. Default: response."},
      {"--predictors", "COL,...",
       "The stimulus's columns, in which * stands for any text. Default: 'x*', but for a bare X "
       "among them."},
      {"--truth", "COL", "The column of right answers, which gives d'."},
      positive_option(),
      {"--width", "N", "The predictors are the pixels of an image, top row first, N to a row."},
      {"--track", "", "Follow the template over the rows, which are trials in the order run."},
      {"--phase", "COL", "With --track: allow a jump wherever this column changes."}};
  return {"fit classification", "Fit a classification image to a table with one row a trial.",
          fit_options() + columns + options_of(read_image_options), run_fit_classification};
}

}  // namespace dipper
