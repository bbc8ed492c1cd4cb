#include <fmt/core.h>

#include <algorithm>

#include "analysis/level_unit.hpp"
#include "analysis/psychometric/detection.hpp"
#include "analysis/psychometric/group_summary.hpp"
#include "analysis/psychometric/study_counts.hpp"

namespace dipper {
namespace {

/// A trial keeps a level of 5% as 0.05, and one of 36 arcsec as 0.01 deg.
GroupKey with_level_unit(GroupKey key, const Protocol& protocol) {
  const Unit unit = level_unit(protocol);
  const ShownUnit shown = shown_unit(unit);
  for (GroupValue& value : key) {
    if (value.name != protocol.arrangement.vary || !value.number || shown.times == 1) continue;
    value.text = fmt::format("{:.4g}{}{}", shown.times * *value.number,
                             unit == Unit::fraction ? "" : " ", shown.symbol);
  }
  return key;
}

class SignalDetection final : public Analysis {
 public:
  SignalDetection(Fields& fields, const AnalysisContext& context)
      : by_(read_grouping_along(fields, context.protocol, {})) {
    if (context.protocol == nullptr || fields.has("by")) return;
    // Sensitivity depends on the level, so a mixture of levels has no one d'.
    const auto& procedure = context.protocol->procedures.front();
    if (procedure && procedure->levels().size() > 1)
      by_.push_back(context.protocol->arrangement.vary);
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    const Task& task = data.protocol->task;
    std::vector<Result> results;
    std::vector<Plot> rocs;
    for (const Group& group : group_trials(data, by_)) {
      DetectionCounts counts;
      RatingCounts ratings{std::vector<double>(task.responses.size()),
                           std::vector<double>(task.responses.size())};
      int correct = 0;
      for (const Observation* trial : group.trials) {
        const bool signal = trial->record.plan.alternative == 0;
        counts.add(signal, trial->record.correct == signal);
        correct += trial->record.correct ? 1 : 0;
        const Task::Response* response = task.response_named(trial->record.response.value_or(""));
        if (response != nullptr)
          ++(signal ? ratings.signal : ratings.blank)[response - task.responses.data()];
      }
      const auto alternatives = static_cast<int>(task.alternatives.size());
      // A classification's choices are the stimuli themselves; other tasks show target and foil
      // together.
      const bool forced_choice = !task.is_detection && task.contents.front().choice.empty();
      results.push_back(
          alternatives > 2
              ? forced_choice_result(correct, static_cast<int>(group.trials.size()), alternatives)
              : detection_result(counts, forced_choice));
      results.back().group = with_level_unit(group.key, *data.protocol);
      if (task.is_detection && task.responses.size() > 2)
        rocs.push_back(add_roc(results.back(), ratings));
    }
    add_detection_figures(results, std::move(rocs));
    return results;
  }

  [[nodiscard]] std::vector<Result> combine(
      std::span<const SubjectResults> subjects) const override {
    return means_across(subjects, "d_prime", false);
  }

 private:
  std::vector<std::string> by_;
};

}  // namespace

AnalysisKind signal_detection_kind() {
  return {"signal_detection",
          "d' and the criterion at each level, and the ROC if the task has ratings.",
          make_analysis<SignalDetection>};
}

}  // namespace dipper
