#include "protocols/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "protocols/substitution.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_steps = 100;
constexpr std::size_t most_kept_scenes = 1024;

/// Whether `show` leads to `$stimulus`, by itself or through the named stimuli.
bool shows_stimulus(const Node& show, const Node& stimuli, std::set<std::string>& visited) {
  if (show.text == "$stimulus") return true;
  if (const Node* like = show.find("like")) return shows_stimulus(*like, stimuli, visited);
  if (show.is_list()) {
    return std::ranges::any_of(
        show.items, [&](const Node& item) { return shows_stimulus(item, stimuli, visited); });
  }
  const Node* named = stimuli.find(show.text);
  return named != nullptr && visited.insert(show.text).second &&
         shows_stimulus(*named, stimuli, visited);
}

std::string name_for(const Step& step) {
  if (step.is_stimulus) return "stimulus";
  if (step.until_response) return "response";
  return step.layers.front().empty() ? "blank" : step.layers.front().front()->name();
}

void check_order(const Scene& scene, const Protocol& protocol, Mistakes& mistakes) {
  const Place& place = protocol.timeline.place;
  const auto waits = std::ranges::count_if(scene.steps, &Step::until_response);
  if (scene.intervals.empty()) {
    mistakes.add(place, "no step shows $stimulus", "Add one, like {show: $stimulus, for: 200 ms}");
  } else if (std::ssize(scene.intervals) > protocol.task.intervals()) {
    mistakes.add(scene.steps[scene.intervals.back()].place, "a second step shows $stimulus",
                 "Keep one; it plays once for each interval");
  } else if (waits != 1) {
    mistakes.add(place, fmt::format("one step must wait for the response, and {} do", waits),
                 "End the timeline with one {until: response}");
  } else if (const auto wait = std::ranges::find_if(scene.steps, &Step::until_response);
             wait - scene.steps.begin() < scene.intervals.back()) {
    mistakes.add(wait->place, "this step waits for a response before the stimulus has been shown",
                 "Move it later");
  }
}

}  // namespace

SceneBuilder::SceneBuilder(const Protocol& protocol, Purpose purpose)
    : protocol_(protocol),
      scale_{protocol.station.scale().pixels_per_degree, protocol.station.refresh.value,
             purpose == Purpose::check},
      layers_(protocol.stimuli, protocol.context, scale_) {}

std::shared_ptr<const Scene> SceneBuilder::build(const Variables& variables, Mistakes& mistakes) {
  if (scenes_.size() > most_kept_scenes) scenes_.clear();
  std::shared_ptr<const Scene>& kept = scenes_[variables.json()];
  if (kept) return kept;
  const int met = mistakes.met();
  auto scene = std::make_shared<Scene>(read_timeline(variables.map(), mistakes));
  if (!scene->intervals.empty()) {
    scene->features = feature_space_of(scene->steps[scene->intervals.front()].layers,
                                       [&] { return feature_unit(); });
  }
  if (mistakes.met() == met) kept = scene;
  return scene;
}

std::shared_ptr<const Scene> SceneBuilder::build(const Variables& variables) {
  Mistakes mistakes;
  auto scene = build(variables, mistakes);
  mistakes.throw_if_any();
  return scene;
}

Scene SceneBuilder::read_timeline(const Node& variables, Mistakes& mistakes) {
  Scene scene;
  const Node& timeline = protocol_.timeline;
  if (timeline.is_nothing()) return scene;
  if (!timeline.is_list() || timeline.items.size() > most_steps) {
    mistakes.add(timeline.place,
                 fmt::format("the timeline must be a list of at most {} steps", most_steps),
                 "Start each step with '- '");
    return scene;
  }
  bool readable = true;
  for (int number = 1; number <= std::ssize(timeline.items); ++number) {
    // `show` is substituted later, once `$stimulus` has a value.
    Node node = timeline.items[number - 1];
    for (Node& item : node.items) {
      if (item.key != "show") item = substitute(item, variables, mistakes);
    }
    Fields fields(std::move(node), "the step", scale_, mistakes);
    WrittenStep written = read_step(fields);
    fields.finish();
    if (fields.sound() && !fields.has("for") && !fields.has("until")) {
      fields.mistake("", "this step has no length", "Add `for: 200 ms` or `until: response`");
    }
    readable = readable && fields.sound();
    written.step.number = number;
    add_step(scene, std::move(written), variables, mistakes);
  }
  if (readable && !protocol_.task.contents.empty()) check_order(scene, protocol_, mistakes);
  return scene;
}

void SceneBuilder::add_step(Scene& scene, WrittenStep written, const Node& variables,
                            Mistakes& mistakes) {
  Step& step = written.step;
  const Task& task = protocol_.task;
  std::set<std::string> visited;
  step.is_stimulus = shows_stimulus(written.show, protocol_.stimuli, visited);
  step.interval = std::max(1, static_cast<int>(scene.intervals.size()));
  step.layers.clear();
  // A task with a mistake has no contents, and the step's other layers are still read.
  const std::vector<Task::Content> none{{Node::of_list({})}};
  for (const Task::Content& content :
       step.is_stimulus && !task.contents.empty() ? task.contents : none) {
    Node own = variables;
    if (step.is_stimulus) own.set("stimulus", content.show);
    if (!content.choice.empty()) own.set("choice", Node::of_text(content.choice));
    step.layers.push_back(layers_.read(written.show, own, mistakes));
  }
  if (step.name.empty()) step.name = name_for(step);
  const Layers always = layers_.read(protocol_.always, variables, mistakes);
  for (Layers& layers : step.layers) layers.insert(layers.end(), always.begin(), always.end());
  step.unfaded = always.size();
  for (const Layers& layers : step.layers) {
    for (const auto& layer : layers) {
      if (step.frames > 0 || step.until_response)
        layer->check_step(step.frames, step.place, mistakes);
    }
  }

  if (!step.is_stimulus) {
    if (written.gap_frames > 0)
      mistakes.add(step.place, "only the step that shows $stimulus has a gap", "Remove `gap`");
    if (step.frames > 0 || step.until_response) scene.steps.push_back(std::move(step));
    return;
  }
  const int intervals = task.contents.empty() ? 1 : task.intervals();
  if (step.frames == 0 && !step.until_response && step.asked.value == 0 && mistakes.empty()) {
    mistakes.add(step.place, "the stimulus would be shown for 0 frames",
                 "Give it a duration above 0");
  }
  if (intervals > 1 && step.until_response) {
    mistakes.add(step.place, "a stimulus with several intervals cannot wait for the response",
                 "Give it `for`, and add a step {until: response}");
  }
  for (int interval = 1; interval <= intervals; ++interval) {
    if (interval > 1 && written.gap_frames > 0) {
      scene.steps.push_back({.name = "gap",
                             .place = step.place,
                             .number = -step.number,
                             .interval = interval - 1,
                             .asked = written.gap,
                             .frames = written.gap_frames,
                             .unfaded = always.size(),
                             .layers = {always}});
    }
    scene.intervals.push_back(static_cast<int>(scene.steps.size()));
    scene.steps.emplace_back(step).interval = interval;
  }
}

// One unit serves the whole protocol, so that coefficients compare across levels and conditions.
double SceneBuilder::feature_unit() {
  if (feature_unit_) return *feature_unit_;
  Mistakes ignored;
  const Node typical = sample_variables(protocol_, 0, 0, protocol_.study_key(), ignored);
  const Scene scene = read_timeline(typical, ignored);
  feature_unit_ =
      scene.intervals.empty() ? 1 : signal_unit(scene.steps[scene.intervals.front()].layers);
  return *feature_unit_;
}

}  // namespace dipper
