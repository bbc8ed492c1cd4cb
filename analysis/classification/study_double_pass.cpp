#include "analysis/classification/study_double_pass.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/classification/ideal_comparison.hpp"
#include "analysis/classification/trial_classes.hpp"
#include "analysis/fits/double_pass.hpp"

namespace dipper {
namespace {

/// Those with noise in any step, which may be a mask before or after the stimulus.
Observations noisy_trials(Observations trials) {
  TrialRebuilder rebuild;
  std::erase_if(trials, [&](const Observation* observation) {
    const Trial trial = rebuild(*observation);
    return std::ranges::none_of(trial.scene().steps, [&](const Step& step) {
      return std::ranges::any_of(trial.layers(step), &Layer::is_noise);
    });
  });
  return trials;
}

/// Pooling easy and hard trials, or a biased subject's two kinds of trial, would raise agreement
/// for reasons that are not the noise. So each class of trial is counted apart.
std::vector<PairCounts> count_pairs(const DataSet& data, const Observations& trials) {
  std::map<std::pair<int, int>, const Observation*> repeats;
  for (const Observation& trial : data.trials) {
    const TrialPlan& plan = trial.record.plan;
    if (plan.draws_of != plan.trial) repeats[noise_address(trial)] = &trial;
  }
  Observations firsts;
  Observations seconds;
  for (const Observation* trial : trials) {
    const auto twin = repeats.find({trial->session(), trial->record.plan.trial});
    if (twin == repeats.end()) continue;
    firsts.push_back(trial);
    seconds.push_back(twin->second);
  }
  const std::vector<int> classes = trial_classes(firsts, double_pass_sizes(firsts.size()));
  std::vector<PairCounts> kinds(classes.empty() ? 0 : std::ranges::max(classes) + 1);
  for (std::size_t i = 0; i < firsts.size(); ++i)
    kinds[classes[i]].add(firsts[i]->record.correct, seconds[i]->record.correct);
  return kinds;
}

/// Efficiency is the template's share, over 1 + k^2 for the noise. So that share is found without
/// fitting the template, and 1 = efficiency + what the template loses + what the noise then loses.
void add_efficiency_split(const Interval& efficiency, Result& result) {
  const Interval ratio = result.interval("noise_ratio");
  const auto kept = [](double observed, double k) { return observed * (1 + k * k); };
  const double share = kept(efficiency.value, ratio.value);
  // The two errors are all but independent, so their effects add in quadrature. They are taken
  // before the share is held to 1, or an estimate beyond 1 would seem certain.
  const auto with_interval = [&](double value, const auto& loss) {
    const double centre = loss(efficiency.value, ratio.value);
    const auto [low_a, high_a] =
        std::minmax({loss(efficiency.low, ratio.value), loss(efficiency.high, ratio.value)});
    const auto [low_b, high_b] =
        std::minmax({loss(efficiency.value, ratio.low), loss(efficiency.value, ratio.high)});
    return Interval{value, std::max(0.0, value - std::hypot(centre - low_a, centre - low_b)),
                    std::min(1.0, value + std::hypot(high_a - centre, high_b - centre))};
  };
  const Interval to_template =
      with_interval(std::max(0.0, 1 - share), [&](double e, double k) { return 1 - kept(e, k); });
  const Interval to_noise = with_interval(std::max(0.0, std::min(1.0, share) - efficiency.value),
                                          [&](double e, double k) { return kept(e, k) - e; });
  result.estimates.insert(
      result.estimates.end(),
      {Estimate::of("discrimination_efficiency", "efficiency", efficiency),
       Estimate::of("lost_to_template", "lost to a wrong template", to_template),
       Estimate::of("lost_to_internal_noise", "lost to internal noise", to_noise)});
  result.finding +=
      fmt::format(" Efficiency is {}: a wrong template loses {}, and internal noise {}.",
                  to_label(efficiency), to_label(to_template), to_label(to_noise));
}

}  // namespace

Result fit_study_double_pass(const DataSet& data, const Group& group) {
  const Observations trials = noisy_trials(group.trials);
  if (trials.empty()) {
    return Result{.analysis = "double_pass", .group = group.key}.undetermined(
        "these trials had no external noise to compare the internal with; add noise to the "
        "stimulus");
  }
  Result result = fit_double_pass(count_pairs(data, trials));
  result.group = group.key;
  if (result.status != Status::ok) return result;
  result.finding =
      fmt::format("Internal noise is {} times the external{}.",
                  to_label(result.interval("noise_ratio")), to_label(group.key, " in "));
  if (const auto ideal = compare_with_ideal(trials))
    add_efficiency_split(ideal->efficiency, result);
  return result;
}

}  // namespace dipper
