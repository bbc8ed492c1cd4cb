// The traditional reading of a staircase: the mean level at its later reversals.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/psychometric/group_summary.hpp"
#include "analysis/psychometric/study_counts.hpp"
#include "core/text.hpp"
#include "protocols/procedures/staircase.hpp"
#include "protocols/sequencer.hpp"

namespace dipper {
namespace {

Plot staircase_plot(const StaircaseRun& run, std::span<const Answer> answers, Axis levels) {
  Series track{.style = Series::Style::faint};
  Series successes{"success", Series::Style::points, 0};
  Series failures{"failure", Series::Style::hollow, 1};
  for (int i = 0; i < std::ssize(answers); ++i) {
    track.add(i + 1, answers[i].level);
    (answers[i].success == true ? successes : failures).add(i + 1, answers[i].level);
  }
  levels.logarithmic = run.in_ratios;
  return {
      {.label = "trial", .whole_numbers = true}, std::move(levels), {track, successes, failures}};
}

class StaircaseAnalysis final : public Analysis {
 public:
  StaircaseAnalysis(Fields& fields, const AnalysisContext& context)
      : averaged_(fields.maybe<int>(
            {"reversals",
             "How many of the last reversals are averaged. The default is the largest even number "
             "that follow the last change of step size.",
             required,
             {2}})) {
    if (context.protocol == nullptr) return;
    const auto is_other = [](const auto& procedure) {
      return procedure && !replay_staircase(*procedure, {});
    };
    if (std::ranges::any_of(context.protocol->procedures, is_other)) {
      fields.mistake("", "the staircase analysis needs a staircase procedure",
                     "Use the `psychometric` analysis");
    }
    if (context.protocol->sessions > 1 && !context.protocol->split) by_.emplace_back("session");
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    std::vector<Result> results;
    std::vector<Panels::Panel> panels;
    bool in_ratios = false;
    for (const Group& group : group_trials(data, by_)) {
      // Conditions that are written alike share a key, and each has its own staircase.
      std::map<int, std::vector<Answer>> tracks;
      const Protocol& protocol = *group.trials.back()->sitting->protocol;
      for (const Observation* trial : group.trials) {
        const Answer answer = answer_of(protocol, trial->session(), trial->record);
        const TrialPlan& plan = trial->record.plan;
        if (answer.success && plan.draws_of == plan.trial)
          tracks[answer.condition].push_back(answer);
      }
      for (const auto& [condition, answers] : tracks) {
        const Procedure& procedure = *protocol.procedures[condition];
        const StaircaseRun run = replay_staircase(procedure, answers).value();
        const Unit unit = procedure.levels().back().unit;
        Result& result = results.emplace_back(read_run(run, answers, unit));
        result.group = group.key;
        if (tracks.size() > 1)
          result.group.push_back(GroupValue::numbered("condition", condition + 1));
        Plot plot = staircase_plot(run, answers, Axis::of(protocol.arrangement.vary, unit, false));
        if (result.status == Status::ok)
          plot.guides.push_back({Guide::At::y, result.interval("threshold").value});
        panels.push_back({to_label(result.group), std::move(plot)});
        in_ratios = run.in_ratios;
      }
    }
    if (results.empty()) return results;
    summarise_groups(results, "threshold", in_ratios);
    results.back().figures.push_back(figure_of(
        "Staircase", "The level line is the mean of the last reversals.", std::move(panels)));
    return results;
  }

  [[nodiscard]] std::vector<Result> combine(
      std::span<const SubjectResults> subjects) const override {
    return means_across(subjects, "threshold",
                        subjects.front().data.protocol->procedures.front()->traits().logarithmic);
  }

 private:
  [[nodiscard]] Result read_run(const StaircaseRun& run, std::span<const Answer> answers,
                                Unit unit) const {
    const auto turns = static_cast<int>(run.reversals.size());
    const int averaged = averaged_.value_or(std::max(2, (turns - run.step_sizes + 1) / 2 * 2));
    Result result{.estimates = {{"trials", "trials", static_cast<double>(answers.size())},
                                {"reversals", "reversals", static_cast<double>(turns)}}};
    if (turns < averaged + (averaged_ ? 0 : run.step_sizes - 1)) {
      return result.undetermined(fmt::format("the staircase turned only {}. Give it more trials",
                                             count_of(turns, "time")));
    }
    const double threshold = mean_of_reversals(run, answers, turns - averaged);
    const std::string at = Measure{run.target, Unit::fraction}.label();
    result.estimates.push_back({.name = "threshold",
                                .label = "threshold at " + at,
                                .value = threshold,
                                .more = {{"criterion", run.target}},
                                .unit = unit});
    result.estimates.push_back({"reversals_averaged", "averaged", static_cast<double>(averaged)});
    result.finding = fmt::format("The staircase, which aims at {} success, settled at {}.", at,
                                 Measure{threshold, unit}.label());
    if (run.held_at_limit > 0) {
      result.warnings.emplace_back(
          "a limit held the staircase back, so its threshold may be biased. Widen `limits` if the "
          "station allows");
    }
    return result;
  }

  std::optional<int> averaged_;
  std::vector<std::string> by_{"condition"};
};

}  // namespace

AnalysisKind staircase_analysis_kind() {
  return {"staircase",
          "Each staircase's track, and the mean of its last reversals. For a threshold with an "
          "interval, use `psychometric`.",
          make_analysis<StaircaseAnalysis>};
}

}  // namespace dipper
