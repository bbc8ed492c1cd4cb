#include "stimuli/wave.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace dipper {
namespace {

Motion drift_motion(double cycles_per_frame) {
  constexpr int longest_loop = 1000;
  if (cycles_per_frame == 0) return {};
  for (int frames = 1; frames <= longest_loop; ++frames) {
    if (std::abs(std::remainder(frames * cycles_per_frame, 1)) < 1e-9) return {1, frames};
  }
  return {1, 0};
}

/// Just below the pixels' limit a wave beats with its alias, so that its contrast depends on its
/// phase and place. Two cycles a layer away, a Gabor of six sigmas keeps its energy to about 1%.
void check_beats(CyclesPerDegree frequency, double side_pixels, Fields& fields) {
  const double highest = fields.scale().pixels_per_degree * std::max(0.25, 0.5 - 2 / side_pixels);
  if (!fields.sound() || frequency.value <= highest) return;
  fields.mistake("frequency",
                 fmt::format("the frequency is {:.4g} cpd, and in a layer of this size the pixels "
                             "keep the contrast only up to {:.4g} cpd",
                             frequency.value, highest),
                 "Lower it, enlarge the layer, or sit further from the screen");
}

}  // namespace

Wave::Wave(Fields& fields)
    : frequency_(fields.get<CyclesPerDegree>(
          {"frequency", "The spatial frequency of the fundamental.", required, positive})),
      contrast_(fields.get<Fraction>(
          {"contrast",
           "Michelson contrast before the window; negative swaps bright and dark.",
           required,
           {-1, 1}})),
      footprint_(read_size(fields, Footprint::Fit::sampled)),
      orientation_(read_orientation(fields)),
      phase_(fields
                 .get<Rotation>({"phase",
                                 "0 puts a bright bar at the centre; 90 deg moves it a quarter "
                                 "cycle to the right.",
                                 "0 deg"})
                 .value /
             360),
      cycles_per_pixel_(frequency_.value / fields.scale().pixels_per_degree) {
  drift_ = fields.get<Hertz>(
      {"drift", "Cycles a second; positive moves vertical bars to the right.", "0 Hz"});
  check_resolution(frequency_, "frequency", "the frequency", fields);
  check_beats(frequency_, orientation_.turn(footprint_).width, fields);
  check_rate(drift_, "drift", "the drift", fields);
  cycles_per_frame_ = drift_.value / fields.scale().refresh;
  motion_ = drift_motion(cycles_per_frame_);
}

Image Wave::harmonics(const Grid& grid, int picture, int count) const {
  // cos(a + b) = cos a cos b - sin a sin b, with a from the column and b from the row.
  Image image(grid.width, grid.height);
  std::vector<float> cosines(grid.width);
  std::vector<float> sines(grid.width);
  for (int harmonic = 1; harmonic <= count; ++harmonic) {
    const double radians = 2 * std::numbers::pi * harmonic;
    for (int column = 0; column < grid.width; ++column) {
      const double a = radians * cycles(grid.x(column), 0, picture);
      cosines[column] = static_cast<float>(contrast() * std::cos(a));
      sines[column] = static_cast<float>(contrast() * std::sin(a));
    }
    for (int row = 0; row < grid.height; ++row) {
      const double b = radians * cycles_per_pixel_ * orientation_.across(0, grid.y(row));
      const auto cosine = static_cast<float>(std::cos(b));
      const auto sine = static_cast<float>(std::sin(b));
      const auto out = image.row(row);
      for (std::size_t x = 0; x < out.size(); ++x) out[x] += cosines[x] * cosine - sines[x] * sine;
    }
  }
  return image;
}

}  // namespace dipper
