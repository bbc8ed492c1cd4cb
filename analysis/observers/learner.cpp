// An observer who starts with a random template and improves it from feedback alone, by the delta
// rule of Widrow & Hoff (1960). Its weights tend to the ideal's, Sigma^-1 (mu_A - mu_B), without
// its being told either. The rule corrects the size of an output as well as its sign, so the
// observer goes on shedding noisy features when it is nearly always right.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/observers/observers.hpp"
#include "analysis/observers/scene_cache.hpp"
#include "analysis/observers/stimulus_space.hpp"

namespace dipper {
namespace {

class Learner final : public Observer {
 public:
  Learner(Fields& fields, const ObserverContext& context)
      : rate_(fields.get<double>(
            {"rate", "The share of its error that each correction removes.", "0.03", {0, 1}})),
        forgetting_(fields.get<double>({"forgetting",
                                        "The share of what it has learnt that fades on each trial.",
                                        "0.0007",
                                        {0, 1}})),
        internal_noise_(fields.get<double>(
            {"internal_noise", "Internal over external standard deviation.", "0.5", {0, 1000}})),
        decision_noise_(fields.get<double>(
            {"decision_noise",
             "Added to each choice's output, which it trains to be 1 higher for the right choice.",
             "0.33",
             {0, 1000}})),
        key_(context.key / "learner") {}

  std::optional<int> respond(const Trial& trial) override {
    constexpr double log_odds_of_one = 4;  // it matters only to ratings
    std::vector<double> log_odds = outputs(trial, look(trial));
    for (int a = 0; a < std::ssize(log_odds); ++a) {
      log_odds[a] += decision_noise_ * (trial.observer_key() / "decision").normal(a);
      log_odds[a] *= log_odds_of_one;
    }
    return response_for(trial, log_odds);
  }

  [[nodiscard]] bool learns() const override { return true; }

  void learn(const Trial& trial) override {
    const Protocol& protocol = trial.protocol();
    // Looking comes first, so that a resumed observer starts from the subject's first trial.
    const std::vector<StimulusVector> seen = look(trial);
    if (!protocol.feedback.tone && !protocol.feedback.text) return;
    std::vector<double> errors = outputs(trial, seen);
    errors[trial.plan().alternative] -= 1;
    const double shared =
        std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
    for (std::size_t c = 0; c < weights_.size(); ++c) {
      add_scaled(weights_[c], weights_[c], -forgetting_);
      add_scaled(weights_[c], habits_[c], forgetting_);
    }
    for (std::size_t i = 0; i < seen.size(); ++i) {
      // However strong this stimulus is, the correction does not overshoot.
      const double energy = dot(seen[i], seen[i]);
      const double gain =
          rate_ / std::max({energy_, rate_ * energy * static_cast<double>(2 * seen.size()), 1e-12});
      for (std::size_t a = 0; a < errors.size(); ++a) {
        add_scaled(weights_[protocol.task.alternatives[a].contents[i]], seen[i],
                   gain * (shared - errors[a]));
      }
      memory_ = std::min(memory_ + 1, longest_memory);
      add_scaled(usual_, seen[i], 1 / memory_);
      energy_ += (energy - energy_) / memory_;
    }
  }

 private:
  /// Each interval as the observer sees it: with its own noise, and less what it is used to.
  std::vector<StimulusVector> look(const Trial& trial) {
    const StimulusSpace& space = spaces_.of(trial);
    const std::vector<int>& contents =
        trial.protocol().task.alternatives[trial.plan().alternative].contents;
    std::vector<StimulusVector> seen;
    for (int i = 0; i < std::ssize(contents); ++i) {
      add_scaled(seen.emplace_back(space.noise(trial, i, internal_noise_)),
                 space.means()[contents[i]], 1);
    }
    if (weights_.empty()) start(space, seen.front());
    if (usual_.size() != seen.front().size()) {
      throw BadInput(Place("--observer"),
                     "the learner has one template, and this protocol's stimuli differ in size",
                     "Use the template observer, or give every stimulus one size");
    }
    for (StimulusVector& one : seen) add_scaled(one, usual_, -1);
    return seen;
  }

  /// Random templates whose outputs are about 2 in size. They are blind to the difference between
  /// the first two contents, so that no subject starts well above or below chance by luck.
  void start(const StimulusSpace& space, const StimulusVector& first) {
    constexpr double first_output = 2.1;
    constexpr double habit_share = 0.22;
    usual_.resize(first.size());
    energy_ = dot(first, first);
    for (const StimulusVector& mean : space.means())
      energy_ = std::max({energy_, dot(mean, mean), 1e-12});
    StimulusVector signal = space.means()[0];
    add_scaled(signal, space.means()[1], -1);
    for (int c = 0; c < std::ssize(space.means()); ++c) {
      StimulusVector random(first.size());
      (key_ / c).fill_normal(random);
      add_scaled(random, signal, -dot(random, signal) / std::max(dot(signal, signal), 1e-12));
      add_scaled(weights_.emplace_back(first.size()), random, first_output / std::sqrt(energy_));
      add_scaled(habits_.emplace_back(first.size()), weights_.back(), habit_share);
    }
  }

  /// For each alternative.
  [[nodiscard]] std::vector<double> outputs(const Trial& trial,
                                            const std::vector<StimulusVector>& seen) const {
    std::vector<double> sums;
    for (const Task::Alternative& alternative : trial.protocol().task.alternatives) {
      double& sum = sums.emplace_back(0);
      for (std::size_t i = 0; i < seen.size(); ++i)
        sum += dot(weights_[alternative.contents[i]], seen[i]);
    }
    return sums;
  }

  static constexpr double longest_memory = 1000;

  double rate_;
  double forgetting_;
  double internal_noise_;
  double decision_noise_;
  Key key_;
  std::vector<StimulusVector> weights_;  // for each content
  // Forgetting returns to this trace of the first templates, which keeps it short of the ideal.
  std::vector<StimulusVector> habits_;
  // Running means of the stimulus, which sets the criterion, and of its energy about that, which
  // scales the corrections. They are over about `memory_` stimuli.
  StimulusVector usual_;
  double energy_ = 1;
  double memory_ = 20;
  SceneCache<StimulusSpace> spaces_;
};

}  // namespace

ObserverKind learner_kind() {
  return {"learner",
          "Starts with a random template, and improves it from the protocol's feedback alone.",
          make_observer<Learner>};
}

}  // namespace dipper
