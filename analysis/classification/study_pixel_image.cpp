#include "analysis/classification/study_pixel_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/classification/discrimination.hpp"
#include "analysis/classification/ideal_comparison.hpp"
#include "analysis/classification/pixel_image.hpp"
#include "analysis/classification/pixel_trials.hpp"
#include "analysis/classification/study_double_pass.hpp"
#include "analysis/classification/template_pictures.hpp"
#include "analysis/classification/trial_classes.hpp"

namespace dipper {
namespace {

void add_proportion_correct(const Observations& trials, const std::string& label, Result& result) {
  if (trials.empty()) return;
  result.estimates.push_back(
      Estimate::of("proportion_correct", label, proportion_correct(trials), Unit::fraction));
}

void add_pixel_performance(const Observations& trials, Result& result) {
  const Task& task = trials.front()->sitting->protocol->task;
  if (task.alternatives.size() > 2) {
    add_proportion_correct(trials, "correct", result);
  } else {
    ClassificationData data{.intervals = task.intervals(),
                            .variance_inflation = variance_inflation(trials)};
    for (const Observation* trial : trials)
      data.counts.add(trial->record.plan.alternative == 0, chosen_alternative(*trial) == 0);
    add_sensitivity(data, result);
  }
  if (const auto ideal = compare_with_ideal(trials))
    add_efficiency(ideal->d_prime, ideal->efficiency, result);
}

void add_ideal_image(const StudyNoise& noise, Result& result) {
  const Observation* clearest = std::ranges::max(noise.used, {}, [](const Observation* trial) {
    return std::abs(trial->level().value_or(0));
  });
  const Image ideal = ideal_pixel_template(*clearest, noise.box);
  if (ideal.empty()) return;
  const Numbers rows = pixel_rows(ideal);
  const double fit = cosine(result.find("weights")->value.values, rows.values);
  result.estimates.push_back(
      {"plain_template_efficiency", "plain squared cosine (biased)", fit * fit});
  result.estimates.push_back({"ideal_weights", "", rows});
  std::get<Gallery>(result.figures.back().content).pictures.push_back({"ideal", ideal});
}

/// The image's error lowers its cosine with the ideal, and smoothing raises it. A double pass gives
/// the template's efficiency without the image.
void add_efficiency_from_passes(const DataSet& data, const Group& group, Result& result) {
  const auto plain =
      std::ranges::find(result.estimates, "plain_template_efficiency", &Estimate::name);
  if (plain == result.estimates.end()) return;
  result.finding +=
      " The image's plain squared cosine with the ideal is biased, in either direction";
  const Result passes = fit_study_double_pass(data, group);
  if (passes.find("lost_to_template") == nullptr) {
    result.finding += "; template efficiency takes a double pass that gives a noise ratio.";
    return;
  }
  const Interval lost = passes.interval("lost_to_template");
  const Interval kept{1 - lost.value, 1 - lost.high, 1 - lost.low};
  result.estimates.insert(plain, Estimate::of("template_efficiency", "template efficiency", kept));
  result.finding +=
      fmt::format("; from the double pass, template efficiency is {}.", to_label(kept));
}

/// With no estimates but the number of trials; undetermined if there is no noise to analyse.
Result result_for(std::string analysis, const GroupKey& key, const StudyNoise& noise) {
  Result result{.analysis = std::move(analysis), .group = key};
  if (!noise.failure.empty()) return result.undetermined(noise.failure);
  result.estimates.push_back({"trials", "trials", static_cast<double>(noise.used.size())});
  return result;
}

/// For two alternatives, or for any number of intervals.
Result fit_one_image(const DataSet& data, const Group& group, const ImageOptions& options) {
  const StudyNoise noise = study_noise(group.trials);
  Result result = result_for("classification_image", group.key, noise);
  if (result.status != Status::ok) return result;
  const Protocol& protocol = *group.trials.front()->sitting->protocol;
  const Task& task = protocol.task;
  add_pixel_performance(noise.used, result);
  add_pixel_image(noise.trials, options, protocol.station.scale(),
                  task.intervals() > 1 ? "choosing that interval"
                                       : "the answer " + task.alternatives.front().name,
                  result);
  if (result.status != Status::ok) return result;
  add_ideal_image(noise, result);
  if (task.alternatives.size() == 2) add_efficiency_from_passes(data, group, result);
  return result;
}

Result fit_image_of_choice(const Group& group, int choice, const StudyNoise& noise,
                           const ImageOptions& options) {
  const Protocol& protocol = *group.trials.front()->sitting->protocol;
  const std::string& name = protocol.task.alternatives[choice].name;
  Result result = result_for("classification_image", group.key, noise);
  result.group.push_back({"choice", name});
  Observations shown = noise.used;
  std::erase_if(shown,
                [&](const Observation* trial) { return trial->record.plan.alternative != choice; });
  add_proportion_correct(shown, "correct when shown", result);
  add_pixel_image(noise.trials, options, protocol.station.scale(), "the answer " + name, result);
  return result;
}

/// An image for each choice, and then the performance over all of them.
std::vector<Result> fit_identification(const Group& group, const ImageOptions& options) {
  const int choices =
      static_cast<int>(group.trials.front()->sitting->protocol->task.alternatives.size());
  StudyNoise noise = study_noise(group.trials);
  if (!noise.failure.empty()) return {result_for("classification_image", group.key, noise)};
  std::vector<Result> results;
  for (int choice = 0; choice < choices; ++choice) {
    // With one interval, every choice has the same fields.
    for (std::size_t t = 0; t < noise.used.size(); ++t)
      noise.trials.y[t] = chosen_alternative(*noise.used[t]) == choice ? 1 : 0;
    results.push_back(fit_image_of_choice(group, choice, noise, options));
  }
  Result& overall = results.emplace_back(result_for("identification", group.key, noise));
  add_pixel_performance(noise.used, overall);
  overall.finding = overall.find("discrimination_efficiency") == nullptr
                        ? "There is no efficiency, as no ideal observer is defined for this noise."
                        : fmt::format("Efficiency against the ideal observer is {}.",
                                      to_label(overall.interval("discrimination_efficiency")));
  return results;
}

}  // namespace

std::vector<Result> fit_pixel_images(const DataSet& data, const Group& group,
                                     const ImageOptions& options) {
  const Task& task = group.trials.front()->sitting->protocol->task;
  std::vector<Result> results = task.alternatives.size() == 2 || task.intervals() > 1
                                    ? std::vector{fit_one_image(data, group, options)}
                                    : fit_identification(group, options);
  for (Result& result : results) result.name_group();
  return results;
}

}  // namespace dipper
