#include "protocols/luminance_check.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/statistics.hpp"
#include "core/vectorised.hpp"
#include "protocols/frames.hpp"

namespace dipper {
namespace {

constexpr double unclipped_sd = 5.5;  // the tail beyond holds 2e-8

DIPPER_VECTORISED ContrastRange pixel_range(const Image& image) {
  const std::span<const float> pixels = image.pixels();
  float low = 0;
  float high = 0;
#pragma omp simd reduction(min : low) reduction(max : high)
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    low = pixels[i] < low ? pixels[i] : low;
    high = pixels[i] > high ? pixels[i] : high;
  }
  return {low, high};
}

/// Where each layer's gain is highest and lowest, where it has gone and stops cancelling another,
/// and a spread of frames if it drifts.
std::set<int> extreme_frames(const Step& step, const Layers& layers, const Scale& scale) {
  constexpr int drift_samples = 16;
  const int count = frames_to_examine(step, scale);
  std::set<int> frames;
  for (const auto& layer : layers) {
    int highest = 0;
    int lowest = 0;
    const auto gain = [&](int frame) { return layer->gain(frame, step.frames); };
    for (int frame = 1; frame < count; ++frame) {
      if (gain(frame) > gain(highest)) highest = frame;
      if (gain(frame) < std::min(0.0, gain(lowest))) lowest = frame;
    }
    frames.insert({highest, lowest});
    if (const int end = layer->delay() + layer->length(); layer->length() > 0 && end < count)
      frames.insert(end);
    const int pictures = layer->is_noise() ? 1 : layer->pictures(step.frames);
    for (int i = 1; pictures > 1 && i < drift_samples; ++i)
      frames.insert(i * pictures / drift_samples);
  }
  return frames;
}

/// The layers, other than noise, that add to the first pixel of `sum` that has this value.
Layers layers_at(double value, const Image& sum, const Step& step, const Layers& layers,
                 int frame) {
  const Box box = bounds(layers);
  const auto at = static_cast<int>(std::ranges::find(sum.pixels(), static_cast<float>(value)) -
                                   sum.pixels().begin());
  const Box pixel{box.left + at % box.width, box.top + at / box.width, 1, 1};
  Layers found = layers;
  std::erase_if(found, [&](const auto& layer) {
    if (layer->is_noise() || overlap(pixel, layer->box()).empty()) return true;
    const Image picture = layer->picture(layer->picture_at(frame), Key());
    return layer->gain(frame, step.frames) *
               picture(pixel.left - layer->box().left, pixel.top - layer->box().top) ==
           0;
  });
  return found;
}

}  // namespace

Reach LuminanceCheck::reach(const Step& step, const Layers& layers) {
  Reach reach;
  const Box box = bounds(layers);
  const bool noisy = std::ranges::any_of(layers, &Layer::is_noise);
  for (const int frame : extreme_frames(step, layers, scale_)) {
    Image mean(box.width, box.height);
    Image spread = noisy ? mean : Image();
    for (const auto& layer : layers) {
      const auto gain = static_cast<float>(layer->gain(frame, step.frames));
      if (layer->is_noise()) {
        add(spread, box, variance(layer), layer->box(), gain * gain);
      } else {
        add(mean, box, layer->picture(layer->picture_at(frame), Key()), layer->box(), gain);
      }
    }
    const auto [low, high] = pixel_range(mean);
    reach.contrast = {std::min(reach.contrast.low, low), std::max(reach.contrast.high, high)};
    const double room = std::min(low - range_.low, range_.high - high);
    if (!(range_.holds(low) && range_.holds(high)) && -room > reach.excess) {
      reach.excess = -room;
      reach.at_fault =
          layers_at(low - range_.low < range_.high - high ? low : high, mean, step, layers, frame);
    }
    if (noisy && room < unclipped_sd * std::sqrt(peak(spread)))
      reach.clipping = std::max(reach.clipping, expected_clipping(mean, spread));
  }
  return reach;
}

const Image& LuminanceCheck::variance(const std::shared_ptr<const Layer>& layer) {
  constexpr std::size_t most_kept = 16;
  if (variances_.size() > most_kept) variances_.clear();
  Image& kept = variances_[layer];
  if (kept.empty()) kept = layer->variance();
  return kept;
}

double LuminanceCheck::expected_clipping(const Image& mean, const Image& variance) const {
  double clipped = 0;
  double noisy = 0;
  for (std::size_t i = 0; i < mean.pixels().size(); ++i) {
    const double square = variance.pixels()[i];
    if (square <= 0) continue;
    ++noisy;
    for (const double room : {mean.pixels()[i] - range_.low, range_.high - mean.pixels()[i]}) {
      if (room * std::abs(room) < unclipped_sd * unclipped_sd * square)
        clipped += normal_cdf(-room / std::sqrt(square));
    }
  }
  return noisy > 0 ? clipped / noisy : 0;
}

}  // namespace dipper
