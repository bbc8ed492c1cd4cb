#include "runner/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "protocols/substitution.hpp"
#include "runner/messages.hpp"
#include "runner/presenter.hpp"

namespace dipper {
namespace {

constexpr Seconds score_duration{1.5};
constexpr Seconds notice_duration{0.8};
/// After a message, to look back at the middle, and for the text's after-image to fade.
constexpr Seconds settling_duration{0.3};
constexpr Seconds retry_period{0.5};
constexpr Seconds slow_save{0.25};

enum class Saved { at_once, after_a_pause, never };

std::string fill_in(const std::string& text,
                    const std::vector<std::pair<const char*, long>>& numbers) {
  Node values = Node::of_map();
  for (const auto& [name, number] : numbers)
    values.set(name, Node::of_text(std::to_string(number)));
  Mistakes checked_already;
  return substitute(Node::of_text(text), values, checked_already).text;
}

class SessionLoop {
 public:
  SessionLoop(SceneBuilder& builder, const SessionState& state, const Rig& rig, Recorder& recorder)
      : builder_(builder),
        protocol_(builder.protocol()),
        words_(protocol_.messages),
        id_(state.id),
        rig_(rig),
        recorder_(recorder),
        screen_(protocol_.station, protocol_.background, rig),
        sequencer_(protocol_, state.id, state.earlier),
        showings_(state.showings),
        trusts_timing_(!state.pilot_station && protocol_.station.sync == Sync::vsync) {
    for (const TrialRecord& record : state.done) note(record);
  }

  Ending run() {
    std::optional<TrialPlan> plan = sequencer_.next();
    if (!plan) return Ending::finished;
    ask({protocol_.instructions, plan->role == TrialRole::practice ? words_.practice : ""});
    while (plan && !stopped_) {
      const std::optional<TrialRecord> record = run_trial(*plan);
      if (!record) continue;
      plan = sequencer_.next();
      if (plan) between(record->plan, *plan);
    }
    if (plan) return Ending::stopped;
    if (!stopped_) screen_.show_until(words_.end, rig_.clock.after(score_duration));
    return Ending::finished;
  }

 private:
  /// Empty if the trial was interrupted, and so must be shown again.
  std::optional<TrialRecord> run_trial(const TrialPlan& plan) {
    const Trial trial(builder_, id_, plan);
    if (save([&] { recorder_.begin(plan); }) == Saved::never || stopped_) return std::nullopt;
    ++showings_;
    Presentation shown = present(trial, rig_);
    if (shown.record) {
      TrialRecord& record = *shown.record;
      const Seconds feedback_end = rig_.clock.after(protocol_.feedback.duration);
      if (protocol_.feedback.tone && record.response)
        rig_.audio.play(record.correct ? Tone::right : Tone::wrong);
      record.showing = std::exchange(showings_, 0);
      record.fate = fate_of(record);
      const Saved saved = save([&] { recorder_.commit(record); });
      if (saved == Saved::never) {
        throw std::runtime_error(fmt::format(
            "Trial {} was answered, and could not be saved. It will be shown again.", plan.trial));
      }
      note(record);
      // After a pause feedback would be stale, and the trial's sprites have left the display.
      if (shown.interruption == Interruption::none && saved == Saved::at_once)
        shown.interruption = give_feedback(trial, record, feedback_end);
    }
    obey(shown.interruption);
    return shown.record;
  }

  [[nodiscard]] Fate fate_of(const TrialRecord& record) const {
    if (!record.mistimed || !trusts_timing_ || !protocol_.timing.leave_out ||
        record.plan.role == TrialRole::practice) {
      return Fate::kept;
    }
    return repeats_ < protocol_.timing.most_repeats ? Fate::redone : Fate::left_out;
  }

  void note(const TrialRecord& record) {
    sequencer_.tell(record);
    if (record.mistimed && record.fate == Fate::redone) ++repeats_;
    if (record.plan.role != TrialRole::practice) scores_.push_back(record.correct);
  }

  Interruption give_feedback(const Trial& trial, const TrialRecord& record, Seconds end) {
    const Feedback& feedback = protocol_.feedback;
    if (!record.response)
      return screen_.show_until(words_.too_slow, rig_.clock.after(notice_duration));
    if (feedback.text)
      return screen_.show_until(record.correct ? words_.right : words_.wrong,
                                rig_.clock.after(feedback.duration));
    if (!feedback.tone) return Interruption::none;
    Frames frames(trial);
    return screen_.leave_until(frames.afterwards(), end);
  }

  void between(const TrialPlan& last, const TrialPlan& next) {
    if (last.role == TrialRole::practice) {
      if (next.role != TrialRole::practice) ask({words_.start});
      return;
    }
    const auto due = [&](int every) {
      return every > 0 && sequencer_.done() % every == 0 && !stopped_;
    };
    if (const int every = protocol_.feedback.score_every; due(every)) {
      const auto right = std::count(scores_.end() - every, scores_.end(), true);
      const std::string score = fill_in(
          words_.score, {{"percent", (100 * right + every / 2) / every}, {"trials", every}});
      obey(screen_.show_until(score, rig_.clock.after(score_duration)));
    }
    if (due(protocol_.breaks.every) ||
        (protocol_.breaks.between_blocks && next.block != last.block && !stopped_)) {
      const std::string rest =
          fill_in(words_.rest, {{"done", sequencer_.done()}, {"total", sequencer_.total()}});
      obey(screen_.show_until(rest, rig_.clock.after(protocol_.breaks.at_least)));
      ask({rest});
    }
  }

  /// Tries until it works or the experimenter gives up, with the reason on the screen.
  template <class Save>
  Saved save(const Save& attempt) {
    for (std::string failure;;) {
      try {
        const Seconds start = rig_.clock.now();
        attempt();
        warn_if_slow({rig_.clock.now().value - start.value});
        if (failure.empty()) return Saved::at_once;
        recorder_.notice("Saving works again.");
        ask({words_.paused});
        return Saved::after_a_pause;
      } catch (const SaveFailed& error) {
        if (failure != error.what())
          recorder_.notice(fmt::format("Paused: {}. Trying again until it works.", error.what()));
        failure = error.what();
        const std::string text = fmt::format(
            "{}\n\nThe trial cannot be saved yet: {}.\nThe run goes on when it can. Escape ends "
            "it.",
            words_.paused, failure);
        stopped_ = screen_.show_until(text, rig_.clock.after(retry_period)) == Interruption::stop;
        if (stopped_) return Saved::never;
      }
    }
  }

  void warn_if_slow(Seconds took) {
    if (took.value < slow_save.value || std::exchange(warned_of_slow_disk_, true)) return;
    recorder_.notice(
        fmt::format("Saving took {:.1f} s: the disk is slow or busy. The run waits between trials; "
                    "no frame is affected.",
                    took.value));
  }

  void obey(Interruption interruption) {
    stopped_ = stopped_ || interruption == Interruption::stop;
    if (interruption == Interruption::pause) ask({words_.paused});
  }

  /// Shows paragraphs until a key is pressed.
  void ask(std::vector<std::string> paragraphs) {
    paragraphs.push_back(words_.go_on);
    std::erase(paragraphs, "");
    stopped_ = stopped_ || screen_.wait_for_key(join(paragraphs, "\n\n")) == Interruption::stop;
    if (!stopped_)
      stopped_ = screen_.leave_until({}, rig_.clock.after(settling_duration)) == Interruption::stop;
  }

  SceneBuilder& builder_;
  const Protocol& protocol_;
  const Messages& words_;
  SessionId id_;
  const Rig& rig_;
  Recorder& recorder_;
  MessageScreen screen_;
  Sequencer sequencer_;
  std::vector<bool> scores_;
  int showings_;
  bool trusts_timing_;
  int repeats_ = 0;
  bool stopped_ = false;
  bool warned_of_slow_disk_ = false;
};

}  // namespace

Ending run_session(SceneBuilder& builder, const SessionState& state, const Rig& rig,
                   Recorder& recorder) {
  return SessionLoop(builder, state, rig, recorder).run();
}

}  // namespace dipper
