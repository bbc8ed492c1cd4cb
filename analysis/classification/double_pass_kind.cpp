#include "analysis/analysis.hpp"
#include "analysis/classification/pixel_trials.hpp"
#include "analysis/classification/study_double_pass.hpp"

namespace dipper {
namespace {

std::optional<Figure> efficiency_split_figure(const std::vector<Result>& results) {
  Plot plot{{.label = "share of the ideal's efficiency", .includes = {0, 1}, .percent = true}};
  for (const char* name : {"achieved", "lost to internal noise", "lost to a wrong template"})
    plot.series.push_back({name, Series::Style::stacked});
  for (const Result& result : results) {
    if (result.find("lost_to_template") == nullptr) continue;
    const auto place = static_cast<double>(plot.y.categories.size());
    const double noise = result.interval("lost_to_internal_noise").value;
    const double wrong = result.interval("lost_to_template").value;
    plot.y.categories.push_back(result.group.empty() ? "all trials" : to_label(result.group));
    plot.series[0].add(1 - noise - wrong, place);
    plot.series[1].add(noise, place);
    plot.series[2].add(wrong, place);
  }
  if (plot.y.categories.empty()) return std::nullopt;
  return Figure{"Where efficiency is lost",
                "What is lost to the template would remain if the subject had no internal noise.",
                plot};
}

class DoublePassAnalysis final : public Analysis {
 public:
  DoublePassAnalysis(Fields& fields, const AnalysisContext& context)
      : by_(read_grouping(fields, context.protocol, "none")) {
    if (context.protocol == nullptr) return;
    if (!context.protocol->arrangement.double_pass) {
      fields.mistake("kind", "the double_pass analysis needs each stimulus to be shown twice",
                     "Add `double_pass: true` to the procedure, or remove this analysis");
    }
    if (context.protocol->task.alternatives.size() > 2) {
      fields.mistake("kind", "the double_pass analysis needs a task with two alternatives",
                     "Use such a task, or remove this analysis");
    }
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    std::vector<Result> results;
    for (const Group& group : groups_with_noise(group_trials(data, by_)))
      results.push_back(fit_study_double_pass(data, group));
    if (auto figure = efficiency_split_figure(results))
      results.back().figures.push_back(std::move(*figure));
    return results;
  }

 private:
  std::vector<std::string> by_;
};

}  // namespace

AnalysisKind double_pass_kind() {
  return {
      "double_pass",
      "Internal over external noise, from trials that were shown twice, and how much efficiency "
      "that noise and a wrong template each lose.",
      make_analysis<DoublePassAnalysis>};
}

}  // namespace dipper
