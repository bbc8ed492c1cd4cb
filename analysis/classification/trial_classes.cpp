#include "analysis/classification/trial_classes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace dipper {
namespace {

/// Sets of trials in the order of their keys, with small neighbours joined.
template <class KeyOf>
std::vector<std::vector<int>> split_trials(const std::vector<int>& trials, const KeyOf& key_of,
                                           ClassSizes least) {
  std::map<decltype(key_of(0)), std::vector<int>> sorted;
  for (const int t : trials) sorted[key_of(t)].push_back(t);
  std::vector<int> sizes;
  sizes.reserve(sorted.size());
  for (const auto& [key, members] : sorted) sizes.push_back(static_cast<int>(members.size()));
  const std::vector<int> numbers = join_neighbours(sizes, least);
  std::vector<std::vector<int>> sets;
  auto number = numbers.begin();
  for (const auto& [key, members] : sorted) {
    sets.resize(*number++ + 1);
    sets.back().insert(sets.back().end(), members.begin(), members.end());
  }
  return sets;
}

}  // namespace

int chosen_alternative(const Observation& trial) {
  return trial.sitting->protocol->task.response_named(trial.record.response.value())->alternative;
}

std::pair<int, int> noise_address(const Observation& trial) {
  return {trial.session(), trial.record.plan.draws_of};
}

ClassSizes double_pass_sizes(std::size_t pairs) {
  constexpr int fewest = 8;
  return {std::max(fewest, static_cast<int>(std::sqrt(pairs))), fewest};
}

std::vector<int> join_neighbours(const std::vector<int>& sizes, ClassSizes least) {
  std::vector<int> numbers;
  int left = std::accumulate(sizes.begin(), sizes.end(), 0);
  int held = 0;
  int number = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    numbers.push_back(number);
    held += sizes[i];
    left -= sizes[i];
    if (left < least.alone) continue;
    const bool beside_large = std::max(sizes[i], sizes[i + 1]) >= least.alone;
    if (held >= (beside_large ? least.alone : least.joined)) {
      ++number;
      held = 0;
    }
  }
  return numbers;
}

std::vector<int> trial_classes(const Observations& trials, ClassSizes least) {
  const auto alternative = [&](int t) { return trials[t]->record.plan.alternative; };
  const auto condition = [&](int t) {
    return std::pair(trials[t]->phase(), trials[t]->record.plan.condition);
  };
  const auto level = [&](int t) { return trials[t]->level().value_or(0); };
  std::vector<int> all(trials.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> classes(trials.size());
  int number = 0;
  for (const std::vector<int>& of_answer : split_trials(all, alternative, {})) {
    for (const std::vector<int>& of_condition : split_trials(of_answer, condition, least)) {
      for (const std::vector<int>& of_level : split_trials(of_condition, level, least)) {
        for (const int t : of_level) classes[t] = number;
        ++number;
      }
    }
  }
  return classes;
}

double variance_inflation(const Observations& trials) {
  constexpr int least_in_a_class = 50;
  if (!trials.front()->sitting->protocol->arrangement.double_pass) return 1;
  const std::vector<int> classes = trial_classes(trials, {least_in_a_class});
  std::vector<double> sizes(std::ranges::max(classes) + 1);
  std::vector<double> correct(sizes.size());
  for (std::size_t t = 0; t < trials.size(); ++t) {
    sizes[classes[t]] += 1;
    correct[classes[t]] += trials[t]->record.correct ? 1 : 0;
  }
  // Pairs are independent, so the variance is that of each pair's summed residual.
  std::map<std::pair<int, int>, double> pair_sums;
  double by_trials = 0;
  for (std::size_t t = 0; t < trials.size(); ++t) {
    const double residual =
        (trials[t]->record.correct ? 1 : 0) - correct[classes[t]] / sizes[classes[t]];
    pair_sums[noise_address(*trials[t])] += residual;
    by_trials += residual * residual;
  }
  double by_pairs = 0;
  for (const auto& [address, sum] : pair_sums) by_pairs += sum * sum;
  return by_pairs > by_trials ? by_pairs / by_trials : 1;
}

}  // namespace dipper
