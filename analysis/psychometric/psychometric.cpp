#include <algorithm>
#include <map>

#include "analysis/psychometric/fit_result.hpp"
#include "analysis/psychometric/group_summary.hpp"
#include "analysis/psychometric/study_counts.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "protocols/twin_stimuli.hpp"

namespace dipper {
namespace {

/// Whether the task's two alternatives lie on either side of 0, with the level as their distance
/// from it. So it is with an offset to the left or to the right.
bool has_two_sides(const Protocol& protocol) {
  const Task& task = protocol.task;
  if (task.is_detection || task.alternatives.size() != 2) return false;
  const bool distances = std::ranges::all_of(protocol.procedures, [](const auto& procedure) {
    if (procedure->levels().empty()) return false;
    const Measure lowest = procedure->levels().front();
    return lowest.value >= 0 && lowest.unit != Unit::decibels &&
           procedure->traits().response.empty() && !procedure->traits().decreasing;
  });
  return distances && !has_twin_stimuli(protocol);
}

class PsychometricAnalysis final : public Analysis {
 public:
  PsychometricAnalysis(Fields& fields, const AnalysisContext& context) : options_(fields) {
    const Protocol* protocol = context.protocol;
    level_ = fields
                 .maybe<std::string>({"level",
                                      "The variable along the function. The default is the one "
                                      "that the procedure varies."})
                 .value_or(protocol != nullptr ? protocol->arrangement.vary : "");
    response_ = fields
                    .maybe<std::string>({"response",
                                         "Count this response instead of correct answers, as for "
                                         "a point of subjective equality."})
                    .value_or("");
    signed_ = fields.maybe<bool>(
        {"signed",
         "Take the level as negative on trials in which `response` is the wrong answer. It is the "
         "default for a choice between two stimuli whose levels are not below 0."});
    pool_ = static_cast<Pooling>(fields.choice(
        {"pool",
         "Trials at one level make one count: all of them, or those of each session or block, "
         "which lets the overdispersion show a drift.",
         "level"},
        {"level", "session", "block"}));
    by_ = read_grouping_along(fields, protocol, {level_});
    if (protocol == nullptr) return;
    check_variable(fields, "level", level_, *protocol);
    if (!response_.empty() && protocol->task.response_named(response_) == nullptr) {
      fields.mistake("response", quote(response_) + " is not one of the task's responses",
                     "Name a choice, or an interval's number");
    }
    if (signed_ == true && response_.empty()) {
      fields.mistake("signed", "a signed level needs a response to count",
                     "Name the response of the positive side with `response`");
    }
    if (!options_.compare().empty()) group_by_compared(fields, *protocol);
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    const std::vector<Group> groups = group_trials(data, by_);
    std::vector<FittedGroup> fitted(groups.size());
    parallel_for(static_cast<int>(groups.size()), [&](int i) { fitted[i] = fit(groups[i]); });
    return psychometric_results(std::move(fitted), options_);
  }

  [[nodiscard]] std::vector<Result> combine(
      std::span<const SubjectResults> subjects) const override {
    // A point of equality may lie on either side of 0; a threshold varies between people in ratio.
    const Observation& last = subjects.front().data.trials.back();
    const PsychometricModel model =
        options_.applied_to(model_of({&last}, is_signed(*last.sitting->protocol)));
    return means_across(subjects, "threshold", !model.equal_asymptotes || model.logarithmic());
  }

 private:
  enum class Pooling { level, session, block };

  void group_by_compared(Fields& fields, const Protocol& protocol) {
    const std::string& name = options_.compare();
    if (!is_period(name) && name != "expected") check_variable(fields, "compare", name, protocol);
    // Phases that differ in the name could not be compared if they were also kept apart.
    const auto sets_name = [&](const Phase& phase) { return phase.set.find(name) != nullptr; };
    if (!fields.has("by") && std::ranges::any_of(protocol.phases, sets_name))
      std::erase(by_, "phase");
    const bool in_condition = std::ranges::count(by_, "condition") > 0 &&
                              protocol.conditions.front().find(name) != nullptr;
    if (!in_condition && std::ranges::count(by_, name) == 0) by_.push_back(name);
  }

  [[nodiscard]] bool is_signed(const Protocol& protocol) const {
    if (signed_) return *signed_;
    return !response_.empty() && level_ == protocol.arrangement.vary && has_two_sides(protocol);
  }

  [[nodiscard]] PsychometricModel model_of(const Observations& trials, bool has_sign) const {
    PsychometricModel model = model_for(trials, level_, response_);
    if (has_sign) model.sigmoid = Sigmoid::normal;
    return model;
  }

  [[nodiscard]] FittedGroup fit(const Group& group) const {
    const Observation& last = *group.trials.back();
    const Protocol& protocol = *last.sitting->protocol;
    const Procedure& procedure = *protocol.procedures[last.record.plan.condition - 1];
    const bool has_sign = is_signed(protocol);
    LevelNames names{has_sign ? "signed " + level_ : level_, unit_of(group.trials, level_)};
    const std::string counted = response_.empty() ? procedure.traits().response : response_;
    if (!counted.empty() || protocol.task.is_detection)
      names.counted = quote(counted.empty() ? "yes" : counted);
    return fit_group(group.key, pooled(group.trials, has_sign), model_of(group.trials, has_sign),
                     options_, names);
  }

  [[nodiscard]] std::vector<Count> pooled(const Observations& trials, bool has_sign) const {
    std::vector<Count> counts = counts_of(trials, level_, response_);
    for (std::size_t i = 0; has_sign && i < trials.size(); ++i) {
      if (trials[i]->record.expected != response_ && counts[i].level != Count::blank)
        counts[i].level = -counts[i].level;
    }
    if (pool_ == Pooling::level) return counts;
    std::vector<int> blocks;
    std::map<std::pair<int, int>, int> numbers;
    for (const Observation* trial : trials) {
      const int block = pool_ == Pooling::block ? trial->record.plan.block : 0;
      blocks.push_back(
          numbers.try_emplace({trial->session(), block}, numbers.size()).first->second);
    }
    return pool_within(counts, blocks);
  }

  PsychometricOptions options_;
  std::string level_;
  std::string response_;
  std::optional<bool> signed_;
  Pooling pool_ = Pooling::level;
  std::vector<std::string> by_;
};

}  // namespace

AnalysisKind psychometric_kind() {
  return {"psychometric",
          "The threshold, width and lapse rate of a psychometric function, by a Bayesian "
          "beta-binomial fit. The task and the procedure set the defaults.",
          make_analysis<PsychometricAnalysis>};
}

}  // namespace dipper
