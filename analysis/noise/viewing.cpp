#include "analysis/noise/viewing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/observers/stimulus_space.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "protocols/frames.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

using ShownLayers = Viewer::Shown;

const Step& stimulus_step(const Scene& scene) {
  return scene.steps[scene.intervals.front()];
}

/// The layers of a stimulus step, by the part that they play.
struct LayerRoles {
  ShownLayers base;
  ShownLayers increment;  // the second content's own layers, less the first's
  ShownLayers pedestal;
  std::array<ShownLayers, 2> noise;
  int frame = 0;

  LayerRoles(const Step& step, const Scale& scale) {
    const auto shared = [&](const auto& layer) {
      return std::ranges::count(step.layers[0], layer) == std::ranges::count(step.layers[1], layer);
    };
    Layers own = step.layers[1];
    std::erase_if(own, shared);
    frame = strongest_frame(step, own, scale);
    for (std::size_t content = 0; content < 2; ++content) {
      const Layers& layers = step.layers[content];
      for (std::size_t i = 0; i < layers.size(); ++i) {
        const auto& layer = layers[i];
        const auto gain = static_cast<float>(step.gain(layers, i, frame));
        if (layer->is_noise()) {
          noise[content].emplace_back(layer, gain);
          continue;
        }
        if (!shared(layer)) increment.emplace_back(layer, content == 0 ? -gain : gain);
        if (content == 1) continue;
        base.emplace_back(layer, gain);
        if (shared(layer) && i + step.unfaded < layers.size()) pedestal.emplace_back(layer, gain);
      }
    }
  }
};

Image contrast_over(const Box& box, const ShownLayers& layers) {
  Image sum(box.width, box.height);
  for (const auto& [layer, gain] : layers) add(sum, box, layer->picture(0, {}), layer->box(), gain);
  return sum;
}

Box square_of(const Eye::Aim& aim, const Scale& scale) {
  const auto whole = [&](Degrees size) {
    return static_cast<int>(std::lround(scale.pixels(size)));
  };
  const int side = std::max(1, whole(aim.retina.field));
  return {whole(aim.centre.x) - side / 2, -whole(aim.centre.y) - side / 2, side, side};
}

Node study_draws(const Protocol& protocol) {
  Node drawn = Node::of_map();
  for (const Variable& variable : protocol.variables)
    drawn.set(variable.name, variable.draw(protocol.study_key() / variable.name, 1));
  return drawn;
}

/// Each condition and phase at its easiest level, and with each drawn variable at its extremes.
std::vector<std::shared_ptr<const Scene>> probe_scenes(const Protocol& protocol) {
  std::vector<Node> draws{study_draws(protocol)};
  for (const Variable& variable : protocol.variables) {
    if (variable.scope == Scope::study) continue;
    for (const Node& value : variable.extremes) {
      Node drawn = draws.front();
      drawn.set(variable.name, value);
      draws.push_back(std::move(drawn));
    }
  }
  SceneBuilder builder(protocol);
  std::vector<std::shared_ptr<const Scene>> scenes;
  for (int condition = 0; condition < std::ssize(protocol.conditions); ++condition) {
    const double level = easiest_level(protocol, condition).value_or(Measure{}).value;
    for (int phase = 0; phase < std::ssize(protocol.phases); ++phase) {
      for (const Node& drawn : draws) {
        scenes.push_back(builder.build(variables_at(protocol, condition, level, phase, &drawn)));
      }
    }
  }
  return scenes;
}

/// The share of an image's energy that a grid of this side holds.
double energy_share(const Image& image, int side) {
  if (side > image.width()) return 1;
  return std::pow(norm(resample(image, side)) / side / (norm(image) / image.width()), 2);
}

Eye::Aim aim_at(const Protocol& protocol, const ModelSettings& settings) {
  constexpr double most_in_low_pass = 0.02;
  constexpr int finest_grid = 1024;
  check_viewable(protocol);
  const Scale scale = protocol.station.scale();
  const auto scenes = probe_scenes(protocol);
  Box extent;
  for (const auto& scene : scenes) {
    const Step& step = stimulus_step(*scene);
    for (const Layers& layers : step.layers)
      extent =
          enclose(extent, bounds({layers.begin(), layers.end() - static_cast<long>(step.unfaded)}));
  }
  const auto degrees = [&](int pixels) { return Degrees{pixels / scale.pixels_per_degree}; };
  Eye::Aim aim{{.grid = settings.grid.value_or(Retina{}.grid),
                .field = settings.field.value_or(degrees(std::max(extent.width, extent.height))),
                .background = protocol.background},
               {degrees(extent.left + extent.width / 2), degrees(-extent.top - extent.height / 2)}};
  const Box square = square_of(aim, scale);
  if (square.width > 2 * std::max(protocol.station.width, protocol.station.height)) {
    throw BadInput(protocol.timeline.place, "the vision model's field is over twice the screen",
                   "Give a smaller `field`");
  }

  int& grid = aim.retina.grid;
  int low_pass = finest_grid;  // the side of the widest low-pass band that no target enters
  std::vector<ShownLayers> targets;
  for (const auto& scene : scenes) {
    ShownLayers layers = LayerRoles(stimulus_step(*scene), scale).increment;
    if (std::ranges::find(targets, layers) != targets.end()) continue;
    const Image target = contrast_over(square, targets.emplace_back(std::move(layers)));
    if (peak(target) == 0) continue;
    while (!settings.grid && grid < finest_grid &&
           energy_share(target, grid) < Eye::least_energy_held)
      grid *= 2;
    aim.energy_held = std::min(aim.energy_held, energy_share(target, grid));
    low_pass = std::min(low_pass, grid >> Retina{}.scales);
    while (low_pass > 2 && energy_share(target, low_pass) > most_in_low_pass) low_pass /= 2;
  }
  if (low_pass == finest_grid) {
    throw BadInput(protocol.timeline.place,
                   "the two stimuli differ only in noise, or not at all, within the model's field",
                   "The vision models need a target of fixed contrast");
  }
  const auto fits = [&](int scales) { return grid % (2 << scales) == 0; };
  int& scales = aim.retina.scales;
  while (grid >> scales > low_pass && fits(scales + 1)) ++scales;
  scales = settings.scales.value_or(scales);
  if (!fits(scales)) {
    throw BadInput(protocol.timeline.place,
                   fmt::format("a grid of {} has no room for {} scales", grid, scales),
                   "Give fewer `scales`, or a finer `grid`");
  }
  return aim;
}

}  // namespace

void check_viewable(const Protocol& protocol) {
  const Task& task = protocol.task;
  if (task.is_detection || task.alternatives.size() != 2) {
    throw BadInput(protocol.source.tree.find("task")->place,
                   "early and late noise are defined only for a choice between two stimuli",
                   "Use forced_choice with 2 intervals or positions, or classify with 2 choices");
  }
  for (const auto& scene : probe_scenes(protocol)) {
    for (const Layers& layers : stimulus_step(*scene).layers) {
      for (const auto& layer : layers) {
        if (layer->motion().hold == 0) continue;
        throw BadInput(layer->place(),
                       quote(layer->name()) +
                           " changes during the stimulus, and the models of "
                           "early and late noise see only still images",
                       "Remove its drift or fresh_every, or use the equivalent_noise analysis");
      }
    }
  }
}

std::set<std::string> names_shown(const Protocol& protocol) {
  Node tree = protocol.source.tree;
  for (Node& step : tree.find("timeline")->items)
    std::erase_if(step.items, [](const Node& item) { return item.key != "show"; });
  return names_used(tree);
}

Variables variables_at(const Protocol& protocol, int condition, double level, int phase,
                       const Node* drawn) {
  std::optional<Measure> measure = easiest_level(protocol, condition);
  if (measure) measure->value = level;
  Mistakes mistakes;
  Node bound = protocol.bind(drawn != nullptr ? *drawn : study_draws(protocol), phase, condition,
                             measure, TrialRole::main, mistakes);
  mistakes.throw_if_any();
  return Variables(std::move(bound));
}

Eye::Eye(const Protocol& protocol, const ModelSettings& settings)
    : aim(aim_at(protocol, settings)),
      model(settings.build(aim.retina)),
      task_gain(protocol.task.intervals() == 2 ? 1 : 1 / std::numbers::sqrt2) {}

Viewer::Viewer(const Eye::Aim& aim, const Scale& scale)
    : retina_(aim.retina), scale_(scale), box_(square_of(aim, scale)) {}

Image Viewer::luminance_of(const Shown& layers) const {
  Image image = resample(contrast_over(box_, layers), retina_.grid);
  return std::move(image *= static_cast<float>(retina_.background.value));
}

StimulusPair Viewer::pair(const Scene& scene) {
  const LayerRoles roles(stimulus_step(scene), scale_);
  if (base_.empty() || roles.base != base_layers_) {
    base_layers_ = roles.base;
    base_ = luminance_of(roles.base);
    pedestal_ =
        peak(roles.pedestal == roles.base ? base_ : contrast_over(box_, roles.pedestal)) > 0;
    for (float& pixel : base_.pixels()) pixel += static_cast<float>(retina_.background.value);
  }
  return {
      base_, luminance_of(roles.increment), {noise_of(roles.noise[0]), noise_of(roles.noise[1])}};
}

std::shared_ptr<const ExternalNoise> Viewer::noise_of(const Shown& layers) {
  if (layers.empty()) return nullptr;
  if (layers == noise_layers_) return noise_;
  Image envelope(box_.width, box_.height);
  for (const auto& [layer, gain] : layers)
    add(envelope, box_, layer->variance(), layer->box(), gain * gain);
  // With Q for resampling, the covariance on the model's pixels is L^2 Q Sigma Q'.
  const auto covariance_times = [layers, box = box_, retina = retina_](const Image& image) {
    const Image weights = resample(image, box.width);
    Image sum(box.width, box.height);
    for (const auto& [layer, gain] : layers) {
      Image part(layer->box().width, layer->box().height);
      add(part, layer->box(), weights, box);
      const double scale = gain * retina.background.value * retina.grid / box.width;
      add(sum, box, layer->covariance_times(std::move(part)), layer->box(),
          static_cast<float>(scale * scale));
    }
    return resample(sum, retina.grid);
  };
  noise_layers_ = layers;
  noise_ = std::make_shared<const ExternalNoise>(covariance_times,
                                                 resize(envelope, retina_.grid, retina_.grid));
  return noise_;
}

Image Viewer::on_screen(const Image& weights) const {
  Image image = resample(weights, box_.width);
  const double ratio = 1.0 * retina_.grid / box_.width;
  return std::move(image *= static_cast<float>(retina_.background.value * ratio * ratio));
}

double Viewer::weigh_noise(const Trial& trial, int interval, const Image& weights) const {
  const Step& step = stimulus_step(trial, interval);
  const LayerRoles roles(step, scale_);
  const Layers& layers = trial.layers(step);
  Image noise(box_.width, box_.height);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i]->is_noise()) continue;
    add(noise, box_, layers[i]->picture(0, trial.layer_key(step, i)), layers[i]->box(),
        static_cast<float>(step.gain(layers, i, roles.frame)));
  }
  return dot(noise.pixels(), weights.pixels());
}

std::vector<Seen> see_all(const Eye& eye, std::span<const Sight> sights) {
  constexpr std::size_t batch = 22;  // which share a viewer, and so its last pedestal and noise
  std::vector<Seen> all(sights.size());
  parallel_for(static_cast<int>((sights.size() + batch - 1) / batch), [&](int part) {
    std::optional<SceneBuilder> builder;
    std::optional<Viewer> viewer;
    for (std::size_t i = part * batch; i < std::min((part + 1) * batch, sights.size()); ++i) {
      const Protocol& protocol = *sights[i].protocol;
      if (!builder || &builder->protocol() != &protocol) {
        builder.emplace(protocol);
        viewer.emplace(eye.aim, protocol.station.scale());
      }
      const StimulusPair pair = viewer->pair(*builder->build(sights[i].variables));
      all[i] = {read_out(eye.model, pair).discriminability(), viewer->had_pedestal(),
                pair.noise[0] || pair.noise[1]};
      all[i].terms.signal *= eye.task_gain;
    }
  });
  return all;
}

}  // namespace dipper
