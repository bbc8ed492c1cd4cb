// The traditional reading of a staircase: the mean level at its later reversals.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/psychometric/group_summary.hpp"
#include "analysis/psychometric/levels.hpp"
#include "analysis/psychometric/study_counts.hpp"
#include "core/text.hpp"
#include "protocols/procedures/staircase.hpp"
#include "protocols/sequencer.hpp"

namespace dipper {
namespace {

Answer answer_to(const Observation& trial) {
  return answer_of(*trial.sitting->protocol, trial.session(), trial.record);
}

Plot staircase_plot(std::span<const Answer> answers, Axis levels) {
  Series track{.style = Series::Style::faint};
  Series successes{"success", Series::Style::points, 0};
  Series failures{"failure", Series::Style::hollow, 1};
  for (int i = 0; i < std::ssize(answers); ++i) {
    track.add(i + 1, answers[i].level);
    (answers[i].success == true ? successes : failures).add(i + 1, answers[i].level);
  }
  return {
      {.label = "trial", .whole_numbers = true}, std::move(levels), {track, successes, failures}};
}

/// A guesser drives a staircase on correct answers to its limit, but lets one on a response wander,
/// and its reversals then have a mean all the same.
void check_for_guessing(Result& result, const Observations& trials) {
  const std::string& level = trials.back()->sitting->protocol->arrangement.vary;
  const PsychometricModel model = model_for(trials, level);
  if (!model.equal_asymptotes) return;
  const std::vector<Level> levels = levels_of(counts_of(trials, level), model);
  if (const std::string flaw = flaw_in(levels, model); !flaw.empty()) {
    std::erase_if(result.estimates, [](const Estimate& one) { return one.name == "threshold"; });
    result.finding.clear();
    result.undetermined(flaw);
  } else if (const std::string doubt = doubt_in(levels, model); !doubt.empty()) {
    result.warnings.push_back(doubt);
  }
}

/// One staircase.
struct TrackReading {
  Observations trials;
  Result result;
  Plot plot;
  bool in_ratios = false;
};

/// The mean threshold of the staircases that have one.
Result mean_of_tracks(const std::vector<const TrackReading*>& tracks) {
  const bool in_ratios = tracks.front()->in_ratios;
  Result result;
  std::optional<Estimate> threshold;
  double sum = 0;
  double count = 0;
  for (const TrackReading* track : tracks) {
    for (const std::string& warning : track->result.warnings)
      result.warnings.push_back(to_label(track->result.group) + ": " + warning);
    if (track->result.status != Status::ok) continue;
    threshold = *track->result.find("threshold");
    const double value = threshold->value.values.front();
    sum += in_ratios ? std::log(value) : value;
    ++count;
  }
  result.estimates = {{"staircases", "staircases", count}};
  if (!threshold) return result.undetermined("no staircase has a threshold");
  const Measure mean{in_ratios ? std::exp(sum / count) : sum / count, threshold->unit};
  threshold->value = mean.value;
  result.estimates.push_back(*threshold);
  result.finding = fmt::format("The staircases' mean {} is {}.", threshold->label, mean.label());
  return result;
}

std::vector<Result> means_of_groups(const std::vector<Group>& groups,
                                    const std::vector<TrackReading>& tracks) {
  std::vector<Result> results;
  for (const Group& group : groups) {
    const std::set members(group.trials.begin(), group.trials.end());
    std::vector<const TrackReading*> own;
    for (const TrackReading& track : tracks) {
      const auto inside = std::ranges::count_if(
          track.trials, [&](const Observation* trial) { return members.contains(trial); });
      if (inside == 0) continue;
      if (inside < std::ssize(track.trials)) {
        return {Result().undetermined(
            "a staircase runs through several of these groups. Group by the conditions' names")};
      }
      own.push_back(&track);
    }
    if (!own.empty()) results.emplace_back(mean_of_tracks(own)).group = group.key;
  }
  return results;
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
    const std::vector<std::string> by = read_grouping(fields, context.protocol, "condition");
    if (fields.has("by")) by_ = by;
    if (context.protocol == nullptr) return;
    const auto is_other = [](const auto& procedure) {
      return procedure && !replay_staircase(*procedure, {});
    };
    if (std::ranges::any_of(context.protocol->procedures, is_other)) {
      fields.mistake("", "the staircase analysis needs a staircase procedure",
                     "Use the `psychometric` analysis");
    }
    if (context.protocol->sessions > 1 && !context.protocol->split)
      tracks_by_.emplace_back("session");
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    const std::vector<TrackReading> tracks = read_tracks(data);
    if (tracks.empty()) return {};
    std::vector<Result> results;
    std::vector<Panels::Panel> panels;
    for (const TrackReading& track : tracks) {
      results.push_back(track.result);
      panels.push_back({to_label(track.result.group), track.plot});
    }
    if (by_) results = means_of_groups(group_trials(data, *by_), tracks);
    summarise_groups(results, "threshold", tracks.front().in_ratios);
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
  [[nodiscard]] std::vector<TrackReading> read_tracks(const DataSet& data) const {
    std::vector<TrackReading> tracks;
    for (const Group& group : group_trials(data, tracks_by_)) {
      // Conditions that are written alike share a key, and each has its own staircase.
      std::map<int, Observations> by_condition;
      for (const Observation* trial : group.trials) {
        const TrialPlan& plan = trial->record.plan;
        if (answer_to(*trial).success && plan.draws_of == plan.trial)
          by_condition[plan.condition].push_back(trial);
      }
      for (const auto& [condition, trials] : by_condition) {
        GroupKey& key = tracks.emplace_back(read_track(trials)).result.group = group.key;
        if (by_condition.size() > 1) key.push_back(GroupValue::numbered("condition", condition));
      }
    }
    return tracks;
  }

  [[nodiscard]] TrackReading read_track(const Observations& trials) const {
    const Protocol& protocol = *trials.back()->sitting->protocol;
    std::vector<Answer> answers;
    for (const Observation* trial : trials) answers.push_back(answer_to(*trial));
    const Procedure& procedure = *protocol.procedures[answers.front().condition];
    const StaircaseRun run = replay_staircase(procedure, answers).value();
    const Unit unit = unit_of(trials, protocol.arrangement.vary);
    TrackReading track{
        trials, read_run(run, answers, unit),
        staircase_plot(answers, Axis::of(protocol.arrangement.vary, unit, run.in_ratios)),
        run.in_ratios};
    if (track.result.status == Status::ok) check_for_guessing(track.result, trials);
    if (track.result.status == Status::ok)
      track.plot.guides.push_back({Guide::At::y, track.result.interval("threshold").value});
    return track;
  }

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
  std::vector<std::string> tracks_by_{"condition"};
  std::optional<std::vector<std::string>> by_;  // without it, each staircase has its own result
};

}  // namespace

AnalysisKind staircase_analysis_kind() {
  return {"staircase",
          "Each staircase's track, and the mean of its last reversals; with `by`, the mean of each "
          "group's staircases. For a threshold with an interval, use `psychometric`.",
          make_analysis<StaircaseAnalysis>};
}

}  // namespace dipper
