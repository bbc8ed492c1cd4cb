// Every variance is chosen by evidence, with the fixed-point updates of MacKay (1992). Drift and
// each jump are then kept only if their Bayes factor is large, so that noise is not read as change.
#include "analysis/fits/template_track.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/fits/random_walk.hpp"

namespace dipper {
namespace {

constexpr double strong_evidence = 3;  // a Bayes factor of 20
constexpr double widest_variance = 25;

/// Variances are of the coefficients of a standard design.
struct WalkModel {
  std::vector<int> edges;
  double start = 0.3;
  double drift = 0.05;  // summed over all trials
  double bias_drift = 0.05;
  /// Learning slows: the variance of drift on trial t of a phase goes as (1 + `slowing` t)^-2.
  double slowing = 0;
  std::map<int, double> jumps;  // by the trial that follows
  WalkPosterior posterior;

  [[nodiscard]] int bin_at(int trial) const {
    return static_cast<int>(std::ranges::upper_bound(edges, trial) - edges.begin()) - 1;
  }
};

/// The two sums whose ratio moves a variance towards the most evidence.
struct VarianceUpdate {
  double pull = 0;
  double stiffness = 0;

  /// For the terms from `first` up to `end` of a step, which has `share` of the variance.
  void add(const StepEvidence& step, int first, int end, double share = 1) {
    for (int j = first; j < end; ++j) {
      pull += share * step.pull[j] * step.pull[j];
      stiffness += share * step.stiffness(j, j);
    }
  }
  [[nodiscard]] double applied_to(double variance) const {
    if (!(stiffness > 0)) return variance;
    return std::min(widest_variance, variance * std::clamp(pull / stiffness, 0.1, 4.0));
  }
};

class TemplateTracker {
 public:
  TemplateTracker(const StandardDesign& design, std::span<const double> y,
                  std::vector<int> phase_starts, Link link)
      : x_(design.x), y_(y), phase_starts_(std::move(phase_starts)), link_(link) {
    phase_starts_.insert(phase_starts_.begin(), 0);
  }

  /// Bins that are short beside any learning, and that no phase's start falls inside.
  [[nodiscard]] WalkModel first_model() const {
    const int length = std::clamp(x_.rows() / 24, 5, std::max(60, 3 * x_.columns()));
    WalkModel model;
    for (std::size_t i = 0; i < phase_starts_.size(); ++i) {
      const int first = phase_starts_[i];
      const long trials = (i + 1 < phase_starts_.size() ? phase_starts_[i + 1] : x_.rows()) - first;
      const long count = std::max(1L, trials / length);
      for (long k = 0; k < count; ++k)
        model.edges.push_back(first + static_cast<int>(trials * k / count));
      if (i > 0) model.jumps[first] = 0.05;
    }
    model.posterior.means.assign(model.edges.size(), std::vector<double>(x_.columns()));
    model.edges.push_back(x_.rows());
    return settled(std::move(model));
  }

  /// With the coefficients and the variances at their best.
  [[nodiscard]] WalkModel settled(WalkModel model) const {
    std::vector<WalkBin> bins;
    for (std::size_t k = 0; k + 1 < model.edges.size(); ++k) {
      const int count = model.edges[k + 1] - model.edges[k];
      bins.push_back(
          {x_.part(model.edges[k], 0, count, x_.columns()), y_.subspan(model.edges[k], count)});
    }
    const std::vector<double> shares = drift_shares(model);
    for (int round = 0;; ++round) {
      const double before = model.posterior.log_evidence;
      model.posterior = improve_walk(bins, steps_of(model, shares), link_, model.posterior.means);
      if (round == 40 || (round > 1 && std::abs(model.posterior.log_evidence - before) < 0.05))
        return model;
      update_variances(shares, model);
    }
  }

  [[nodiscard]] WalkModel with_best_slowing(WalkModel best) const {
    const double phase = static_cast<double>(x_.rows()) / static_cast<double>(phase_starts_.size());
    for (const double slowing : {2, 8, 32}) {
      WalkModel other = best;
      other.slowing = slowing / phase;
      other = settled(std::move(other));
      if (other.posterior.log_evidence < best.posterior.log_evidence + 0.3) break;
      best = std::move(other);
    }
    return best;
  }

  /// Adds the likeliest jump, if it beats the odds against its being at that one of all the edges.
  bool add_jump(WalkModel& model) const {
    const std::vector<StepEvidence>& steps = model.posterior.steps;
    WalkModel other = model;
    double best = 1;
    std::pair<int, double> jump;
    for (std::size_t k = 1; k < steps.size(); ++k) {
      if (model.jumps.contains(model.edges[k])) continue;
      for (const double variance : {0.03, 0.3}) {
        const double gain = steps[k].gain_from(variance);
        if (gain > best) jump = {model.edges[k], variance};
        best = std::max(best, gain);
      }
    }
    if (jump.first == 0) return false;
    other.jumps.insert(jump);
    other = settled(std::move(other));
    const double needed = strong_evidence + std::log(steps.size());
    if (other.posterior.log_evidence < model.posterior.log_evidence + needed) return false;
    place_jump(jump.first, other);
    model = settled(std::move(other));
    return true;
  }

 private:
  /// Each step's share of the drift.
  [[nodiscard]] std::vector<double> drift_shares(const WalkModel& model) const {
    std::vector<double> shares{0};
    for (std::size_t k = 1; k + 1 < model.edges.size(); ++k) {
      const int into_phase =
          model.edges[k] - *(std::ranges::upper_bound(phase_starts_, model.edges[k]) - 1);
      shares.push_back((model.edges[k + 1] - model.edges[k - 1]) /
                       std::pow(1 + model.slowing * into_phase, 2));
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= total;
    return shares;
  }

  [[nodiscard]] static std::vector<WalkStep> steps_of(const WalkModel& model,
                                                      const std::vector<double>& shares) {
    std::vector<WalkStep> steps{{widest_variance, model.start}};
    for (std::size_t k = 1; k < shares.size(); ++k) {
      const auto jump = model.jumps.find(model.edges[k]);
      const double extra = jump == model.jumps.end() ? 0 : jump->second;
      steps.push_back({model.bias_drift / static_cast<double>(shares.size()) + extra,
                       model.drift * shares[k] + extra});
    }
    return steps;
  }

  void update_variances(const std::vector<double>& shares, WalkModel& model) const {
    const std::vector<StepEvidence>& steps = model.posterior.steps;
    const int terms = x_.columns();
    VarianceUpdate start;
    VarianceUpdate drift;
    VarianceUpdate bias_drift;
    start.add(steps[0], 1, terms);
    for (std::size_t k = 1; k < steps.size(); ++k) {
      drift.add(steps[k], 1, terms, shares[k]);
      bias_drift.add(steps[k], 0, 1);
    }
    // A guesser's weights would otherwise be 0 with no doubt.
    model.start = std::max(0.01, start.applied_to(model.start));
    model.drift = drift.applied_to(model.drift);
    model.bias_drift = bias_drift.applied_to(model.bias_drift);
    for (auto& [trial, variance] : model.jumps) {
      VarianceUpdate jump;
      jump.add(steps[model.bin_at(trial)], 0, terms);
      variance = jump.applied_to(variance);
    }
  }

  /// Moves a jump from its edge to its posterior median over the trials of the bins on either side.
  void place_jump(int trial, WalkModel& model) const {
    if (std::ranges::binary_search(phase_starts_, trial)) return;
    const int k = model.bin_at(trial);
    std::vector<double> masses;  // of a jump after each trial
    double log_ratio = 0;
    BinaryLikelihood likelihood;
    for (int t = model.edges[k - 1]; t + 1 < model.edges[k + 1]; ++t) {
      for (const int side : {k - 1, k}) {
        likelihood.evaluate(link_,
                            product(x_.part(t, 0, 1, x_.columns()), model.posterior.means[side]),
                            y_.subspan(t, 1));
        log_ratio += side < k ? likelihood.log_likelihood : -likelihood.log_likelihood;
      }
      masses.push_back(log_ratio);
    }
    const double most = std::ranges::max(masses);
    double total = 0;
    for (double& mass : masses) mass = total += std::exp(mass - most);
    const int best = model.edges[k - 1] + 1 +
                     static_cast<int>(std::ranges::lower_bound(masses, total / 2) - masses.begin());
    const double variance = model.jumps.extract(trial).mapped();
    model.jumps[model.edges[k] = best] = variance;
  }

  const Matrix& x_;
  std::span<const double> y_;
  std::vector<int> phase_starts_;
  Link link_;
};

/// For a jump against none there, with all else as it is.
double jump_evidence(const WalkModel& model, const std::pair<const int, double>& jump) {
  return -model.posterior.steps[model.bin_at(jump.first)].gain_from(-jump.second);
}

}  // namespace

TemplateTrack track_template(const BinaryData& data, const std::vector<int>& phase_starts,
                             Link link) {
  if (data.predictors() > most_tracked_predictors) {
    return {fmt::format("a track takes at most {} predictors, and there are {}",
                        most_tracked_predictors, data.predictors())};
  }
  if (const int fewest = 3 * data.predictors() + 20; data.trials() < fewest) {
    return {fmt::format("{} trials are too few to track {} weights; it takes {}", data.trials(),
                        data.predictors(), fewest)};
  }
  const StandardDesign design(data);
  if (!design.failure.empty()) return {design.failure};

  const TemplateTracker tracker(design, data.y, phase_starts, link);
  WalkModel model = tracker.with_best_slowing(tracker.first_model());
  constexpr int most_jumps = 12;
  for (int count = 0; count < most_jumps && tracker.add_jump(model);) ++count;

  WalkModel steady = model;
  steady.drift = 0;
  steady = tracker.settled(std::move(steady));
  TemplateTrack track{.log_bayes_factor =
                          model.posterior.log_evidence - steady.posterior.log_evidence};
  track.drifts = track.log_bayes_factor > evidence_for_drift;
  if (!track.drifts) model = std::move(steady);
  const auto is_weak = [&](const auto& jump) {
    return jump_evidence(model, jump) < strong_evidence;
  };
  if (std::erase_if(model.jumps, is_weak) > 0) model = tracker.settled(std::move(model));

  track.edges = model.edges;
  for (const auto& jump : model.jumps)
    track.jumps.push_back({jump.first, jump_evidence(model, jump)});
  for (std::size_t k = 0; k < model.posterior.means.size(); ++k) {
    Regression& bin = track.bins.emplace_back();
    bin.coefficients = model.posterior.means[k];
    bin.covariance = model.posterior.covariances[k];
    design.restore(bin.coefficients, bin.covariance);
  }
  return track;
}

}  // namespace dipper
