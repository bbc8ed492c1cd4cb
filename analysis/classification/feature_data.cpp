#include "analysis/classification/feature_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/classification/trial_classes.hpp"

namespace dipper {
namespace {

/// Adds one trial's ideal template, Sigma^-1 (mu_A - mu_B), and gives its squared d'.
double add_ideal(const FeatureSpace& space, const Task& task, std::vector<double>& ideal) {
  const std::vector<double>& first = space.means[task.alternatives[0].contents[0]];
  const std::vector<double>& second = space.means[task.alternatives[1].contents[0]];
  double square = 0;
  for (int i = 0; i < space.size(); ++i) {
    const double weight = (first[i] - second[i]) / (space.sd[i] * space.sd[i]);
    ideal[i] += weight;
    square += weight * (first[i] - second[i]);
  }
  return square;
}

}  // namespace

std::optional<FeatureData> feature_data(const Observations& trials) {
  TrialRebuilder rebuild;
  const Task& task = trials.front()->sitting->protocol->task;
  const Trial first = rebuild(*trials.front());
  if (task.alternatives.size() != 2 || !first.scene().features) return std::nullopt;

  FeatureData result{.space = *first.scene().features};
  ClassificationData& data = result.data;
  const int size = result.space.size();
  data.intervals = task.intervals();
  data.trials = BinaryData(static_cast<int>(trials.size()), size);
  data.ideal.resize(size);
  for (int i = 1; i <= size; ++i) data.names.push_back(fmt::format("x{}", i));

  double squares = 0;
  bool complete = true;
  bool noisy = false;
  for (int t = 0; t < std::ssize(trials); ++t) {
    const TrialRecord& record = trials[t]->record;
    if (std::ssize(record.coefficients) != std::ptrdiff_t{size} * data.intervals)
      return std::nullopt;
    const bool said_first = chosen_alternative(*trials[t]) == 0;
    data.trials.y[t] = said_first ? 1 : 0;
    data.counts.add(record.plan.alternative == 0, said_first);
    for (int i = 0; i < size; ++i) {
      data.trials.x(t, i) =
          record.coefficients[i] - (data.intervals == 2 ? record.coefficients[size + i] : 0);
    }
    const Trial trial = rebuild(*trials[t]);
    if (!trial.scene().features) return std::nullopt;
    const FeatureSpace& space = *trial.scene().features;
    squares += add_ideal(space, task, data.ideal);
    complete = complete && space.complete;
    noisy = noisy || std::ranges::max(space.sd) > 0;
    result.ideal_varies =
        result.ideal_varies || space.means != result.space.means || space.sd != result.space.sd;
  }
  if (!noisy) return std::nullopt;
  data.variance_inflation = variance_inflation(trials);
  for (double& weight : data.ideal) weight /= static_cast<double>(trials.size());
  data.ideal_d_prime = std::sqrt(squares / static_cast<double>(trials.size()));
  if (!complete || !std::isnormal(data.ideal_d_prime)) data.ideal.clear();
  return result;
}

std::vector<Observations> split_by_phase(const Observations& trials) {
  std::vector<Observations> phases;
  for (const Observation* trial : trials) {
    if (phases.empty() || phases.back().back()->phase() != trial->phase()) phases.emplace_back();
    phases.back().push_back(trial);
  }
  return phases;
}

bool same_direction(std::span<const double> a, std::span<const double> b) {
  return a.size() == b.size() && cosine(a, b) > 0.999;
}

}  // namespace dipper
