#include "analysis/noise/visible_distortions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/vision/distortions.hpp"

namespace dipper {

void add_distortions(Result& result, const Eye& eye, const StimulusPair& pedestal,
                     const InnerNoise& noise, int number, const std::string& label) {
  const int grid = eye.aim.retina.grid;
  const auto background = static_cast<float>(eye.aim.retina.background.value);
  Image base = pedestal.base;
  for (float& pixel : base.pixels()) pixel = pixel / background - 1;
  Gallery gallery{{{"pedestal", base, std::max(0.01, peak(base))}}};
  const auto add = [&](const std::string& which, const Distortion& distortion) {
    const double gain = d_prime_at(0.75) / std::sqrt(distortion.squared_distance) / background;
    const Image contrast = plus(Image(grid, grid), distortion.direction, gain);
    const Measure threshold{gain / grid, Unit::fraction};
    const auto pixels = contrast.pixels();
    result.estimates.push_back({.name = fmt::format("{}_visible_{}", which, number),
                                .value = threshold.value,
                                .more = {{"image", Numbers({pixels.begin(), pixels.end()}, grid)}},
                                .unit = Unit::fraction});
    gallery.pictures.push_back(
        {fmt::format("{} visible: threshold {} RMS", which, threshold.label()), contrast});
  };
  const ExtremeDistortions found =
      extreme_distortions(Metric(eye.model, pedestal, noise), grid, grid);
  add("most", found.most_visible);
  add("least", found.least_visible);
  result.figures.push_back(
      {"The most and least visible distortions: " + label,
       "Eigenvectors of Eq. 14 at the fitted noise, each at its own full scale.",
       std::move(gallery)});
}

}  // namespace dipper
