#include <fmt/core.h>

#include <algorithm>

#include "analysis/level_unit.hpp"
#include "app/checked_protocol.hpp"
#include "app/console.hpp"
#include "app/paths.hpp"
#include "app/storyboard.hpp"
#include "core/files.hpp"
#include "core/npy.hpp"
#include "core/png.hpp"
#include "core/text.hpp"
#include "protocols/frames.hpp"

namespace dipper {
namespace {

struct PreviewChoice {
  std::optional<std::string> stimulus;
  int condition = 1;
  int session = 1;
  std::optional<std::string> expected;
  std::optional<int> frame;
  std::optional<int> seed;
  double gain = 1;
};

PreviewChoice read_preview_choice(Fields& fields) {
  return {
      fields.maybe<std::string>({"stimulus", "Draw only this stimulus, pixel for pixel."}),
      fields.get<int>({"condition", "The condition's number.", "1", {1}}),
      fields.get<int>({"session", "The session, which decides the phase.", "1", {1}}),
      fields.maybe<std::string>({"expected", "The trial's right answer. Default: the first."}),
      fields.maybe<int>(
          {"frame", "With --stimulus: the frame of a drift or a changing noise.", required, {1}}),
      fields.maybe<int>({"seed", "For other noise and other draws."}),
      fields.get<double>({"gain", "Multiplies the contrast in a PNG file.", "1", positive})};
}

void require_at_most(const char* option, int number, long count, std::string_view noun) {
  if (number <= count) return;
  throw BadInput(Place(option), "the protocol has only " + count_of(count, noun),
                 fmt::format("Give a number from 1 to {}", count));
}

int alternative_named(const Task& task, const std::string& name) {
  std::vector<std::string> names;
  for (const Task::Alternative& alternative : task.alternatives) names.push_back(alternative.name);
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  throw BadInput(Place("--expected"), quote(name) + " is not one of the task's answers",
                 suggest(name, names));
}

TrialPlan preview_plan(const Protocol& protocol, const PreviewChoice& choice, Key key) {
  require_at_most("--condition", choice.condition, std::ssize(protocol.conditions), "condition");
  require_at_most("--session", choice.session, protocol.sessions, "session");
  Mistakes mistakes;
  TrialPlan plan{
      .condition = choice.condition,
      .alternative = choice.expected ? alternative_named(protocol.task, *choice.expected) : 0,
      .variables = Variables(sample_variables(protocol, protocol.phase_of(choice.session),
                                              choice.condition - 1, key, mistakes))};
  mistakes.throw_if_any();
  return plan;
}

/// The interval that differs from the others: the target's, in a forced choice.
int telling_step(const Trial& trial) {
  const std::vector<int>& contents =
      trial.protocol().task.alternatives[trial.plan().alternative].contents;
  return trial.scene().intervals[std::ranges::max_element(contents) - contents.begin()];
}

Image stimulus_frame(const Trial& trial) {
  const int index = telling_step(trial);
  const Box around = bounds(trial.layers(trial.scene().steps[index]));
  return Frames(trial).strongest(index, enclose({0, 0, 1, 1}, around));
}

/// A named stimulus or group at its full contrast, in the box around it.
Image stimulus_alone(SceneBuilder& builder, const Trial& trial, const PreviewChoice& choice,
                     Key key) {
  const Task& task = trial.protocol().task;
  const Step& step = trial.scene().steps[telling_step(trial)];
  const Task::Content& content =
      task.contents[task.alternatives[trial.plan().alternative].contents[step.interval - 1]];
  Node variables = trial.plan().variables.map();
  variables.set("stimulus", content.show);
  if (!content.choice.empty()) variables.set("choice", Node::of_text(content.choice));
  Mistakes mistakes;
  const Place option("--stimulus");
  const Layers layers =
      builder.layers().read(Node::of_text(*choice.stimulus, option), variables, mistakes);
  mistakes.throw_if_any();
  const Box box = bounds(layers);
  if (box.empty() || std::max(box.width, box.height) > largest_image_side) {
    throw BadInput(
        option,
        quote(*choice.stimulus) + (box.empty() ? " shows nothing" : " is too large to draw"),
        "Name another stimulus");
  }
  Image sum(box.width, box.height);
  for (int i = 0; i < std::ssize(layers); ++i) {
    const Layer& layer = *layers[i];
    add(sum, box, layer.picture(layer.picture_at(choice.frame.value_or(1) - 1), key / i),
        layer.box());
  }
  return sum;
}

std::string storyboard_title(const Trial& trial) {
  const Protocol& protocol = trial.protocol();
  std::vector<std::string> parts;
  for (const Node& value : trial.plan().variables.map().items) {
    auto measure = parse_measure(value.text, protocol.station.scale());
    if (measure)
      measure->unit = value.key == protocol.arrangement.vary && protocol.has_levels()
                          ? level_unit(protocol)
                          : written_unit(value.text);
    if (value.is_text())
      parts.push_back(value.key + " " + (measure ? measure->label() : value.text));
  }
  parts.push_back("right answer " + protocol.task.alternatives[trial.plan().alternative].name);
  return shortened(one_line(protocol.name + ": " + join(parts, ", ")), 200);
}

void write_preview(const Arguments& arguments) {
  const PreviewChoice choice = arguments.read(read_preview_choice);
  if (choice.frame && !choice.stimulus)
    throw BadInput(Place("--frame"), "a frame is chosen only for one stimulus", "Add --stimulus");
  const std::string path = arguments.text("-o");
  const std::string extension = extension_of(path);
  if (extension != ".png" && extension != ".npy")
    throw BadInput(Place("-o"), quote(path) + " is neither a .png nor a .npy file",
                   "Name one of those");

  // A protocol is easier to mend once it has been seen. So a trial that can be drawn is drawn,
  // though it is too large or too bright, or another condition has a mistake.
  const ExaminedProtocol examined =
      examine_protocol(arguments.text("PROTOCOL"), arguments.all("--set"), station_of(arguments));
  if (!examined.readable) examined.mistakes.throw_if_any();
  const std::shared_ptr<const Protocol>& protocol = examined.checked.protocol;

  const SessionId session{.number = choice.session, .seed = choice.seed.value_or(protocol->seed)};
  const Key key = subject_key(session) / "preview";
  SceneBuilder builder(*protocol);
  const Trial trial(builder, session, preview_plan(*protocol, choice, key));
  const bool story = !choice.stimulus && extension == ".png";
  const Image image = choice.stimulus ? stimulus_alone(builder, trial, choice, key)
                      : story         ? storyboard(trial, storyboard_title(trial), choice.gain)
                                      : stimulus_frame(trial);
  write_file(path,
             extension == ".npy" ? to_npy(image) : to_png(image, story ? 1 : 1 / choice.gain));
  say(fmt::format("Wrote {}: {} x {} pixels{}.", path, image.width(), image.height(),
                  story ? ""
                        : fmt::format(", with a peak contrast of {:.3g}% and a standard deviation "
                                      "of {:.3g}% over all of them",
                                      100 * peak(image), 100 * rms(image))));
  if (const long count = std::ssize(protocol->conditions); count > 1) {
    say(one_line(fmt::format("It shows condition {} of {}, {}{}. --condition chooses another.",
                             choice.condition, count,
                             to_label(protocol->conditions[choice.condition - 1]),
                             peak(image) == 0 ? ", in which it is blank" : "")));
  }
  try {
    examined.mistakes.throw_if_any();
  } catch (const BadInput& refusal) {
    say(fmt::format("This protocol cannot be run as it is:\n{}", refusal.what()));
  }
}

}  // namespace

Command preview_command() {
  return {"preview", "Draw a storyboard of a trial at its easiest level, or one stimulus.",
          protocol_options() +
              std::vector<Option>{
                  {"-o", "FILE", "A .png picture, or a .npy array of contrast.", true}} +
              options_of(read_preview_choice),
          write_preview};
}

}  // namespace dipper
