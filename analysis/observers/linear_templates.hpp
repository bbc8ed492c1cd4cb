#pragma once

#include <vector>

#include "analysis/observers/stimulus_space.hpp"

namespace dipper {

/// A linear observer's templates in one scene. The ideal's for content c is Sigma^-1 (mean_c - the
/// mean over contents), which is Eq. 10 of Michel & Jacobs (2008) for any number of contents. It is
/// the best linear observer: it does not use a truncated noise's bounds.
struct LinearTemplates {
  StimulusSpace space;
  std::vector<StimulusVector> weights;  ///< for each content
  /// Each content's log likelihood, for each content that may be shown.
  std::vector<std::vector<double>> without_noise;

  /// Each template is turned from the ideal's, in a direction that `key` addresses, until their
  /// squared cosine is `efficiency`. Throws BadInput where no ideal template is defined.
  explicit LinearTemplates(const Trial& trial, double efficiency = 1, Key key = {});

  [[nodiscard]] std::size_t bytes() const { return 2 * space.bytes(); }
};

}  // namespace dipper
