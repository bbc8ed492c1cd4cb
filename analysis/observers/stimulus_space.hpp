#pragma once

#include <memory>
#include <vector>

#include "protocols/trial.hpp"

namespace dipper {

/// The step that shows `$stimulus` in one interval, from 0.
const Step& stimulus_step(const Trial& trial, int interval);

using StimulusVector = std::vector<float>;

/// One interval of a scene's stimulus as a vector: its feature coefficients where those tell all,
/// and otherwise its pixels, with one image for each frame that differs from the one before.
class StimulusSpace {
 public:
  explicit StimulusSpace(const Trial& trial);

  /// The vector without noise, for each of the task's contents.
  [[nodiscard]] const std::vector<StimulusVector>& means() const { return means_; }
  /// What each image of a vector covers. Empty where the vector holds coefficients.
  [[nodiscard]] Box box() const { return by_features_ ? Box() : box_; }
  [[nodiscard]] bool noisy() const { return noisy_; }
  [[nodiscard]] std::size_t bytes() const {
    return means_.size() * means_.front().size() * sizeof(float);
  }

  /// The noise in one interval, from 0, of a trial whose scene differs from this one at most in the
  /// noise's strength. Beside the noise that was shown it holds an independent sample, times
  /// `internal`, which stands for the observer's own.
  [[nodiscard]] StimulusVector noise(const Trial& trial, int interval, double internal) const;

  /// The inverse of the noise's covariance times a signal. Frames are taken as independent.
  /// Throws BadInput where two noises overlap, or the noise differs between contents.
  [[nodiscard]] StimulusVector whiten(StimulusVector signal) const;
  /// The noise's covariance times some weights. Frames that show one picture of a noise share it.
  [[nodiscard]] StimulusVector covariance_times(const StimulusVector& weights) const;

  /// A vector of pixels as an image for each frame.
  [[nodiscard]] std::vector<Image> images_of(const StimulusVector& vector) const;

 private:
  void find_frames(const Scale& scale);
  [[nodiscard]] StimulusVector pixels(const Layers& layers, const Trial* trial, int interval) const;
  [[nodiscard]] StimulusVector shown_noise(const Trial& trial, int interval) const;
  [[nodiscard]] Layers noises() const;

  std::shared_ptr<const Scene> scene_;
  const Step& step_;
  bool by_features_;
  bool noisy_ = false;
  Box box_;
  std::vector<int> frames_;
  std::vector<StimulusVector> means_;
};

/// Adds `gain` times `term` to `sum`.
void add_scaled(StimulusVector& sum, const StimulusVector& term, double gain);

}  // namespace dipper
