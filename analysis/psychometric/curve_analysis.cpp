#include "analysis/psychometric/curve_analysis.hpp"

#include <fmt/core.h>

#include "analysis/fits/log_scale.hpp"
#include "analysis/psychometric/group_summary.hpp"
#include "analysis/psychometric/study_counts.hpp"
#include "core/parallel.hpp"

namespace dipper {
namespace {

class CurveAnalysis final : public Analysis {
 public:
  CurveAnalysis(Fields& fields, const AnalysisContext& context, CurveKind kind)
      : kind_(std::move(kind)), along_(fields.get<std::string>(kind_.along)) {
    const std::string level = context.protocol != nullptr ? context.protocol->arrangement.vary : "";
    by_ = read_grouping_along(fields, context.protocol, {along_, level});
    if (context.protocol == nullptr) return;
    check_variable(fields, kind_.along.name, along_, *context.protocol);
    check_variable(fields, "", level, *context.protocol);
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    const std::vector<Group> groups = group_trials(data, by_);
    std::vector<Result> results(groups.size());
    parallel_for(static_cast<int>(groups.size()), [&](int i) {
      results[i] = fit(groups[i].trials);
      results[i].group = groups[i].key;
      results[i].name_group();
    });
    return results;
  }

  [[nodiscard]] std::vector<Result> combine(
      std::span<const SubjectResults> subjects) const override {
    return means_across(subjects, kind_.headline, true);
  }

 private:
  [[nodiscard]] Result fit(const Observations& trials) const {
    const std::string& level = trials.back()->sitting->protocol->arrangement.vary;
    const Unit unit = unit_of(trials, level);
    const std::vector<Count> counts = counts_of(trials, level);
    TrialsAlong along;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      Count count = counts[i];
      if (count.level != Count::blank) {
        count.level = linear_value(value_on(*trials[i], level));
        if (count.level < 0) return Result().undetermined("the curve cannot take a level below 0");
      }
      along[linear_value(value_on(*trials[i], along_))].push_back(count);
    }
    return kind_.fit(along, model_for(trials, level),
                     unit == Unit::decibels ? Unit::fraction : unit);
  }

  CurveKind kind_;
  std::string along_;
  std::vector<std::string> by_;
};

Result fit_csf_trials(const TrialsAlong& trials, const PsychometricModel& model, Unit /*unit*/) {
  return fit_contrast_sensitivity(trials, model);
}

/// The psychometric function's slope changes with the pedestal, so each has its own fit first.
Result fit_pedestal_trials(const TrialsAlong& trials, const PsychometricModel& model, Unit unit) {
  const ThresholdsAlong found = thresholds_along(trials, model);
  Result result = fit_threshold_vs_pedestal(found.points, unit);
  if (!found.undetermined.empty()) {
    result.warnings.push_back(
        fmt::format("the threshold is undetermined at {} of the {} pedestals; the `psychometric` "
                    "analysis says why",
                    found.undetermined.size(), trials.size()));
  }
  return result;
}

}  // namespace

std::shared_ptr<const Analysis> read_curve_analysis(Fields& fields, const AnalysisContext& context,
                                                    CurveKind kind) {
  return std::make_shared<const CurveAnalysis>(fields, context, std::move(kind));
}

AnalysisKind contrast_sensitivity_kind() {
  return {
      "contrast_sensitivity",
      "A truncated log-parabola of sensitivity against spatial frequency, fitted to the trials.",
      [](Fields& fields, const AnalysisContext& context) {
        return read_curve_analysis(
            fields, context,
            {{"frequency", "The variable that holds the frequency.", "frequency"},
             "peak_sensitivity",
             fit_csf_trials});
      }};
}

AnalysisKind threshold_vs_pedestal_kind() {
  return {
      "threshold_vs_pedestal",
      "The dipper function: Legge and Foley's transducer through the threshold on each pedestal.",
      [](Fields& fields, const AnalysisContext& context) {
        return read_curve_analysis(
            fields, context,
            {{"pedestal", "The variable that holds the pedestal.", "pedestal"},
             "detection_threshold",
             fit_pedestal_trials});
      }};
}

}  // namespace dipper
