#pragma once

// The fields that many patterns share, read into pixels and frames.

#include "core/fields.hpp"
#include "stimuli/pattern.hpp"

namespace dipper {

/// A direction on the screen. 0 is vertical bars, and positive turns them clockwise.
class Orientation {
 public:
  explicit Orientation(Rotation angle = {});

  /// Distance across the bars: to the right at orientation 0.
  [[nodiscard]] double across(double x, double y) const { return x * cosine_ - y * sine_; }
  /// Distance along the bars: upwards at orientation 0.
  [[nodiscard]] double along(double x, double y) const { return x * sine_ + y * cosine_; }
  /// The upright box around a footprint that is turned by this angle.
  [[nodiscard]] Footprint turn(const Footprint& upright) const;
  [[nodiscard]] Rotation angle() const { return angle_; }

 private:
  Rotation angle_;
  double cosine_;
  double sine_;
};

Orientation read_orientation(Fields& fields);

/// A pattern whose outline turns with its orientation, as a grating's does not. Its window turns
/// too.
class TurnedPattern : public Pattern {
 public:
  [[nodiscard]] virtual Footprint upright() const = 0;
  [[nodiscard]] virtual Orientation orientation() const = 0;
  [[nodiscard]] Footprint footprint() const final { return orientation().turn(upright()); }
};

/// Reads `size`: one angle for a square, or a width and a height.
Footprint read_size(Fields& fields, Footprint::Fit fit);

/// Reads `size` for a picture of this shape: one angle is its width, and the height follows.
/// Without `size`, a pixel of the picture is a pixel of the screen.
class PictureSize {
 public:
  explicit PictureSize(Fields& fields);
  [[nodiscard]] Footprint of(const Image& picture, Fields& fields) const;

 private:
  std::vector<Degrees> size_;
};

/// The pixels of a side: the nearest whole number, and at least 1.
int whole_pixels(double pixels);

/// Reports a side that is longer than any layer may be, or under half a pixel.
void check_footprint(const Footprint& footprint, Fields& fields);

/// The narrowest Gaussian, in pixels or frames. Sampling misjudges a small offset by 0.25% at this
/// sigma, and by 14% at 0.5.
inline constexpr double least_sigma_samples = 0.7;

/// Reads a Gaussian's `sigma` in space, and reports one that is too narrow to keep its place
/// between pixels.
Degrees read_sigma(Fields& fields);

/// A duration in whole frames. Reports one that this changes by more than 10%.
int whole_frames(Seconds duration, std::string_view field, Fields& fields);

/// Reports a frequency that the station's pixels cannot carry. `what` names it in the message.
void check_resolution(CyclesPerDegree frequency, std::string_view field, std::string_view what,
                      Fields& fields);

/// Reports a rate of drift or flicker that the station's frames cannot carry.
void check_rate(Hertz rate, std::string_view field, std::string_view what, Fields& fields);

}  // namespace dipper
