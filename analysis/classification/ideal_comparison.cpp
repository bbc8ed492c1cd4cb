#include "analysis/classification/ideal_comparison.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/classification/discrimination.hpp"
#include "analysis/classification/pixel_trials.hpp"
#include "analysis/classification/trial_classes.hpp"
#include "analysis/fits/gaussian_estimates.hpp"
#include "analysis/observers/linear_templates.hpp"
#include "analysis/observers/scene_cache.hpp"

namespace dipper {
namespace {

/// The ideal's log likelihood for each alternative in one scene, which is Gaussian over the noise.
struct IdealOutputs {
  Matrix means;  // a column for each alternative that may be shown
  Matrix covariance;

  explicit IdealOutputs(const Trial& trial) {
    const LinearTemplates ideal(trial);
    const Task& task = trial.protocol().task;
    const auto count = static_cast<int>(task.alternatives.size());
    means = covariance = Matrix(count, count);
    std::vector<StimulusVector> spread;
    for (const StimulusVector& weights : ideal.weights)
      spread.push_back(ideal.space.covariance_times(weights));
    for (int interval = 0; interval < task.intervals(); ++interval) {
      for (int a = 0; a < count; ++a) {
        for (int b = 0; b < count; ++b) {
          const int own = task.alternatives[a].contents[interval];
          const int other = task.alternatives[b].contents[interval];
          means(a, b) += ideal.without_noise[own][other];
          covariance(a, b) += dot(ideal.weights[own], spread[other]);
        }
      }
    }
  }

  /// Between the first two alternatives, over all intervals.
  [[nodiscard]] double d_prime() const {
    const auto contrast = [](const Matrix& m) { return m(0, 0) + m(1, 1) - m(0, 1) - m(1, 0); };
    return contrast(means) == 0 ? 0 : contrast(means) / std::sqrt(contrast(covariance));
  }

  /// A column of the outputs' noise for each of `count` draws.
  [[nodiscard]] Matrix draw_noise(int count, Key key) const {
    // The outputs sum to a constant, so their covariance is singular without a little more.
    Matrix widened = covariance;
    const double little = 1e-5 * std::ranges::max(covariance.values()) + 1e-12;
    for (int a = 0; a < widened.rows(); ++a) widened(a, a) += little;
    // If A^-1 = U U', then A U z has covariance A.
    const Matrix root = product(widened, Inverse::of(widened).value().root());
    return product(root, Matrix::of_normals(widened.rows(), count, key));
  }

  [[nodiscard]] std::size_t bytes() const { return 2 * means.values().size_bytes(); }
};

/// By a probit regression of the responses on each trial's ideal d'.
std::optional<IdealComparison> compare_in_two_alternatives(const Observations& trials) {
  TrialRebuilder rebuild;
  SceneCache<IdealOutputs> ideals;
  BinaryData data(static_cast<int>(trials.size()), 1);
  for (int t = 0; t < data.trials(); ++t) {
    const double ideal = ideals.of(rebuild(*trials[t])).d_prime();
    data.x(t, 0) = trials[t]->record.plan.alternative == 0 ? ideal / 2 : -ideal / 2;
    data.y[t] = chosen_alternative(*trials[t]) == 0 ? 1 : 0;
  }
  const Regression fit = fit_regression(data, {.link = Link::probit});
  if (!fit.usable()) return std::nullopt;
  const int intervals = trials.front()->sitting->protocol->task.intervals();
  const double error = fit.standard_error(1) * std::sqrt(variance_inflation(trials));
  return IdealComparison{
      2 * std::sqrt(inner(data.x.values(), data.x.values()) / data.trials() / intervals),
      efficiency_of(gaussian_interval(fit.coefficients[1], error), 1)};
}

/// In each of many draws of each trial's noise, the least scale of the signals at which the ideal
/// is right, in rising order. With signals of s times their size its outputs have means s^2 m and
/// noise s n, so the right answer r beats a when s > (n_a - n_r) / (m_r - m_a).
std::vector<double> scales_needed(const Observations& trials) {
  constexpr int least_draws = 100'000;  // so that their error is small beside the subject's
  const int draws = std::max(10, least_draws / static_cast<int>(trials.size()));
  TrialRebuilder rebuild;
  SceneCache<IdealOutputs> ideals;
  std::vector<double> scales;
  for (int t = 0; t < std::ssize(trials); ++t) {
    const IdealOutputs& ideal = ideals.of(rebuild(*trials[t]));
    const int right = trials[t]->record.plan.alternative;
    const std::span<const double> means = ideal.means.column(right);
    const Matrix noise = ideal.draw_noise(draws, Key(t));
    for (int draw = 0; draw < draws; ++draw) {
      double& scale = scales.emplace_back(0);
      for (int a = 0; a < noise.rows(); ++a) {
        const double lead = noise(a, draw) - noise(right, draw);
        if (lead > 0) scale = std::max(scale, lead / std::max(means[right] - means[a], 0.0));
      }
    }
  }
  std::ranges::sort(scales);
  return scales;
}

/// By the scale at which the ideal would be right as often as the subject was.
std::optional<IdealComparison> compare_in_many_alternatives(const Observations& trials) {
  const std::vector<double> scales = scales_needed(trials);
  const auto energy_for = [&](double share) {
    const auto rank = static_cast<std::size_t>(share * static_cast<double>(scales.size()));
    return rank < scales.size() ? std::pow(scales[rank], 2) : HUGE_VAL;
  };
  const Interval correct = proportion_correct(trials);
  const double most = 1 - 0.5 / static_cast<double>(trials.size());  // as for d'
  const Interval efficiency{energy_for(std::min(correct.value, most)), energy_for(correct.low),
                            energy_for(correct.high)};
  return std::isfinite(efficiency.value) ? std::optional(IdealComparison{NAN, efficiency})
                                         : std::nullopt;
}

}  // namespace

std::optional<IdealComparison> compare_with_ideal(const Observations& trials) try {
  TrialRebuilder rebuild;
  const auto is_noisy = [&](const Observation* trial) {
    return !noise_bounds(rebuild(*trial)).empty();
  };
  if (!std::ranges::all_of(trials, is_noisy)) return std::nullopt;
  return trials.front()->sitting->protocol->task.alternatives.size() == 2
             ? compare_in_two_alternatives(trials)
             : compare_in_many_alternatives(trials);
} catch (const BadInput&) {  // two noises overlap
  return std::nullopt;
}

Image ideal_pixel_template(const Observation& trial, const Box& box) try {
  TrialRebuilder rebuild;
  const StimulusSpace space(rebuild(trial));
  if (space.box().empty()) return {};
  const Task& task = trial.sitting->protocol->task;
  StimulusVector signal = space.means()[task.alternatives[0].contents[0]];
  add_scaled(signal, space.means()[task.alternatives[1].contents[0]], -1);
  Image sum(box.width, box.height);
  for (const Image& frame : space.images_of(space.whiten(signal)))
    add(sum, box, frame, space.box());
  return peak(sum) > 0 ? sum : Image();
} catch (const BadInput&) {
  return {};
}

}  // namespace dipper
