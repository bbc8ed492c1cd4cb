#include "analysis/observers/stimulus_space.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "protocols/frames.hpp"

namespace dipper {
namespace {

/// What a pixel or coefficient with no noise is taken to have, beside a contrast of 1.
constexpr double least_variance = 1e-10;

float feature_variance(const Scene& scene, std::size_t feature) {
  return static_cast<float>(std::max(std::pow(scene.features->sd[feature], 2), least_variance));
}

StimulusVector vector_of(const std::vector<Image>& images) {
  StimulusVector all;
  for (const Image& image : images)
    all.insert(all.end(), image.pixels().begin(), image.pixels().end());
  return all;
}

}  // namespace

const Step& stimulus_step(const Trial& trial, int interval) {
  return trial.scene().steps[trial.scene().intervals[interval]];
}

StimulusSpace::StimulusSpace(const Trial& trial)
    : scene_(trial.shared_scene()),
      step_(stimulus_step(trial, 0)),
      by_features_(scene_->features && scene_->features->complete),
      box_(bounds(step_)) {
  for (const Layers& layers : step_.layers)
    noisy_ = noisy_ || std::ranges::any_of(layers, &Layer::is_noise);
  if (by_features_) {
    for (const std::vector<double>& mean : scene_->features->means)
      means_.emplace_back(mean.begin(), mean.end());
    return;
  }
  find_frames(trial.protocol().station.scale());
  for (const Layers& layers : step_.layers) means_.push_back(pixels(layers, nullptr, 0));
}

void StimulusSpace::find_frames(const Scale& scale) {
  for (int frame = 0; frame < frames_to_examine(step_, scale); ++frame) {
    const auto changes = [&](const auto& layer) {
      return layer->picture_at(frame) != layer->picture_at(frame - 1) ||
             layer->gain(frame, step_.frames) != layer->gain(frame - 1, step_.frames);
    };
    const auto any_changes = [&](const Layers& layers) {
      return std::ranges::any_of(layers, changes);
    };
    if (frame == 0 || std::ranges::any_of(step_.layers, any_changes)) frames_.push_back(frame);
  }
}

/// The noise layers of a trial, or with no trial all the others.
StimulusVector StimulusSpace::pixels(const Layers& layers, const Trial* trial, int interval) const {
  std::vector<Image> sums(frames_.size(), Image(box_.width, box_.height));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = *layers[i];
    if (layer.is_noise() != (trial != nullptr)) continue;
    const Key key = trial != nullptr ? trial->layer_key(stimulus_step(*trial, interval), i) : Key();
    Image picture;
    for (std::size_t f = 0; f < frames_.size(); ++f) {
      const int index = layer.picture_at(frames_[f]);
      if (f == 0 || index != layer.picture_at(frames_[f - 1])) picture = layer.picture(index, key);
      add(sums[f], box_, picture, layer.box(),
          static_cast<float>(layer.gain(frames_[f], step_.frames)));
    }
  }
  return vector_of(sums);
}

StimulusVector StimulusSpace::shown_noise(const Trial& trial, int interval) const {
  if (!by_features_) return pixels(trial.layers(stimulus_step(trial, interval)), &trial, interval);
  const std::vector<double> all = trial.coefficients();
  const int content =
      trial.protocol().task.alternatives[trial.plan().alternative].contents[interval];
  const std::vector<double>& mean = scene_->features->means[content];
  StimulusVector noise(mean.size());
  for (std::size_t i = 0; i < mean.size(); ++i)
    noise[i] = static_cast<float>(all[interval * mean.size() + i] - mean[i]);
  return noise;
}

StimulusVector StimulusSpace::noise(const Trial& trial, int interval, double internal) const {
  StimulusVector sum = shown_noise(trial, interval);
  if (internal > 0)
    add_scaled(sum, shown_noise(trial.redrawn(trial.observer_key()), interval), internal);
  return sum;
}

Layers StimulusSpace::noises() const {
  const auto noises_of = [](Layers layers) {
    std::erase_if(layers, [](const auto& layer) { return !layer->is_noise(); });
    return layers;
  };
  Layers found = noises_of(step_.layers.front());
  bool simple = std::ranges::all_of(step_.layers, [&](const Layers& layers) {
    return std::ranges::is_permutation(noises_of(layers), found);
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      simple = simple && overlap(found[i]->box(), found[j]->box()).empty();
  }
  if (simple) return found;
  throw BadInput(step_.place,
                 "no ideal template is defined here, as two noises overlap or the noise differs "
                 "between choices",
                 "Simulate this protocol with the psychometric observer");
}

StimulusVector StimulusSpace::whiten(StimulusVector signal) const {
  if (by_features_) {
    for (std::size_t i = 0; i < signal.size(); ++i) signal[i] /= feature_variance(*scene_, i);
    return signal;
  }
  const Layers layers = noises();
  std::vector<Image> frames = images_of(signal);
  for (Image& frame : frames) {
    Image whitened(box_.width, box_.height);
    for (const auto& layer : layers) {
      Image part(layer->box().width, layer->box().height);
      add(part, layer->box(), frame, box_);
      add(frame, box_, part, layer->box(), -1);
      add(whitened, box_, layer->whiten(std::move(part)), layer->box());
    }
    // No noise covers what is left of the frame.
    add(whitened, box_, frame, box_, static_cast<float>(1 / least_variance));
    frame = std::move(whitened);
  }
  return vector_of(frames);
}

StimulusVector StimulusSpace::covariance_times(const StimulusVector& weights) const {
  if (by_features_) {
    StimulusVector product = weights;
    for (std::size_t i = 0; i < product.size(); ++i) product[i] *= feature_variance(*scene_, i);
    return product;
  }
  const std::vector<Image> frames = images_of(weights);
  std::vector<Image> products = frames;
  for (Image& image : products) image *= static_cast<float>(least_variance);
  for (const auto& layer : noises()) {
    const Box& own = layer->box();
    const auto gain = [&](std::size_t f) {
      return static_cast<float>(layer->gain(frames_[f], step_.frames));
    };
    std::map<int, std::vector<std::size_t>> by_picture;
    for (std::size_t f = 0; f < frames_.size(); ++f)
      by_picture[layer->picture_at(frames_[f])].push_back(f);
    for (const auto& [picture, sharing] : by_picture) {
      Image sum(own.width, own.height);
      for (const std::size_t f : sharing) add(sum, own, frames[f], box_, gain(f));
      sum = layer->covariance_times(std::move(sum));
      for (const std::size_t f : sharing) add(products[f], box_, sum, own, gain(f));
    }
  }
  return vector_of(products);
}

std::vector<Image> StimulusSpace::images_of(const StimulusVector& vector) const {
  std::vector<Image> images(frames_.size(), Image(box_.width, box_.height));
  auto start = vector.begin();
  for (Image& image : images)
    start = std::ranges::copy_n(start, std::ssize(image.pixels()), image.pixels().begin()).in;
  return images;
}

void add_scaled(StimulusVector& sum, const StimulusVector& term, double gain) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += static_cast<float>(gain) * term[i];
}

}  // namespace dipper
