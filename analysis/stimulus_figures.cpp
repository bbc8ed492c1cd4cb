#include "analysis/stimulus_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/observers/stimulus_space.hpp"
#include "core/parallel.hpp"
#include "protocols/frames.hpp"
#include "stimuli/basis.hpp"
#include "stimuli/geometry.hpp"

namespace dipper {
namespace {

Figure basis_figure(const std::string& name, const Basis& basis) {
  constexpr int most_pictures = 60;
  Gallery gallery;
  for (int i = 0; i < std::min(basis.count(), most_pictures); ++i) {
    std::vector<double> weights(basis.count());
    weights[i] = 1;
    gallery.pictures.push_back({fmt::format("x{}", i + 1), basis_thumbnail(basis, weights)});
  }
  const std::string which =
      basis.count() > most_pictures ? fmt::format("The first {} of its", most_pictures) : "Its";
  return {fmt::format("The basis '{}'", name),
          fmt::format("{} {} images, each scaled to its own peak.", which, basis.count()), gallery};
}

/// Some background around a stimulus's box, which is then at least as wide as it is tall.
Box view_around(const Box& box) {
  const int margin = std::max(4, std::max(box.width, box.height) / 16);
  const int width = std::max(box.width, box.height) + 2 * margin;
  return {box.left - (width - box.width) / 2, box.top - margin, width, box.height + 2 * margin};
}

/// No wider than `width`. A small image has its pixels repeated, so that no viewer blurs them.
Image fitted_to(const Image& image, int width) {
  if (image.width() > width)
    return resize(image, width, whole_pixels(1.0 * width * image.height() / image.width()));
  const int zoom = width / image.width();
  Image large(zoom * image.width(), zoom * image.height());
  for (int y = 0; y < large.height(); ++y) {
    for (int x = 0; x < large.width(); ++x) large(x, y) = image(x / zoom, y / zoom);
  }
  return large;
}

std::string view_in_words(const Box& view, const Protocol& protocol, int width) {
  const double per_degree = protocol.station.scale().pixels_per_degree;
  return fmt::format(
      "Each picture is {:.3g} by {:.3g} deg{}.", view.width / per_degree, view.height / per_degree,
      view.width > width ? ", and is reduced, so the finest stripes fade or alias" : "");
}

/// The trial with the highest level, and among those one whose target is in the first interval.
const Observation& clearest_of(const Observations& trials) {
  return **std::ranges::max_element(trials, {}, [](const Observation* trial) {
    return std::pair(std::abs(trial->level().value_or(0)), trial->record.plan.alternative == 0);
  });
}

/// The first interval at its strongest, noise and all.
Image picture_of(const Trial& trial, const Box& view) {
  return Frames(trial).strongest(trial.scene().intervals.front(), view);
}

/// All at one scale, so that sizes and places can be compared.
Figure conditions_figure(const std::vector<Group>& conditions) {
  constexpr int most_conditions = 24;
  constexpr int width = 160;
  const int count = std::min(static_cast<int>(conditions.size()), most_conditions);
  std::vector<TrialRebuilder> rebuilders(count);
  const auto example = [&](int i) {
    Observation trial = clearest_of(conditions[i].trials);
    trial.record.plan.alternative = 0;  // the target is present, and in the first interval
    return rebuilders[i](trial);
  };
  std::vector<Box> boxes(count);
  parallel_for(count, [&](int i) { boxes[i] = bounds(stimulus_step(example(i), 0)); });
  const Box view = view_around(std::accumulate(boxes.begin(), boxes.end(), Box(), enclose));
  Gallery gallery{std::vector<Gallery::Picture>(count)};
  parallel_for(count, [&](int i) {
    gallery.pictures[i] = {to_label(conditions[i].key),
                           fitted_to(picture_of(example(i), view), width)};
  });
  return {conditions.size() > most_conditions
              ? fmt::format("The first {} conditions", most_conditions)
              : "The conditions",
          "The target of each, or its first choice, at its highest level, and scaled to its own "
          "peak. " +
              view_in_words(view, example(0).protocol(), width),
          gallery};
}

Image without_noise(const Step& step, const Layers& layers, const Box& view, const Scale& scale) {
  const int frame = strongest_frame(step, layers, scale);
  Image image(view.width, view.height);
  for (const auto& layer : layers) {
    if (layer->is_noise()) continue;
    add(image, view, layer->picture(layer->picture_at(frame), Key()), layer->box(),
        static_cast<float>(layer->gain(frame, step.frames)));
  }
  return image;
}

Figure prototype_figure(const Group& condition) {
  constexpr int width = 256;
  const Observation& observation = clearest_of(condition.trials);
  TrialRebuilder rebuild;
  const Trial trial = rebuild(observation);
  const Task& task = trial.protocol().task;
  const Step& step = stimulus_step(trial, 0);
  const Box view = view_around(bounds(step));

  // With several intervals, the first two alternatives have the target in the first, and not in it.
  std::vector<std::string> labels{"with the target", "without it"};
  if (task.intervals() == 1) {
    labels.clear();
    for (const Task::Alternative& alternative : task.alternatives)
      labels.push_back(alternative.name);
  }
  Gallery gallery;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Layers& layers = step.layers[task.alternatives[i].contents.front()];
    gallery.pictures.push_back(
        {labels[i], without_noise(step, layers, view, trial.protocol().station.scale())});
  }
  if (std::ranges::any_of(trial.layers(step), &Layer::is_noise)) {
    gallery.pictures.push_back({fmt::format("session {}, trial {}, with its noise",
                                            observation.session(), trial.plan().trial),
                                picture_of(trial, view)});
  }

  double full_scale = 1e-6;
  for (const Gallery::Picture& picture : gallery.pictures)
    full_scale = std::max(full_scale, peak(picture.image));
  for (Gallery::Picture& picture : gallery.pictures) {
    picture.image = fitted_to(picture.image, width);
    picture.full_scale = full_scale;
  }
  return {"The prototypes" + to_label(condition.key, ", with "),
          fmt::format("Mid-grey is the background, and white stands for a contrast of {}. {}",
                      Measure{full_scale, Unit::fraction}.label(),
                      view_in_words(view, trial.protocol(), width)),
          gallery};
}

}  // namespace

Image basis_thumbnail(const Basis& basis, std::span<const double> weights) {
  constexpr double longest_side = 64;
  const Footprint size = basis.footprint();
  const double zoom = longest_side / std::max(size.width, size.height);
  return basis.render(weights, 0, whole_pixels(zoom * size.width),
                      whole_pixels(zoom * size.height));
}

std::vector<Figure> stimulus_figures(const DataSet& data) {
  std::vector<Figure> figures;
  for (const auto& [name, basis] : data.protocol->context.bases)
    figures.push_back(basis_figure(name, *basis));
  if (data.trials.empty()) return figures;
  const std::vector<Group> conditions = group_trials(data, {"condition"});
  figures.push_back(prototype_figure(conditions.back()));
  if (conditions.size() > 1) figures.push_back(conditions_figure(conditions));
  return figures;
}

}  // namespace dipper
