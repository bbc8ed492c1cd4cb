#include "app/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "protocols/frames.hpp"

namespace dipper {
namespace {

Image as_shown(Image image, const Protocol& protocol) {
  const ContrastRange range = protocol.station.range_about(protocol.background);
  for (float& pixel : image.pixels())
    pixel = std::clamp(pixel, static_cast<float>(range.low), static_cast<float>(range.high));
  return image;
}

}  // namespace

Box stimulus_box(const Scene& scene) {
  Box box;
  for (const int position : scene.intervals) box = enclose(box, bounds(scene.steps[position]));
  return box;
}

Box trial_box(const Scene& scene) {
  Box box;
  for (const Step& step : scene.steps) box = enclose(box, bounds(step));
  return box;
}

std::vector<Image> interval_images(const Trial& trial, const Box& box) {
  Frames frames(trial);
  std::vector<Image> images;
  for (const int position : trial.scene().intervals)
    images.push_back(as_shown(frames.strongest(position, box), trial.protocol()));
  return images;
}

std::vector<int> frames_shown(const Trial& trial, const TrialRecord& record) {
  std::vector<int> frames;
  auto timing = record.steps.begin();
  for (const Step& step : trial.scene().steps) {
    // A waiting step has no record if the response came before it.
    const bool shown = timing != record.steps.end() && timing->name == step.name &&
                       (timing->frames == 0) == step.until_response;
    frames.push_back(!shown ? 0
                     : step.until_response
                         ? trial.protocol().station.scale().frames({timing->duration})
                         : step.frames);
    if (shown) ++timing;
  }
  return frames;
}

void for_each_frame(const Trial& trial, const std::vector<int>& frames, const Box& box,
                    const std::function<void(const Image&)>& take) {
  Frames pictures(trial);
  for (int step = 0; step < std::ssize(frames); ++step) {
    for (int frame = 0; frame < frames[step]; ++frame)
      take(as_shown(pictures.compose(step, frame, box), trial.protocol()));
  }
}

void check_rebuilt(const Trial& trial, const TrialRecord& record) {
  const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-4 * (1 + std::abs(a)); };
  if (std::ranges::equal(trial.coefficients(), record.coefficients, same)) return;
  throw std::runtime_error(
      fmt::format("Trial {} cannot be rebuilt: this program draws other noise than was stored. Use "
                  "the version that ran it.",
                  record.plan.trial));
}

}  // namespace dipper
