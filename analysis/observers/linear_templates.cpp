#include "analysis/observers/linear_templates.hpp"

#include <cmath>

namespace dipper {
namespace {

void subtract_mean(std::vector<StimulusVector>& vectors) {
  StimulusVector mean(vectors.front().size());
  for (const StimulusVector& one : vectors)
    add_scaled(mean, one, 1.0 / static_cast<double>(vectors.size()));
  for (StimulusVector& one : vectors) add_scaled(one, mean, -1);
}

/// Turns `ideal` towards `away` until their squared cosine is `efficiency`.
StimulusVector turned(const StimulusVector& ideal, StimulusVector away, double efficiency) {
  const double square = dot(ideal, ideal);
  if (square == 0 || ideal.size() < 2) return ideal;
  add_scaled(away, ideal, -dot(away, ideal) / square);
  StimulusVector result(ideal.size());
  add_scaled(result, ideal, std::sqrt(efficiency));
  add_scaled(result, away, std::sqrt((1 - efficiency) * square / dot(away, away)));
  return result;
}

/// On pixels it is a sample of the noise, since checks or a filter would hide most of any other.
StimulusVector random_direction(const StimulusSpace& space, const Trial& trial, Key key) {
  StimulusVector direction(space.means().front().size());
  if (!space.box().empty()) direction = space.noise(trial.redrawn(key), 0, 0);
  if (dot(direction, direction) == 0) key.fill_normal(direction);
  return direction;
}

}  // namespace

LinearTemplates::LinearTemplates(const Trial& trial, double efficiency, Key key) : space(trial) {
  std::vector<StimulusVector> signals = space.means();
  subtract_mean(signals);
  for (const StimulusVector& signal : signals) weights.push_back(space.whiten(signal));
  if (efficiency < 1) {
    std::vector<StimulusVector> errors(signals.size());
    for (int c = 0; c < std::ssize(errors); ++c)
      errors[c] = random_direction(space, trial, key / c);
    subtract_mean(errors);
    for (std::size_t c = 0; c < errors.size(); ++c)
      weights[c] = turned(weights[c], errors[c], efficiency);
  }
  for (std::size_t c = 0; c < signals.size(); ++c) {
    const double criterion = dot(weights[c], signals[c]) / 2;
    std::vector<double>& row = without_noise.emplace_back();
    for (const StimulusVector& shown : signals) row.push_back(dot(weights[c], shown) - criterion);
  }
}

}  // namespace dipper
