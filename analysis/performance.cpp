#include <algorithm>
#include <iterator>
#include <map>

#include "analysis/analysis.hpp"
#include "analysis/classification/discrimination.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

Result performance_in(const Group& group) {
  std::vector<double> times;
  times.reserve(group.trials.size());
  for (const Observation* trial : group.trials) times.push_back(trial->record.rt);
  return {.group = group.key,
          .estimates = {
              {"trials", "trials", static_cast<double>(times.size())},
              Estimate::of("proportion_correct", "correct", proportion_correct(group.trials),
                           Unit::fraction),
              Estimate::of("median_rt", "median response time", median(times), Unit::seconds)}};
}

/// Empty unless several groups differ in one number.
std::optional<Figure> accuracy_curve(const std::vector<Result>& results) {
  Series accuracy;
  for (const Result& result : results) {
    if (result.group.size() != 1 || !result.group[0].number) return std::nullopt;
    accuracy.add(result.group[0].number.value_or(0), result.interval("proportion_correct"));
  }
  if (results.size() < 2) return std::nullopt;
  const std::string& name = results.front().group[0].name;
  return Figure{"Accuracy by " + name, "The band is the 95% interval.",
                Plot{{.label = name, .whole_numbers = is_period(name) || name == "expected"},
                     {.label = "correct", .includes = {1}, .percent = true},
                     {accuracy}}};
}

/// The confusion matrix: a result for each right answer, with a count of each response.
std::vector<Result> confusions_in(const DataSet& data) {
  const std::vector<Task::Alternative>& choices = data.protocol->task.alternatives;
  Plot plot{{.label = "response"}, {.label = "right answer"}};
  HeatMap map{{.label = "share of the row's trials", .includes = {0, 1}, .percent = true}};
  std::vector<Result> results;
  for (const Task::Alternative& expected : choices) {
    std::map<std::string, double> given;
    Observations trials;
    for (const Observation& trial : data.trials) {
      if (trial.record.expected != expected.name) continue;
      ++given[trial.record.response.value_or("")];
      trials.push_back(&trial);
    }
    const auto count = static_cast<double>(trials.size());
    Result& result = results.emplace_back(Result{.analysis = "confusions",
                                                 .group = {{"expected", expected.name}},
                                                 .estimates = {{"trials", "trials", count}}});
    if (count > 0)
      result.estimates.push_back(
          Estimate::of("hit_rate", "correct", proportion_correct(trials), Unit::fraction));
    for (const Task::Alternative& response : choices) {
      result.estimates.push_back(
          {"said_" + response.name, quote(response.name), given[response.name]});
      map.values.push_back(given[response.name] / count);
    }
    map.x.push_back(static_cast<double>(map.x.size()));
    plot.x.categories.push_back(expected.name);
  }
  map.y = map.x;
  plot.y.categories = plot.x.categories;
  plot.heat_map = std::move(map);
  results.back().figures.push_back(
      {"Confusions", "Over all conditions, levels and sessions.", std::move(plot)});
  return results;
}

class Performance final : public Analysis {
 public:
  Performance(Fields& fields, const AnalysisContext& context)
      : by_(read_grouping(fields, context.protocol, "session")) {}

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    std::vector<Result> results;
    for (const Group& group : group_trials(data, by_)) results.push_back(performance_in(group));
    if (auto curve = accuracy_curve(results)) results.back().figures.push_back(std::move(*curve));
    if (data.protocol->task.alternatives.size() > 2)
      std::ranges::move(confusions_in(data), std::back_inserter(results));
    return results;
  }

 private:
  std::vector<std::string> by_;
};

}  // namespace

AnalysisKind performance_kind() {
  return {"performance",
          "The proportion correct and the median response time, and the confusion matrix if there "
          "are more than two choices. A protocol with no analyses gets this one.",
          make_analysis<Performance>};
}

}  // namespace dipper
