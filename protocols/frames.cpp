#include "protocols/frames.hpp"

#include <algorithm>
#include <cmath>

namespace dipper {

Frames::Frames(const Trial& trial) : trial_(trial) {
  const std::vector<Step>& steps = trial.scene().steps;
  for (int step = 0; step < std::ssize(steps); ++step) {
    const Layers& layers = trial.layers(steps[step]);
    std::vector<int>& firsts = first_sprite_.emplace_back();
    for (int layer = 0; layer < std::ssize(layers); ++layer) {
      firsts.push_back(static_cast<int>(origins_.size()));
      for (int picture = 0; picture < layers[layer]->pictures(steps[step].frames); ++picture) {
        origins_.push_back({step, layer, picture});
      }
    }
    draws_.reserve(layers.size());
  }
}

const std::vector<Sprite>& Frames::sprites() {
  for (int index = 0; index < std::ssize(origins_); ++index) sprite(index);
  complete_ = true;
  return sprites_;
}

const Sprite& Frames::sprite(int index) {
  sprites_.resize(origins_.size());
  Sprite& kept = sprites_[index];
  if (kept.image.empty()) {
    const Origin& origin = origins_[index];
    const Step& step = trial_.scene().steps[origin.step];
    const Layer& layer = *trial_.layers(step)[origin.layer];
    kept = {layer.box(), layer.picture(origin.picture, trial_.layer_key(step, origin.layer))};
  }
  return kept;
}

std::span<const Draw> Frames::draws(int step, int frame) {
  const Step& shown = trial_.scene().steps[step];
  const Layers& layers = trial_.layers(shown);
  draws_.clear();
  for (std::size_t i = 0; i < layers.size(); ++i) {
    draws_.push_back({first_sprite_[step][i] + layers[i]->picture_at(frame),
                      static_cast<float>(shown.gain(layers, i, frame))});
  }
  return draws_;
}

std::span<const Draw> Frames::afterwards() {
  const std::vector<Step>& steps = trial_.scene().steps;
  return draws(static_cast<int>(steps.size()) - 1, 0).last(steps.back().unfaded);
}

Image Frames::compose(int step, int frame, const Box& box) {
  Image sum(box.width, box.height);
  for (const Draw& draw : draws(step, frame)) {
    const Sprite& term = sprite(draw.sprite);
    add(sum, box, term.image, term.box, draw.gain);
  }
  return sum;
}

Image Frames::strongest(int step, const Box& box) {
  const Step& shown = trial_.scene().steps[step];
  const Scale scale = trial_.protocol().station.scale();
  return compose(step, strongest_frame(shown, trial_.layers(shown), scale), box);
}

std::optional<double> Frames::clipped(ContrastRange range) {
  if (!complete_) return std::nullopt;
  std::vector<double> peaks;
  for (const Sprite& one : sprites_) peaks.push_back(peak(one.image));
  double worst = 0;
  for (int step = 0; step < std::ssize(first_sprite_); ++step) {
    worst = std::max(worst, clipped_in(step, range, peaks));
  }
  return worst;
}

double Frames::clipped_in(int step, ContrastRange range, const std::vector<double>& peaks) {
  const Step& shown = trial_.scene().steps[step];
  const Layers& layers = trial_.layers(shown);
  const Box box = bounds(layers);
  long most = 0;
  std::vector<Draw> last;
  for (int frame = 0; frame < frames_to_examine(shown, trial_.protocol().station.scale());
       ++frame) {
    const std::span<const Draw> terms = draws(step, frame);
    double bound = 0;
    for (const Draw& draw : terms) bound += std::abs(draw.gain) * peaks[draw.sprite];
    if (bound <= std::min(-range.low, range.high) || std::ranges::equal(terms, last)) continue;
    last.assign(terms.begin(), terms.end());
    const Image sum = compose(step, frame, box);
    most = std::max(most, std::ranges::count_if(sum.pixels(),
                                                [&](float pixel) { return !range.holds(pixel); }));
  }
  if (most == 0) return 0;
  Image covered(box.width, box.height);
  for (const auto& layer : layers)
    add(covered, box, Image(layer->box().width, layer->box().height, 1), layer->box());
  const auto area = std::ranges::count_if(covered.pixels(), [](float count) { return count > 0; });
  return static_cast<double>(most) / static_cast<double>(area);
}

Box bounds(const Layers& layers) {
  Box box;
  for (const auto& layer : layers) box = enclose(box, layer->box());
  return box;
}

Box bounds(const Step& step) {
  Box box;
  for (const Layers& layers : step.layers) box = enclose(box, bounds(layers));
  return box;
}

int frames_to_examine(const Step& step, const Scale& scale) {
  constexpr Seconds once_settled{2};
  if (step.frames > 0) return step.frames;
  int settled = step.fade_in;
  for (const Layers& layers : step.layers) {
    for (const auto& layer : layers) settled = std::max(settled, layer->delay() + layer->length());
  }
  return settled + scale.frames(once_settled);
}

int strongest_frame(const Step& step, const Layers& layers, const Scale& scale) {
  int best = 0;
  double most = 0;
  for (int frame = 0; frame < frames_to_examine(step, scale); ++frame) {
    double strength = 0;
    for (const auto& layer : layers) {
      // A noise counts for little, so that a brief signal is found beside a long mask.
      strength +=
          (layer->is_noise() ? 1e-3 : 1) * step.fade(frame) * layer->gain(frame, step.frames);
    }
    if (strength > most + 1e-9) {
      best = frame;
      most = strength;
    }
  }
  return best;
}

}  // namespace dipper
