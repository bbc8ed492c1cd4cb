#include "runner/presenter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace dipper {
namespace {

class Presenter {
 public:
  Presenter(const Trial& trial, const Rig& rig)
      : trial_(trial),
        steps_(trial.scene().steps),
        rig_(rig),
        refresh_(trial.protocol().station.refresh.value),
        frames_(trial) {
    for (const Step& step : steps_) {
      timings_.push_back({.name = step.name,
                          .interval = step.interval,
                          .frames = step.until_response ? 0 : step.frames});
    }
    shown_.resize(steps_.size());
  }

  Presentation run() {
    rig_.input.trial_comes(trial_);
    rig_.display.load([&]() -> const std::vector<Sprite>& { return frames_.sprites(); });
    const std::optional<double> clipped =
        frames_.clipped(trial_.protocol().station.range_about(trial_.protocol().background));

    for (int step = 0; step < std::ssize(steps_) && !abandoned(); ++step) play(step);
    flip(frames_.afterwards(), no_step);
    read_input();
    if (abandoned()) return {std::nullopt, interruption_};

    rig_.input.trial_ended(trial_);
    TrialRecord done = record();
    done.clipped = clipped;
    return {std::move(done), interruption_};
  }

 private:
  /// A response that came during the stimulus is kept only if the stimulus was then seen whole.
  [[nodiscard]] bool abandoned() const { return interruption_ != Interruption::none && !complete_; }

  void play(int index) {
    const Step& step = steps_[index];
    const auto over = [&](int frame) {
      return (step.until_response && response_ != nullptr) ||
             (step.frames > 0 && frame >= step.frames);
    };
    for (int frame = 0; !over(frame) && interruption_ == Interruption::none;) {
      const double time = flip(frames_.draws(index, frame), index);
      if (frame == 0) mark_onset(index, time);
      read_input();
      frame = std::max(frame + 1, frames_between(start_ + timings_[index].onset, time) + 1);
    }
    if (step.until_response) waited_ = true;
    if (step.until_response && (response_ != nullptr || interruption_ == Interruption::none))
      complete_ = true;
  }

  /// Shows a frame of step `index`, and accounts for the frame that it replaces.
  double flip(std::span<const Draw> draws, int index) {
    const double time = rig_.display.show(draws).value;
    if (on_screen_ == no_step) {
      start_ = time;
    } else {
      StepTiming& last = timings_[on_screen_];
      last.late_frames += std::max(0, frames_between(last_flip_, time) - 1);
      last.duration = time - start_ - last.onset;
      if (steps_[on_screen_].until_response && waited_) closes_ = std::min(closes_, time);
    }
    on_screen_ = index;
    last_flip_ = time;
    return time;
  }

  void mark_onset(int index, double time) {
    const Step& step = steps_[index];
    if (step.trigger) rig_.triggers.send(*step.trigger);
    if (step.tone) rig_.audio.play(Tone::onset);
    timings_[index].onset = time - start_;
    shown_[index] = 1;
    if (index == trial_.scene().intervals.back()) opens_ = time;
    if (step.until_response) {
      rig_.input.response_is_due(
          {time}, step.frames > 0 ? std::optional(Seconds{step.frames / refresh_}) : std::nullopt);
    }
  }

  void read_input() {
    while (const auto event = rig_.input.poll()) {
      interruption_ = std::max(interruption_, event->interruption());
      if (event->kind != Event::Kind::press) continue;
      const Task::Response* response = trial_.protocol().task.response_to(event->key);
      const double time = event->time.value;
      if (response == nullptr || response_ != nullptr || time < start_ || time > closes_) continue;
      if (time < opens_) {
        ++early_presses_;
      } else if (interruption_ == Interruption::none) {
        response_ = response;
        response_time_ = time - opens_;
      }
    }
  }

  [[nodiscard]] int frames_between(double earlier, double later) const {
    return static_cast<int>(std::lround((later - earlier) * refresh_));
  }

  [[nodiscard]] TrialRecord record() const {
    const Protocol& protocol = trial_.protocol();
    TrialRecord done{.plan = trial_.plan(),
                     .expected = protocol.task.alternatives[trial_.plan().alternative].name,
                     .early_presses = early_presses_,
                     .coefficients = trial_.coefficients()};
    if (response_ != nullptr) {
      done.response = response_->name;
      done.correct = response_->alternative == trial_.plan().alternative;
      done.rt = response_time_;
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (shown_[i] == 0) continue;
      const StepTiming& timing = done.steps.emplace_back(timings_[i]);
      done.late_frames += timing.late_frames;
      if (!steps_[i].is_stimulus || timing.frames == 0) continue;
      const double error = std::abs(timing.duration * refresh_ / timing.frames - 1);
      done.mistimed = done.mistimed || error > protocol.timing.tolerance.value + 1e-9;
    }
    return done;
  }

  static constexpr int no_step = -1;
  static constexpr double never = std::numeric_limits<double>::infinity();

  const Trial& trial_;
  const std::vector<Step>& steps_;
  const Rig& rig_;
  double refresh_;
  Frames frames_;
  std::vector<StepTiming> timings_;
  std::vector<char> shown_;
  int on_screen_ = no_step;
  double start_ = 0;
  double last_flip_ = 0;
  double opens_ = never;   // presses count from the stimulus's last onset
  double closes_ = never;  // until the waiting step has ended
  bool waited_ = false;
  bool complete_ = false;  // the waiting step ended by a response or a time-out
  int early_presses_ = 0;
  const Task::Response* response_ = nullptr;
  double response_time_ = 0;
  Interruption interruption_ = Interruption::none;
};

}  // namespace

Presentation present(const Trial& trial, const Rig& rig) {
  return Presenter(trial, rig).run();
}

}  // namespace dipper
