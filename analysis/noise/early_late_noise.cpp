#include "analysis/noise/fitter.hpp"
#include "analysis/psychometric/group_summary.hpp"

namespace dipper {
namespace {

class EarlyLateNoise final : public Analysis {
 public:
  EarlyLateNoise(Fields& fields, const AnalysisContext& context)
      : settings_(read_noise_fit_settings(fields)),
        by_(read_grouping(fields, context.protocol, "none")),
        count_steps_(context.count_steps) {
    if (context.protocol != nullptr) check_noise_fit(*context.protocol, settings_, fields);
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    const NoiseFitter& fitter = fitter_for(data);
    std::vector<Result> results;
    for (const Group& group : group_trials(data, by_)) {
      results.push_back(fitter.fit_answers(answers_in(group.trials)));
      results.back().group = group.key;
      results.back().name_group();
    }
    return results;
  }

  [[nodiscard]] std::vector<Result> combine(
      std::span<const SubjectResults> subjects) const override {
    // Only fits whose status is ok count, and those have both betas.
    std::vector<Result> results = means_across(subjects, "beta_early", true);
    const std::vector<Result> late = means_across(subjects, "beta_late", true);
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i].estimates.push_back(*late[i].find("beta_late"));
      if (!late[i].finding.empty()) results[i].finding += " " + late[i].finding;
    }
    return results;
  }

 private:
  /// Trials that differ only in their timing, as by a random gap, show one stimulus.
  static std::vector<AnsweredSight> answers_in(const Observations& trials) {
    const std::set<std::string> shown = names_shown(*trials.front()->sitting->protocol);
    std::vector<AnsweredSight> rows;
    std::map<std::tuple<double, int, int, std::string>, std::size_t> places;
    for (const Observation* trial : trials) {
      const Protocol* protocol = trial->sitting->protocol.get();
      const TrialPlan& plan = trial->record.plan;
      std::string values;
      for (const Node& value : plan.variables.map().items) {
        if (shown.contains(value.key))
          (values += value.is_text() ? value.text : to_json(value)) += '\0';
      }
      const auto [place, is_new] =
          places.try_emplace({protocol->station.scale().pixels_per_degree, trial->phase(),
                              plan.condition, std::move(values)},
                             rows.size());
      if (is_new) {
        rows.push_back({{protocol, plan.variables},
                        plan.condition - 1,
                        trial->phase() - 1,
                        {trial->level().value_or(0)}});
      }
      rows[place->second].count += {.successes = trial->record.correct ? 1.0 : 0, .trials = 1};
    }
    return rows;
  }

  const NoiseFitter& fitter_for(const DataSet& data) const {
    const std::lock_guard lock(mutex_);
    const std::pair key(data.design, data.protocol->station.scale().pixels_per_degree);
    return fitters_.try_emplace(key, data.protocol, settings_, count_steps_).first->second;
  }

  NoiseFitSettings settings_;
  std::vector<std::string> by_;
  StepCounter count_steps_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, double>, NoiseFitter> fitters_;
};

}  // namespace

AnalysisKind early_late_noise_kind() {
  return {"early_late_noise",
          "The noise before a vision model and the noise after it (Malo et al.), from one fit to "
          "all conditions.",
          make_analysis<EarlyLateNoise>};
}

}  // namespace dipper
