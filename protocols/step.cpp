#include "protocols/step.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "stimuli/geometry.hpp"

namespace dipper {

double Step::fade(int frame) const {
  const double in = (frame + 1.0) / (fade_in + 1);
  const double out = fade_out > 0 ? static_cast<double>(frames - frame) / (fade_out + 1) : 1;
  return std::clamp(std::min(in, out), 0.0, 1.0);
}

double Step::gain(const Layers& shown, std::size_t index, int frame) const {
  const bool fades = index + unfaded < shown.size();
  return (fades ? fade(frame) : 1) * shown[index]->gain(frame, frames);
}

WrittenStep read_step(Fields& fields) {
  constexpr Range step_durations{0, 3600};
  const auto frames_of = [&](const Field& field, Seconds* asked = nullptr) {
    const Seconds duration =
        fields.maybe<Seconds>({field.name, field.help, required, step_durations})
            .value_or(Seconds{});
    if (asked != nullptr && duration.value > 0) *asked = duration;
    return whole_frames(duration, field.name, fields);
  };
  WrittenStep written{.step = {.place = fields.place()}};
  Step& step = written.step;
  written.show = fields
                     .maybe<Node>({"show",
                                   "A stimulus or a list of them, by name or written out. "
                                   "The step that shows $stimulus plays once for each interval."})
                     .value_or(Node{});
  step.frames = frames_of({"for", "How long it lasts, to the nearest whole frame."}, &step.asked);
  const auto until = fields.maybe<std::string>(
      {"until", "`response`: the step lasts until the subject has answered."});
  step.frames += frames_of({"timeout", "The longest wait for a response."}, &step.asked);
  written.gap_frames = frames_of({"gap", "The blank between intervals."}, &written.gap);
  step.fade_in = frames_of({"fade_in", "Contrast rises in a straight line over this time."});
  step.fade_out = frames_of({"fade_out", "And falls over this time, at the end."});
  step.tone = fields.get<bool>({"tone", "Mark the step's onset with a tone.", "false"});
  step.trigger =
      fields.maybe<int>({"trigger",
                         "A byte to send to the station's trigger port at the step's onset.",
                         required,
                         {0, 255}});
  step.name =
      fields.maybe<std::string>({"name", "Names the step in the timing records."}).value_or("");

  step.until_response = until.has_value();
  if (until && lower(*until) != "response") {
    fields.mistake("until", "until: " + quote(*until) + " is not known", "Write `until: response`");
  }
  if (!fields.sound()) return written;
  if (until && fields.has("for")) {
    fields.mistake(
        "for", "this step has both `for` and `until`",
        "Move `until: response` to a step of its own, or write `timeout` to limit the wait");
  } else if (fields.has("timeout") && (!until || step.frames == 0)) {
    fields.mistake("timeout", "a timeout must be above 0, and needs `until: response`",
                   "Write it like {until: response, timeout: 2 s}");
  } else if (until && step.frames == 0 && step.fade_out > 0) {
    fields.mistake("fade_out", "fade_out needs a step of known length",
                   "Give the step a `timeout`");
  } else if (step.frames > 0 && step.fade_in + step.fade_out > step.frames) {
    fields.mistake("fade_in", "the fades are longer than the step", "Shorten them");
  }
  return written;
}

}  // namespace dipper
