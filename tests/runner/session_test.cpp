#include "runner/session.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <set>

#include "runner/virtual/virtual_rig.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace {
thread_local long allocations_so_far = 0;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations_so_far;
  return std::malloc(size > 0 ? size : 1);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace dipper {
namespace {

/// At 60 Hz, frames 0 to 5 of a trial are fixation, 6 to 11 the stimulus, and 12 on the wait.
constexpr const char* timed_protocol = R"(dipper: 1
name: timed
stimuli:
  mark: {kind: rectangle, size: 4 px, contrast: -50%}
  A: {kind: grating, frequency: 4 cpd, size: 16 px, contrast: 10%}
  B: {like: A, orientation: 90 deg}
  snow: {kind: noise, rms: 5%, size: 16 px, fresh_every: 1 frames}
task: {kind: classify, choices: {A: left, B: right}}
timeline:
  - {show: mark, for: 100 ms, trigger: 7}
  - {show: [$stimulus, snow], for: 100 ms, tone: true, trigger: 200}
  - {until: response, timeout: 500 ms}
)";
constexpr int stimulus_frame = 6;
constexpr int waiting_frame = 12;

/// A session on the virtual rig, with a subject who reads each message for half a second, and who
/// by default answers rightly 20 frames into each trial.
class Booth final : public Recorder, public Input {
 public:
  explicit Booth(int trials, const std::string& more = "", Sync sync = Sync::vsync) {
    Station station = assumed_station();
    station.sync = sync;
    checked_ = protocol_from(timed_protocol + more + "\nprocedure: {kind: constant, trials: " +
                                 std::to_string(trials) + "}",
                             station);
    rig.on_frame = [this](std::span<const Draw> draws) {
      if (frame_ < 0) return 0;
      const int late = on_frame ? on_frame(frame_, draws) : 0;
      if (frame_++ == 20 && answers) press(right_key, 0.004);
      return late;
    };
    rig.on_load = [this](const Display::Sprites& sprites) {
      if (frame_ < 0) messages_after.push_back(static_cast<int>(records.size()));
      if (draws_pixels) sprites();
    };
  }

  Ending run(DataSource source = DataSource::human) {
    SceneBuilder builder(*checked_.protocol);
    return run_session(builder, {.id = {"s", source}, .pilot_station = source == DataSource::pilot},
                       rig.rig(this), *this);
  }

  /// Some time after the frame that is on the screen.
  void press(std::string_view key, double later = 0) {
    pending_ = Event{.key = key, .time = {rig.now().value + later}};
  }
  void order(Event::Kind kind) { pending_ = Event{kind, "", rig.now()}; }
  [[nodiscard]] long count(Fate fate) const {
    return std::ranges::count(records, fate, &TrialRecord::fate);
  }

  VirtualRig rig{{60}};
  /// Given the number of frames that the trial has shown; it returns how late this one is.
  std::function<int(int, std::span<const Draw>)> on_frame;
  bool answers = true;
  bool draws_pixels = false;
  int failing_save = 0;  // a trial is saved as it begins, and when it has been answered
  int escaped_wait = 0;  // the wait for a key that gets Escape
  std::string_view right_key;
  std::vector<TrialRecord> records;
  std::vector<int> messages_after;  // the trials that were done when each message came
  std::vector<int> waits_after;     // the same, for those that wait for a key

 private:
  void begin(const TrialPlan& /*plan*/) override { save(); }
  void commit(const TrialRecord& record) override {
    save();
    records.push_back(record);
  }
  void save() {
    if (++saves_ == failing_save) throw SaveFailed("the disk is full");
  }
  void notice(const std::string& /*text*/) override {}

  std::optional<Event> poll() override {
    if (!pending_ || pending_->time.value > rig.now().value) return std::nullopt;
    if (pending_->kind != Event::Kind::press) frame_ = -1;
    return std::exchange(pending_, std::nullopt);
  }
  void trial_comes(const Trial& trial) override {
    right_key = trial.plan().alternative == 0 ? "left" : "right";
    frame_ = 0;
  }
  void trial_ended(const Trial& /*trial*/) override { frame_ = -1; }
  void message_waits() override {
    waits_after.push_back(static_cast<int>(records.size()));
    if (std::ssize(waits_after) == escaped_wait) return order(Event::Kind::stop);
    press("space", 0.5);
  }

  CheckedProtocol checked_;
  int frame_ = -1;
  int saves_ = 0;
  std::optional<Event> pending_;
};

/// Makes the stimulus of some trials a frame too long, by holding up the frame after it.
void stretch_stimuli(Booth& booth, const std::function<bool(long)>& chosen) {
  booth.on_frame = [&booth, chosen](int frame, auto /*draws*/) {
    return frame == waiting_frame && chosen(std::ssize(booth.records) + 1) ? 1 : 0;
  };
}

TEST_CASE("steps last whole frames, and response time is the press's own from stimulus onset") {
  Booth booth(3);
  CHECK(booth.run() == Ending::finished);
  REQUIRE(booth.records.size() == 3);
  for (const TrialRecord& record : booth.records) {
    REQUIRE(record.steps.size() == 3);
    CHECK(record.steps[1].name == "stimulus");
    CHECK(record.steps[1].onset == doctest::Approx(0.1));
    CHECK(record.steps[1].duration == doctest::Approx(0.1));
    CHECK(record.rt == doctest::Approx((19 - stimulus_frame) / 60.0 + 0.004));
    CHECK(record.correct);
    CHECK(record.late_frames == 0);
  }
}

TEST_CASE("a press before the stimulus is logged and not scored, and other keys do nothing") {
  Booth booth(2);
  booth.on_frame = [&](int frame, auto /*draws*/) {
    const std::string_view wrong = booth.right_key == "left" ? "right" : "left";
    if (frame == 2) booth.press(wrong);
    // Before the stimulus's first frame, but read only after it.
    if (frame == stimulus_frame) booth.press(wrong, 0.016);
    if (frame == 15) booth.press("space");
    return 0;
  };
  booth.run();
  for (const TrialRecord& record : booth.records) {
    CHECK(record.early_presses == 2);
    CHECK(record.correct);
    CHECK(record.rt > 0.2);
  }
}

TEST_CASE("the first press during the stimulus is the answer, and does not cut it short") {
  Booth booth(1);
  booth.on_frame = [&](int frame, auto /*draws*/) {
    if (frame == stimulus_frame + 2) booth.press("left", 0.001);
    if (frame == stimulus_frame + 4) booth.press("right");
    return 0;
  };
  booth.run();
  CHECK(booth.records.at(0).response == "A");
  CHECK(booth.records[0].rt == doctest::Approx(1 / 60.0 + 0.001));
  CHECK(booth.records[0].steps.at(1).duration == doctest::Approx(0.1));
}

TEST_CASE("a time-out is stored with no response, and the subject is told") {
  Booth booth(2);
  booth.answers = false;
  booth.run();
  CHECK_FALSE(booth.records.at(0).response.has_value());
  CHECK_FALSE(booth.records[0].correct);
  CHECK(booth.records[0].steps.at(2).duration == doctest::Approx(0.5));
  CHECK(std::ranges::count(booth.messages_after, 1) == 1);
}

TEST_CASE("triggers and tones go with their steps' first frames, and feedback follows the answer") {
  Booth booth(2, "feedback: {each_trial: tone}");
  std::string heard;
  int shown = 0;
  booth.on_frame = [&](int frame, auto /*draws*/) {
    shown = frame;
    if (frame == 15 && booth.records.size() == 1)
      booth.press(booth.right_key == "left" ? "right" : "left");
    return 0;
  };
  booth.rig.on_trigger = [&](int byte) {
    heard += std::to_string(byte) + "@" + std::to_string(shown) + " ";
  };
  booth.rig.on_tone = [&](Tone tone) {
    heard += tone == Tone::onset ? "onset@" + std::to_string(shown) + " "
                                 : (tone == Tone::right ? "right " : "wrong ");
  };
  booth.run();
  CHECK(heard == "7@0 200@6 onset@6 right 7@0 200@6 onset@6 wrong ");
}

TEST_CASE("scores and breaks come when they are due, and a break lasts its least time") {
  Booth booth(10, "feedback: {score_every: 3}\nbreaks: {every: 4, at_least: 30 s}");
  booth.run();
  CHECK(booth.waits_after == std::vector{0, 4, 8});
  CHECK(std::set(booth.messages_after.begin(), booth.messages_after.end()) ==
        std::set{0, 3, 4, 6, 8, 9, 10});
  CHECK(booth.rig.now().value > 60);
}

TEST_CASE("a pause in a trial waits for a key and shows the trial again, and Escape ends the run") {
  Booth booth(5);
  int orders = 0;
  booth.on_frame = [&](int frame, auto /*draws*/) {
    if (frame == stimulus_frame + 1 && std::ssize(booth.records) == 1 + 2 * orders)
      booth.order(orders++ == 0 ? Event::Kind::pause : Event::Kind::stop);
    return 0;
  };
  CHECK(booth.run() == Ending::stopped);
  REQUIRE(booth.records.size() == 3);
  CHECK(booth.waits_after == std::vector{0, 1});
  CHECK(booth.records[1].plan.trial == 2);
  CHECK(booth.records[1].showing == 2);
  CHECK(booth.records[2].showing == 1);
}

TEST_CASE("Escape at the pause after a failed save ends the run before the trial is shown") {
  Booth booth(3);
  booth.failing_save = 3;
  booth.escaped_wait = 2;
  CHECK(booth.run() == Ending::stopped);
  CHECK(booth.records.size() == 1);
}

TEST_CASE("after a failed save's message, no frame draws a sprite that has left the display") {
  Booth booth(2, "always: [A, B]\nfeedback: {each_trial: tone, for: 3 s}");
  booth.failing_save = 2;
  int loaded = 0;
  int missing = 0;
  booth.rig.on_load = [&](const Display::Sprites& sprites) {
    loaded = static_cast<int>(sprites().size());
  };
  booth.rig.on_frame = [&, subject = booth.rig.on_frame](std::span<const Draw> draws) {
    for (const Draw& draw : draws) missing += draw.sprite < loaded ? 0 : 1;
    return subject(draws);
  };
  CHECK(booth.run() == Ending::finished);
  CHECK(booth.waits_after == std::vector{0, 1});
  CHECK(missing == 0);
}

TEST_CASE("a mistimed trial is left out and made up with fresh noise, up to the limit") {
  Booth booth(6, "timing: {most_repeats: 2}");
  stretch_stimuli(booth, [](long trial) { return trial == 2 || trial == 4 || trial == 5; });
  booth.run();
  CHECK(booth.records.size() == 8);
  CHECK(booth.count(Fate::redone) == 2);
  CHECK(booth.records.at(4).fate == Fate::left_out);
  CHECK(booth.records[1].steps.at(1).duration == doctest::Approx(7 / 60.0));
  std::set<int> draws;
  for (const TrialRecord& record : booth.records) draws.insert(record.plan.draws_of);
  CHECK(draws.size() == 8);
}

TEST_CASE("pilots, timer stations and `mistimed: flag` keep a mistimed trial, with its flag") {
  const auto check_only_flagged = [](Booth&& booth, DataSource source) {
    stretch_stimuli(booth, [](long trial) { return trial == 2; });
    booth.run(source);
    CHECK(booth.count(Fate::kept) == 3);
    CHECK(std::ranges::count(booth.records, true, &TrialRecord::mistimed) == 1);
  };
  check_only_flagged(Booth(3), DataSource::pilot);
  check_only_flagged(Booth(3, "", Sync::timer), DataSource::human);
  check_only_flagged(Booth(3, "timing: {mistimed: flag}"), DataSource::human);
}

TEST_CASE("a late frame inside a stimulus is flagged, and the stimulus still ends on time") {
  Booth booth(1);
  booth.on_frame = [](int frame, auto /*draws*/) { return frame == stimulus_frame + 2 ? 1 : 0; };
  booth.run();
  const TrialRecord& record = booth.records.at(0);
  CHECK(record.late_frames == 1);
  CHECK(record.steps.at(1).late_frames == 1);
  CHECK(record.steps[1].duration == doctest::Approx(0.1));
  CHECK_FALSE(record.mistimed);
}

TEST_CASE("in 100,000 frames every dropped one is flagged, and none is invented") {
  constexpr int trials = 4800;
  Booth booth(trials, "timing: {mistimed: flag}");
  std::vector<int> dropped(trials);
  std::vector<double> stimulus_from(trials);
  std::vector<double> stimulus_to(trials);
  int frames = 0;
  booth.on_frame = [&](int frame, std::span<const Draw> draws) {
    const std::size_t trial = booth.records.size();
    const double luck = Key(3).uniform(frames++);
    const int late = luck < 0.02 ? 1 + static_cast<int>(200 * luck) : 0;
    // Nothing of a trial is on the screen before its first frame, so that cannot be late.
    if (frame > 0) dropped[trial] += late;
    const double appears = booth.rig.now().value + (1 + late) / 60.0;
    if (draws.size() == 2 && stimulus_from[trial] == 0) stimulus_from[trial] = appears;
    if (draws.empty() && stimulus_to[trial] == 0) stimulus_to[trial] = appears;
    return late;
  };
  booth.run();
  REQUIRE(booth.records.size() == trials);
  CHECK(frames > 100'000);
  CHECK(std::ranges::count(dropped, 0) < 0.8 * trials);
  int miscounted = 0;
  int misjudged = 0;
  for (int i = 0; i < trials; ++i) {
    miscounted += booth.records[i].late_frames == dropped[i] ? 0 : 1;
    const bool mistimed = std::abs(stimulus_to[i] - stimulus_from[i] - 0.1) > 0.01;
    misjudged += booth.records[i].mistimed == mistimed ? 0 : 1;
  }
  CHECK(miscounted == 0);
  CHECK(misjudged == 0);
}

TEST_CASE("nothing is allocated from a trial's first frame to its last") {
  Booth booth(3);
  booth.draws_pixels = true;
  long at_first_frame = 0;
  long during_trials = 0;
  booth.on_frame = [&](int frame, auto /*draws*/) {
    if (frame == 0) at_first_frame = allocations_so_far;
    during_trials += allocations_so_far - at_first_frame;
    return 0;
  };
  const long before = allocations_so_far;
  booth.run();
  CHECK(allocations_so_far > before);
  CHECK(booth.records.at(2).clipped.has_value());
  CHECK(during_trials == 0);
}

}  // namespace
}  // namespace dipper
