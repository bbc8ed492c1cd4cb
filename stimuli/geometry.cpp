#include "stimuli/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/sin_pi.hpp>
#include <cmath>

#include "core/text.hpp"

namespace dipper {
namespace {

Footprint footprint_of(const std::vector<Degrees>& size, Footprint::Fit fit, Fields& fields) {
  if (size.size() > 2 || (size.empty() && fields.has("size"))) {
    fields.mistake("size", "size needs one or two angles", "Write it like 2 deg or [2 deg, 1 deg]");
  }
  if (size.empty()) return {.fit = fit};
  return {fields.scale().pixels(size.front()), fields.scale().pixels(size.back()), fit};
}

}  // namespace

// These are exact at quarter turns, where cos(pi/2) is not.
Orientation::Orientation(Rotation angle)
    : angle_(angle),
      cosine_(boost::math::cos_pi(std::fmod(angle.value, 360) / 180)),
      sine_(boost::math::sin_pi(std::fmod(angle.value, 360) / 180)) {}

Footprint Orientation::turn(const Footprint& upright) const {
  return {std::abs(upright.width * cosine_) + std::abs(upright.height * sine_),
          std::abs(upright.width * sine_) + std::abs(upright.height * cosine_), upright.fit};
}

Orientation read_orientation(Fields& fields) {
  return Orientation(fields.get<Rotation>(
      {"orientation", "0 is upright, with vertical bars; positive is clockwise.", "0 deg"}));
}

Footprint read_size(Fields& fields, Footprint::Fit fit) {
  const Footprint footprint =
      footprint_of(fields.get<std::vector<Degrees>>(
                       {"size", "The side of a square, or [width, height].", required, positive}),
                   fit, fields);
  check_footprint(footprint, fields);
  return footprint;
}

PictureSize::PictureSize(Fields& fields)
    : size_(fields
                .maybe<std::vector<Degrees>>(
                    {"size",
                     "The width, or [width, height]. Without it, pixels are shown one for one.",
                     required, positive})
                .value_or(std::vector<Degrees>{})) {}

Footprint PictureSize::of(const Image& picture, Fields& fields) const {
  Footprint footprint = footprint_of(size_, Footprint::Fit::pixels, fields);
  if (size_.empty()) footprint.width = picture.width();
  if (size_.size() < 2) footprint.height = footprint.width * picture.height() / picture.width();
  check_footprint(footprint, fields);
  return footprint;
}

int whole_pixels(double pixels) {
  return static_cast<int>(std::clamp<double>(std::round(pixels), 1, 2 * largest_image_side));
}

void check_footprint(const Footprint& footprint, Fields& fields) {
  if (!fields.sound()) return;
  const auto [shortest, longest] = std::minmax(footprint.width, footprint.height);
  if (longest > largest_image_side) {
    fields.mistake("size",
                   fmt::format("this is {:.6g} pixels across, and a layer may be at most {}",
                               longest, largest_image_side),
                   "Make it smaller");
  } else if (shortest < 0.5) {
    fields.mistake("size",
                   fmt::format("this is only {:.2g} pixels across on the station", shortest),
                   "Make it larger, or sit further from the screen");
  }
}

Degrees read_sigma(Fields& fields) {
  const auto sigma = fields.get<Degrees>({"sigma", "The standard deviation.", required, positive});
  if (const double pixels = fields.scale().pixels(sigma);
      fields.sound() && pixels < least_sigma_samples - 1e-9) {
    fields.mistake(
        "sigma", fmt::format("sigma is only {:.2g} pixels on the station", pixels),
        fmt::format("Make it at least {} px, or sit further from the screen", least_sigma_samples));
  }
  return sigma;
}

int whole_frames(Seconds duration, std::string_view field, Fields& fields) {
  const Scale& scale = fields.scale();
  const int frames = scale.frames(duration);
  const double shown = scale.duration(frames).value;
  if (scale.strict_rounding && std::abs(shown - duration.value) > 0.1000001 * duration.value) {
    fields.mistake(
        field,
        fmt::format("{}: {:.4g} ms would last {:.4g} ms ({} at {:.4g} Hz), which is {:.0f}% off",
                    field, 1000 * duration.value, 1000 * shown, count_of(frames, "frame"),
                    scale.refresh, 100 * std::abs(shown / duration.value - 1)),
        fmt::format("Write {}, or use a faster display", count_of(frames, "frame")));
  }
  return frames;
}

void check_resolution(CyclesPerDegree frequency, std::string_view field, std::string_view what,
                      Fields& fields) {
  const double limit = fields.scale().pixels_per_degree / 2;
  if (!fields.sound() || frequency.value < limit) return;
  fields.mistake(field,
                 fmt::format("{} is {:.4g} cpd, and the station's pixels carry only frequencies "
                             "below {:.4g} cpd",
                             what, frequency.value, limit),
                 "Lower it, or sit further from the screen");
}

void check_rate(Hertz rate, std::string_view field, std::string_view what, Fields& fields) {
  const double limit = fields.scale().refresh / 2;
  // Flicker at half the refresh alternates frames; drift there would have no direction.
  if (std::abs(rate.value) < limit || (field == "flicker" && rate.value == limit)) return;
  fields.mistake(
      field,
      fmt::format("{} is {:g} Hz, and the station's frames carry only rates below {:g} Hz", what,
                  rate.value, limit),
      "Lower it, or use a faster display");
}

}  // namespace dipper
