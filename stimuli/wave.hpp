#pragma once

#include "stimuli/geometry.hpp"
#include "stimuli/pattern.hpp"

namespace dipper {

/// What the periodic patterns share: their fields, their drift, and their harmonics.
class Wave : public Pattern {
 public:
  explicit Wave(Fields& fields);

  [[nodiscard]] Footprint footprint() const final { return footprint_; }
  [[nodiscard]] Motion motion() const final { return motion_; }

 protected:
  [[nodiscard]] double contrast() const { return contrast_.value; }
  [[nodiscard]] CyclesPerDegree frequency() const { return frequency_; }
  [[nodiscard]] Hertz drift() const { return drift_; }
  /// Cycles from the middle of the central bright bar.
  [[nodiscard]] double cycles(double x, double y, int picture) const {
    return cycles_per_pixel_ * orientation_.across(x, y) - phase_ - cycles_per_frame_ * picture;
  }
  [[nodiscard]] double cycles_per_pixel() const { return cycles_per_pixel_; }
  /// The sum of the first `count` harmonics, in cosine phase, each at the wave's contrast.
  [[nodiscard]] Image harmonics(const Grid& grid, int picture, int count) const;

 private:
  CyclesPerDegree frequency_;
  Fraction contrast_;
  Footprint footprint_;
  Orientation orientation_;
  double phase_;  // cycles
  double cycles_per_pixel_;
  Hertz drift_;
  double cycles_per_frame_;
  Motion motion_;
};

}  // namespace dipper
