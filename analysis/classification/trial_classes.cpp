#include "analysis/classification/trial_classes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace dipper {

int chosen_alternative(const Observation& trial) {
  return trial.sitting->protocol->task.response_named(trial.record.response.value())->alternative;
}

std::pair<int, int> noise_address(const Observation& trial) {
  return {trial.session(), trial.record.plan.draws_of};
}

std::vector<int> join_neighbours(const std::vector<int>& sizes, int least) {
  std::vector<int> numbers;
  int left = std::accumulate(sizes.begin(), sizes.end(), 0);
  int held = 0;
  int number = 0;
  for (const int size : sizes) {
    numbers.push_back(number);
    held += size;
    left -= size;
    if (held >= least && left >= least) {
      ++number;
      held = 0;
    }
  }
  return numbers;
}

std::vector<int> trial_classes(const Observations& trials, int least) {
  using Setting = std::tuple<int, int, double>;
  std::map<int, std::map<Setting, std::vector<int>>> sorted;
  for (int t = 0; t < std::ssize(trials); ++t) {
    const Observation& trial = *trials[t];
    const TrialPlan& plan = trial.record.plan;
    sorted[plan.alternative][{trial.phase(), plan.condition, trial.level().value_or(0)}].push_back(
        t);
  }
  std::vector<int> classes(trials.size());
  int first = 0;
  for (const auto& [alternative, settings] : sorted) {
    std::vector<int> sizes;
    for (const auto& [setting, members] : settings)
      sizes.push_back(static_cast<int>(members.size()));
    const std::vector<int> numbers = join_neighbours(sizes, least);
    auto number = numbers.begin();
    for (const auto& [setting, members] : settings) {
      for (const int t : members) classes[t] = first + *number;
      ++number;
    }
    first += numbers.back() + 1;
  }
  return classes;
}

double variance_inflation(const Observations& trials) {
  constexpr int least_in_a_class = 50;
  if (!trials.front()->sitting->protocol->arrangement.double_pass) return 1;
  const std::vector<int> classes = trial_classes(trials, least_in_a_class);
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
    const double residual = (trials[t]->record.correct ? 1 : 0) - correct[classes[t]] / sizes[classes[t]];
    pair_sums[noise_address(*trials[t])] += residual;
    by_trials += residual * residual;
  }
  double by_pairs = 0;
  for (const auto& [address, sum] : pair_sums) by_pairs += sum * sum;
  return by_pairs > by_trials ? by_pairs / by_trials : 1;
}

}  // namespace dipper
