#include "analysis/classification/pixel_trials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "analysis/classification/trial_classes.hpp"
#include "analysis/observers/stimulus_space.hpp"
#include "protocols/frames.hpp"

namespace dipper {
namespace {

/// The share of a layer's time on the screen, weighted by its gain, that each picture has.
std::map<int, double> picture_shares(const Layer& layer, const Step& step, const Scale& scale) {
  if (layer.motion().hold == 0) return {{0, 1}};
  std::map<int, double> shares;
  double total = 0;
  for (int frame = 0; frame < frames_to_examine(step, scale); ++frame) {
    const double gain = std::abs(layer.gain(frame, step.frames) * step.fade(frame));
    if (gain > 0) shares[layer.picture_at(frame)] += gain;
    total += gain;
  }
  for (auto& [picture, share] : shares) share /= total;
  return shares;
}

void add_interval_noise(const Trial& trial, int interval, double sign, const Box& box,
                        Image& field) {
  const Step& step = stimulus_step(trial, interval);
  const Layers& layers = trial.layers(step);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (!layers[i]->is_noise()) continue;
    for (const auto& [picture, share] :
         picture_shares(*layers[i], step, trial.protocol().station.scale())) {
      add(field, box, layers[i]->picture(picture, trial.layer_key(step, i)), layers[i]->box(),
          static_cast<float>(sign * share));
    }
  }
}

/// A trial whose field is the noise of one interval, less that of another if there is one.
struct ComparedIntervals {
  Trial trial;
  int plus = 0;
  int minus = -1;
};

ComparedIntervals compared_intervals(const Trial& trial, int answer) {
  const int count = trial.protocol().task.intervals();
  if (count <= 2) return {trial, 0, count == 2 ? 1 : -1};
  const int target = trial.plan().alternative;
  const int other = (target + 1 + (trial.observer_key() / "rival").below(count - 1)) % count;
  return {trial, target, answer == target ? other : answer};
}

}  // namespace

Box noise_bounds(const Trial& trial) {
  Box box;
  for (int interval = 0; interval < std::ssize(trial.scene().intervals); ++interval) {
    for (const auto& layer : trial.layers(stimulus_step(trial, interval))) {
      if (layer->is_noise()) box = enclose(box, layer->box());
    }
  }
  return box;
}

std::vector<Group> groups_with_noise(std::vector<Group> groups) {
  TrialRebuilder rebuild;
  const auto is_quiet = [&](const Group& group) {
    return std::ranges::all_of(group.trials, [&](const Observation* trial) {
      return noise_bounds(rebuild(*trial)).empty();
    });
  };
  if (!std::ranges::all_of(groups, is_quiet)) std::erase_if(groups, is_quiet);
  return groups;
}

StudyNoise study_noise(const Observations& trials) {
  constexpr int longest_side = 2048;
  StudyNoise result;
  PixelTrials& own = result.trials;
  TrialRebuilder rebuild;
  const auto fields = std::make_shared<std::vector<ComparedIntervals>>();
  std::map<std::pair<int, int>, int> draws;
  const double pixels_per_degree =
      trials.front()->sitting->protocol->station.scale().pixels_per_degree;
  for (const Observation* observation : trials) {
    const Trial trial = rebuild(*observation);
    const Box box = noise_bounds(trial);
    if (box.empty()) continue;
    if (std::abs(trial.protocol().station.scale().pixels_per_degree / pixels_per_degree - 1) > 0.01)
      return {"these trials were shown with pixels of different sizes; analyse them `by: session`"};
    const int answer = chosen_alternative(*observation);
    result.box = enclose(result.box, box);
    result.used.push_back(observation);
    fields->push_back(compared_intervals(trial, answer));
    const int counted = trial.protocol().task.intervals() > 2 ? trial.plan().alternative : 0;
    own.y.push_back(answer == counted ? 1 : 0);
    own.draws.push_back(draws.try_emplace(noise_address(*observation), draws.size()).first->second);
  }
  if (fields->empty()) {
    return {
        "a classification image needs noise, and the step that shows $stimulus has none, or has it "
        "at an RMS of 0"};
  }
  if (long{result.box.width} * result.box.height > long{longest_side} * longest_side)
    return {fmt::format("the noise covers more than {0} x {0} pixels", longest_side)};

  own.width = result.box.width;
  own.height = result.box.height;
  // Each class has its own term in the regression, so there are at most about a hundred.
  own.classes = trial_classes(result.used, {std::max(50, static_cast<int>(fields->size()) / 100)});
  own.noise = [fields, box = result.box](int t) {
    const ComparedIntervals& compared = (*fields)[t];
    Image field(box.width, box.height);
    add_interval_noise(compared.trial, compared.plus, 1, box, field);
    if (compared.minus >= 0) add_interval_noise(compared.trial, compared.minus, -1, box, field);
    return field;
  };
  return result;
}

}  // namespace dipper
