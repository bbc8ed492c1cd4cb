// What one trial shows: tasks, the timeline, groups, and the psychometric observer's answers.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>

#include "app/simulation.hpp"
#include "runner/model_input.hpp"
#include "runner/virtual/virtual_rig.hpp"
#include "tests/protocols/small_study.hpp"
#include "tests/stimuli/measuring.hpp"

namespace dipper {
namespace {

constexpr const char* without_mask = "stimuli: {mask: {rms: 0}}\nprocedure: {levels: [20%]}\n";

/// The first trial, with a chosen right answer.
Image frame_when(const CheckedProtocol& checked, int alternative, int step = 0, int frame = 0) {
  TrialPlan plan = planned_trials(checked).front();
  plan.alternative = alternative;
  return planned_frame(checked, plan, step, frame);
}

/// In percent, some pixels right of and above the screen's centre.
long percent_at(const Image& image, int x = 0, int y = 0) {
  return std::lround(100 * image(20 + x, 20 - y));
}

double share_of(const DataSet& data, const std::function<bool(const Observation&)>& among,
                const std::function<bool(const TrialRecord&)>& counted) {
  double all = 0;
  double some = 0;
  for (const Observation& trial : data.trials) {
    all += among(trial) ? 1 : 0;
    some += among(trial) && counted(trial.record) ? 1 : 0;
  }
  return some / all;
}

TEST_CASE("the target is in one interval, with gaps between, and a foil in the others") {
  const CheckedProtocol checked = small_study(
      without_mask +
      std::string("task: {intervals: 3, foil: {like: spot, contrast: -5%}, keys: [J, k, l]}"));
  for (int target = 0; target < 3; ++target) {
    for (int step = 0; step < 5; ++step)
      CHECK(percent_at(frame_when(checked, target, step)) == (step % 2 == 1        ? 0
                                                              : step == 2 * target ? 20
                                                                                   : -5));
  }
  CHECK(checked.protocol->task.response_to("j")->name == "1");
  CHECK(checked.protocol->task.response_to("l")->alternative == 2);
}

TEST_CASE("the target is at one position, with y upwards") {
  const CheckedProtocol checked =
      small_study(without_mask + std::string("variables: {e: 10 px}\ntask: {positions: [[-$e, 0], "
                                             "[0, $e]], foil: {like: spot, contrast: 5%}}"));
  CHECK(std::pair(percent_at(frame_when(checked, 0), -10, 0),
                  percent_at(frame_when(checked, 0), 0, 10)) == std::pair(20L, 5L));
  CHECK(std::pair(percent_at(frame_when(checked, 1), -10, 0),
                  percent_at(frame_when(checked, 1), 0, 10)) == std::pair(5L, 20L));
}

TEST_CASE("a choice names a stimulus, or fills $choice") {
  const std::string stimuli =
      "stimuli: {mask: {rms: 0}, up: {like: spot, y: 9 px}, down: {like: spot, y: -9 px}, at_1: "
      "up, at_2: down}\n"
      "procedure: {levels: [20%]}\n";
  for (const char* task :
       {"{kind: classify, choices: {up: u, down: d}}",
        "{kind: classify, choices: {1: u, 2: d}, show: at_$choice}",
        "{kind: classify, choices: {9: u, -9: d}, show: {like: spot, y: $choice px}}"}) {
    CAPTURE(task);
    const CheckedProtocol checked = small_study(stimuli + "task: " + task);
    CHECK(percent_at(frame_when(checked, 0), 0, 9) == 20);
    CHECK(percent_at(frame_when(checked, 1), 0, -9) == 20);
    CHECK(percent_at(frame_when(checked, 1), 0, 9) == 0);
  }
}

TEST_CASE("yes/no and rating tasks show the target as often as they say") {
  const CheckedProtocol checked = small_study(
      "stimuli: {mask: {rms: 0}}\nprocedure: {levels: [20%], repeats: 2000}\n"
      "task: {kind: rating, target: spot, ratings: 5, present: 25%}");
  const auto plans = planned_trials(checked);
  CHECK(std::abs(std::ranges::count(plans, 0, &TrialPlan::alternative) - 500) < 65);
  CHECK((percent_at(frame_when(checked, 0)) == 20 && percent_at(frame_when(checked, 1)) == 0));
  std::string meanings;
  for (const Task::Response& response : checked.protocol->task.responses)
    meanings += checked.protocol->task.alternatives[response.alternative].name + " ";
  CHECK(meanings == "no no no yes yes ");
  const CheckedProtocol yes_no =
      small_study("task: {kind: yes_no, target: spot, keys: {no: f, yes: j}}");
  CHECK(yes_no.protocol->task.response_to("j")->name == "yes");
}

TEST_CASE("layers add, and a group moves as a whole") {
  const CheckedProtocol checked = small_study(R"(procedure: {levels: [20%]}
stimuli:
  pair: [{like: spot, x: -6 px}, {like: spot, x: 6 px}]
timeline:
  - {show: [$stimulus, {like: pair, x: 6 px, contrast: 3%}], for: 1 s}
  - {until: response})");
  const Image image = frame_when(checked, 0);
  CHECK(std::vector{percent_at(image, -6), percent_at(image), percent_at(image, 12)} ==
        std::vector{0L, 23L, 3L});
}

TEST_CASE("copies of a group add their moves, and a copy of one layer takes a new place") {
  const CheckedProtocol checked = small_study(R"(procedure: {levels: [20%]}
stimuli:
  pair: [{like: spot, y: 6 px}, {like: spot, y: -6 px}]
  moved_pair: {like: pair, x: 5 px}
  moved_spot: {like: spot, x: 5 px}
timeline:
  - {show: [$stimulus, {like: moved_pair, x: 10 px}, {like: moved_spot, x: -10 px}], for: 1 s}
  - {until: response})");
  const Image image = frame_when(checked, 1);
  CHECK(std::vector{percent_at(image, 15, 6), percent_at(image, 10, 6), percent_at(image, -10)} ==
        std::vector{20L, 0L, 20L});
}

TEST_CASE("a mask can follow the target within each interval") {
  const CheckedProtocol checked = small_study(R"(procedure: {levels: [20%]}
stimuli:
  spot: {for: 2 frames}
  mask: {kind: rectangle, size: 5 px, contrast: -50%, delay: 4 frames})");
  for (const int step : {0, 2}) {
    std::vector<long> course(6);
    for (int frame = 0; frame < 6; ++frame)
      course[frame] = percent_at(frame_when(checked, 1, step, frame));
    const long target = step == 2 ? 20 : 0;
    CHECK(course == std::vector<long>{target, target, 0, 0, -50, -50});
  }
}

TEST_CASE("a step's box holds every alternative, and its strongest frame holds a brief target") {
  const CheckedProtocol checked = small_study(R"(procedure: {levels: [20%]}
task: {positions: [[-10 px, 0], [10 px, 0]]}
stimuli: {spot: {delay: 2 frames, for: 1 frame}}
timeline: [{show: $stimulus, for: 100 ms}, {until: response}])");
  SceneBuilder builder(*checked.protocol);
  TrialPlan plan = planned_trials(checked).front();
  plan.alternative = 1;
  const Trial trial(builder, {}, plan);
  CHECK(bounds(trial.scene().steps.front()) == Box{-12, -2, 25, 5});
  CHECK(percent_at(Frames(trial).strongest(0, Box::centred(41, 41)), 10) == 20);
}

TEST_CASE("fades leave out what is always shown, and its noise lasts through the trial") {
  const CheckedProtocol checked = small_study(R"(procedure: {levels: [20%]}
always: {like: mask, x: 12 px}
timeline:
  - {show: $stimulus, for: 10 frames, fade_in: 3 frames, fade_out: 1 frame, gap: 1 frame}
  - {until: response})");
  std::vector<long> course;
  for (const int frame : {0, 1, 2, 3, 8, 9})
    course.push_back(percent_at(frame_when(checked, 0, 0, frame)));
  CHECK(course == std::vector<long>{5, 10, 15, 20, 20, 10});
  const Image gap = frame_when(checked, 0, 1);
  CHECK(peak(gap) > 0.1);
  for (const int step : {2, 3}) CHECK(largest_difference(gap, frame_when(checked, 0, step)) == 0);
}

TEST_CASE("a jittered delay is rounded to whole frames") {
  const DataSet data = simulated_data(small_study(R"(procedure: {repeats: 50}
variables: {wait: {kind: uniform, from: 200 ms, to: 400 ms}}
timeline: [{for: $wait}, {show: $stimulus, for: 50 ms}, {until: response}])"),
                                      "psychometric");
  std::map<int, int> lengths;
  for (const Observation& trial : data.trials) {
    const StepTiming& wait = trial.record.steps.front();
    REQUIRE(std::abs(wait.duration - std::stod(planned_value(trial.record.plan, "wait"))) <=
            0.5 / 60 + 1e-9);
    ++lengths[wait.frames];
  }
  CHECK(lengths.size() > 10);
}

TEST_CASE("a trial that times out has no response, and is not repeated") {
  const DataSet data = simulated_data(
      small_study("timeline: [{show: $stimulus, for: 50 ms}, {until: response, timeout: 1 s}]"),
      "{kind: scripted, responses: [1, none, 2]}");
  CHECK(data.trials.size() == 8);
  REQUIRE(data.others.size() == 4);
  CHECK_FALSE(data.others.front().record.response);
  CHECK(data.others.front().record.steps.back().duration == doctest::Approx(1));
}

TEST_CASE("the subject rests between blocks and every so many trials, for the least time") {
  struct Discard final : Recorder {
    void begin(const TrialPlan& /*plan*/) override {}
    void commit(const TrialRecord& /*record*/) override {}
    void notice(const std::string& /*text*/) override {}
  };
  const auto rests = [](const std::string& breaks) {
    const CheckedProtocol checked =
        small_study("procedure: {block: 6}\nbreaks: {at_least: 60 s, " + breaks + "}");
    SceneBuilder builder(*checked.protocol);
    VirtualRig rig(checked.protocol->station.refresh);
    const auto observer = observer_for(Node::of_text("psychometric"), *checked.protocol, {});
    ModelInput input(*observer, rig, rig);
    Discard recorder;
    run_session(builder, {}, rig.rig(&input), recorder);
    return static_cast<int>(rig.now().value / 60);
  };
  CHECK(rests("") == 1);
  CHECK(rests("every: 5") == 3);
  CHECK(rests("between_blocks: false") == 0);
}

TEST_CASE("a trial's clipping is what check expects") {
  const CheckedProtocol checked =
      small_study("procedure: {levels: [0]}\nstimuli: {mask: {size: 400 px, rms: 38%}}");
  // The station's black is 2.605 sd below the background.
  CHECK(checked.survey.clipping == doctest::Approx(0.00459).epsilon(0.0001));
  SceneBuilder builder(*checked.protocol);
  const Trial trial(builder, {}, planned_trials(checked).front());
  Frames frames(trial);
  frames.sprites();
  CHECK(std::abs(frames.clipped({-0.99, 3}).value_or(0) - 0.00459) < 0.0006);
}

TEST_CASE("the psychometric observer follows its function, in each condition") {
  const CheckedProtocol checked = small_study(
      "task: {intervals: 4}\nconditions: [{a: 1}, {a: 2}]\nprocedure: {levels: [0, 10%, 20%, 90%], "
      "repeats: 600}");
  const DataSet data =
      simulated_data(checked, "{kind: psychometric, threshold: [10%, 20%], slope: 2, lapse: 0.1}");
  for (const int condition : {1, 2}) {
    for (const double level : {0.0, 0.1, 0.2, 0.9}) {
      const double seen = 1 - std::pow(0.5, std::pow(level / (0.1 * condition), 2));
      const double measured = share_of(
          data,
          [&](const Observation& trial) {
            return trial.level() == level && trial.record.plan.condition == condition;
          },
          [](const TrialRecord& record) { return record.correct; });
      CHECK(std::abs(measured - (0.25 + 0.65 * seen)) < 0.06);
    }
  }
  CHECK(contains(
      complaint_of([&] { simulated_data(checked, "{kind: psychometric, threshold: 2 deg}"); }),
      "levels' unit"));
}

TEST_CASE("the psychometric observer has its hits and false alarms, with levels in decibels too") {
  const DataSet data = simulated_data(
      small_study(
          "task: {kind: yes_no, target: spot}\nprocedure: {levels: [-20 dB], repeats: 3000}"),
      "{kind: psychometric, threshold: 10%, lapse: 0, false_alarms: 0.2}");
  for (const auto& rate : std::map<std::string, double>{{"yes", 0.6}, {"no", 0.2}}) {
    CHECK(
        std::abs(share_of(
                     data,
                     [&](const Observation& trial) { return trial.record.expected == rate.first; },
                     [](const TrialRecord& record) { return record.response == "yes"; }) -
                 rate.second) < 0.04);
  }
}

}  // namespace
}  // namespace dipper
