#include "analysis/noise/chooser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "analysis/noise/viewing.hpp"

namespace dipper {
namespace {

class NoiseChooser final : public Chooser {
 public:
  NoiseChooser(std::vector<NoiseCell> candidates, Unit unit, const NoiseFitSettings& settings,
               Key key)
      : cells_(std::move(candidates)),
        unit_(unit),
        known_(settings.known),
        key_(key),
        problem_(noise_problem(cells_, settings)) {
    // The prior puts thresholds among the levels, within a factor of 20 either way.
    Scored centre = typical_noise(cells_);
    centre[noise_parameter::early] -= 1;
    centre[noise_parameter::late] -= 0.5;
    centre[noise_parameter::decision] -= 2;
    centre[noise_parameter::lapse] = 0.02;
    centre[noise_parameter::exponent] = 0.2;
    Scored sd{};
    sd.fill(1.5);
    sd[noise_parameter::lapse] = 0.02;
    sd[noise_parameter::exponent] = 0.5;
    problem_.score = [likelihood = problem_.score, centre, sd](const Scored& at) {
      Score score = likelihood(at);
      for (std::size_t i = 0; i < most_scored; ++i) {
        Scored derivatives{};
        derivatives[i] = 1 / sd[i];
        const double z = (at[i] - centre[i]) / sd[i];
        score.cost += z * z / 2;
        score.add(derivatives, z, 1);
      }
      return score;
    };
    // With no lapses at all, one trial at the ceiling would seem to tell infinitely much.
    if (!settings.lapse) problem_.low[noise_parameter::lapse] = 0.002;
    fit_.at = centre;
    refit();
  }

  Choice choose(const std::vector<int>& conditions) override {
    constexpr double random_share = 0.05;
    std::vector<std::size_t> allowed;
    for (const int condition : conditions) {
      const auto [first, last] = cells_of(condition);
      for (std::size_t i = first; i < last; ++i) allowed.push_back(i);
    }
    const ScoredMatrix spread = covariance(problem_, fit_.score.information);
    const std::size_t chosen =
        (key_ / "at random").uniform(told_) < random_share
            ? allowed[(key_ / "which").below(static_cast<int>(allowed.size()), told_)]
            : *std::ranges::max_element(allowed, {},
                                        [&](std::size_t i) { return gain(i, spread); });
    return {cells_[chosen].condition, {cells_[chosen].count.level, unit_}};
  }

  void tell(const Answer& answer) override {
    auto [i, last] = cells_of(answer.condition);
    const auto miss = [&](std::size_t cell) {
      return std::abs(cells_[cell].count.level - answer.level);
    };
    while (i + 1 < last && miss(i + 1) <= miss(i)) ++i;
    cells_[i].count += {.successes = *answer.success ? 1.0 : 0, .trials = 1};
    // The estimate soon moves slowly. Between fits, only its information grows.
    if (++told_ <= 100 || told_ % 20 == 0) return refit();
    fit_.score.add(predictions_[i].derivatives, 0, predictions_[i].weight());
  }

 private:
  [[nodiscard]] std::pair<std::size_t, std::size_t> cells_of(int condition) const {
    const auto from = [&](int least) -> std::size_t {
      return std::ranges::lower_bound(cells_, least, {}, &NoiseCell::condition) - cells_.begin();
    };
    return {from(condition), from(condition + 1)};
  }

  void refit() {
    fit_ = minimise(problem_, fit_.at);
    const NoisyObserver observer(fit_.at, known_);
    predictions_.clear();
    for (const NoiseCell& cell : cells_) predictions_.push_back(observer.predict(cell.terms));
  }

  /// What one more trial would take from the noises' variances (Sherman and Morrison's formula).
  [[nodiscard]] double gain(std::size_t cell, const ScoredMatrix& spread) const {
    const NoisyObserver::Prediction& said = predictions_[cell];
    const auto along = [&](const Scored& row) {
      return std::inner_product(row.begin(), row.end(), said.derivatives.begin(), 0.0);
    };
    Scored moves{};
    std::ranges::transform(spread, moves.begin(), along);
    double sum = 0;
    for (const std::size_t i :
         {noise_parameter::early, noise_parameter::late, noise_parameter::decision})
      sum += moves[i] * moves[i];
    return sum / (1 / said.weight() + along(moves));
  }

  std::vector<NoiseCell> cells_;  // by condition, and then by level
  Unit unit_;
  InnerNoise known_;
  Key key_;
  ScoringProblem problem_;
  Optimum fit_;
  std::vector<NoisyObserver::Prediction> predictions_;
  std::uint32_t told_ = 0;
};

/// The candidates take most of a second to work out, and every session needs the same.
class KeptCandidates {
 public:
  std::vector<NoiseCell> of(const Protocol& protocol, const ModelSettings& model) {
    std::unique_lock lock(mutex_);
    if (!cells_.empty()) return cells_;
    lock.unlock();  // a thread that waits in parallel_for may start another session
    std::vector<NoiseCell> cells = candidate_cells(protocol, model);
    lock.lock();
    return cells_ = std::move(cells);
  }

 private:
  std::mutex mutex_;
  std::vector<NoiseCell> cells_;
};

}  // namespace

std::vector<NoiseCell> candidate_cells(const Protocol& protocol, const ModelSettings& model) {
  std::vector<NoiseCell> cells;
  std::vector<Sight> sights;
  for (int condition = 0; condition < std::ssize(protocol.conditions); ++condition) {
    for (const Measure& level : protocol.procedures[condition]->levels()) {
      cells.push_back({.condition = condition, .count = {level.value}});
      sights.push_back({&protocol, variables_at(protocol, condition, level.value)});
    }
  }
  const std::vector<Seen> seen = see_all(Eye(protocol, model), sights);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i].terms = seen[i].terms;
  return cells;
}

std::unique_ptr<Chooser> noise_chooser(std::vector<NoiseCell> candidates, Unit unit,
                                       const NoiseFitSettings& settings, Key key) {
  return std::make_unique<NoiseChooser>(std::move(candidates), unit, settings, key);
}

void attach_chooser(Protocol& protocol, Mistakes& mistakes) {
  constexpr std::size_t most_candidates = 5000;
  const Node* node = protocol.source.tree.find("procedure");
  if (!mistakes.empty() || kind_name(*node) != "early_late") return;
  std::size_t candidates = 0;
  for (const auto& procedure : protocol.procedures) candidates += procedure->levels().size();
  if (candidates > most_candidates) {
    mistakes.add(node->place,
                 fmt::format("the procedure chooses among at most {} stimuli, and there are {}",
                             most_candidates, candidates),
                 "Use fewer levels or conditions");
  }
  if (protocol.phases.size() > 1) {
    mistakes.add(node->place, "the procedure needs each condition to be the same in every session",
                 "Remove `phases`, or use another procedure");
  }
  mistakes.collect([&] { check_viewable(protocol); });
  protocol.start_chooser = [kept = std::make_shared<KeptCandidates>()](const Protocol& own,
                                                                       Key key) {
    const NoiseFitSettings settings = noise_settings_of(own);
    return noise_chooser(kept->of(own, settings.model),
                         own.procedures.front()->levels().back().unit, settings, key);
  };
}

}  // namespace dipper
