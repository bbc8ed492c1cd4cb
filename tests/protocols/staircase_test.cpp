#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tests/protocols/adaptive_runs.hpp"

namespace dipper {
namespace {

std::string staircase_with(const std::string& fields) {
  return "procedure: {kind: staircase, " + fields + "}\n";
}

std::vector<double> staircase_levels(const std::string& fields, const std::string& script,
                                     const std::string& more = "") {
  return levels_shown(
      answered_trials(small_study(staircase_with(fields) + more), answer_script(script)));
}

using Levels = std::vector<double>;

constexpr const char* timed_by_level =
    "timeline: [{show: $stimulus, for: $level}, {until: response}]\nstimuli: {spot: {contrast: "
    "5%}}";

}  // namespace

TEST_CASE("a staircase's reversal moves to the next step size at once") {
  const Levels levels =
      staircase_levels("start: 50%, steps: [8 dB, 4 dB], down: 1, up: 1, trials: 5", "10");
  CHECK(levels == Levels{0.5, 0.1990535853, 0.3154786722, 0.1990535853, 0.3154786722});
}

TEST_CASE("a staircase counts successes and failures in a row, and passes over time-outs") {
  CHECK(staircase_levels("start: 30%, steps: 5%, down: 2, up: 2, trials: 11", "11010-01011") ==
        Levels{0.3, 0.3, 0.25, 0.25, 0.25, 0.25, 0.25, 0.3, 0.3, 0.3, 0.3});
  CHECK(staircase_levels("start: 30%, steps: 5%, quick_start: true, trials: 7", "110111") ==
        Levels{0.3, 0.25, 0.2, 0.25, 0.25, 0.25, 0.2});
  CHECK(staircase_levels("start: 30%, steps: 5%, down: 1, decreasing: true, trials: 3", "1") ==
        Levels{0.3, 0.35, 0.4});
  CHECK(staircase_levels("start: 10%, steps: 10%, response: 2, trials: 4", "0", judgement_task) ==
        Levels{0.1, 0, -0.1, -0.2});
  CHECK(staircase_levels("start: -10 dB, steps: 4 dB, down: 1, reversals: 2", "110") ==
        Levels{-10, -14, -18, -14});
}

TEST_CASE("staircases settle at the rate of success that their rule gives") {
  for (const auto& [rule, rate] : {std::pair{"down: 2", std::sqrt(0.5)},
                                   {"down: 3", std::cbrt(0.5)},
                                   {"target: 85%", 0.85},
                                   {"up_factor: 3", 0.75},
                                   {"down: 3, up: 2, target: 70%", 0.7}}) {
    const std::string written = rule;
    CAPTURE(written);
    const auto checked = small_study(
        staircase_with(fmt::format("start: 2%, steps: 0.2 dB, trials: 6000, {}", rule)));
    double sum = 0;
    for (const double level : levels_shown(answered_trials(checked, weibull_answers(0.02))))
      sum += weibull_correct(level, 0.02) / 6000;
    CHECK(std::abs(sum - rate) < 0.015);
  }
}

TEST_CASE("a staircase never passes its limits, which by default are the station's") {
  const std::string fields = "start: 10%, steps: 7 dB, down: 1, trials: 30";
  CHECK(std::ranges::max(staircase_levels(fields + ", limits: [0.1%, 100%]", "0")) == 1);
  CHECK(std::ranges::min(staircase_levels(fields + ", limits: [0.1%, 100%]", "1")) == 0.001);
  CHECK(std::ranges::min(staircase_levels("start: 10%, steps: 3%, down: 1, trials: 9", "1")) == 0);

  // The assumed station reaches 120 cd/m2, which is 300% above the background.
  const auto checked =
      small_study(staircase_with(fields) +
                  "conditions: {cross: {base: [0, 50%]}}\n"
                  "stimuli: {mask: {kind: rectangle, size: 5 px, contrast: $base}}");
  Levels highest(2);
  for (const TrialRecord& record : answered_trials(checked, answer_script("0")))
    highest[record.plan.condition - 1] = level_shown(record.plan);
  CHECK(highest == Levels{3, 2.5});
}

TEST_CASE("a staircase of decrements practises at the strongest, and stops at 0") {
  const Levels levels = staircase_levels(
      "start: -10%, steps: 4%, down: 1, decreasing: true, trials: 5", "1", "practice: {trials: 1}");
  CHECK(levels.front() < -0.1);
  CHECK(Levels(levels.begin() + 1, levels.end()) == Levels{-0.1, -0.06, -0.02, 0, 0});
}

TEST_CASE("a match to a foil may start below 0 and cross it, and a known one is recovered") {
  const std::string match =
      "task: {foil: standard}\nstimuli: {standard: {like: spot, contrast: 20%}}\n";
  CHECK(staircase_levels("start: -2%, steps: 2%, down: 1, trials: 4", "0", match) ==
        Levels{-0.02, 0, 0.02, 0.04});
  CHECK(staircase_levels("start: 2%, steps: 2%, down: 1, trials: 3", "1", match) ==
        Levels{0.02, 0, -0.02});
  const auto checked = small_study(staircase_with("start: 40%, steps: 4%, down: 1, trials: 400") +
                                   match + "analyses: [psychometric]");
  const DataSet data = simulated_data(checked, "{kind: psychometric, threshold: 20%, slope: 4}");
  CHECK(checked.analyses[0].analysis->run(data).at(0).interval("threshold").value ==
        doctest::Approx(0.2).epsilon(0.02));
}

TEST_CASE("constant durations are stored as they are shown, and two may not share a frame count") {
  const auto study = [](const std::string& levels) {
    return "procedure: {repeats: 1, levels: " + levels + "}\n" + timed_by_level;
  };
  Levels levels =
      levels_shown(answered_trials(small_study(study("[18 ms, 46 ms]")), answer_script("1")));
  std::ranges::sort(levels);
  CHECK(levels == Levels{1 / 60.0, 3 / 60.0});
  CHECK(contains(small_study_complaint(study("[46 ms, 54 ms]")), "would both last 3 frames"));
  const auto smooth = small_study(
      "procedure: {repeats: 1, levels: [25 ms]}\n"
      "stimuli: {spot: {contrast: 5%, envelope: {kind: gaussian, sigma: $level}}}");
  CHECK(levels_shown(answered_trials(smooth, answer_script("1"))) == Levels{0.025});
}

TEST_CASE("a staircase of tilts without limits stops before the tilt reverses") {
  const auto highest = [](const std::string& fields) {
    return std::ranges::max(
        staircase_levels(fields + ", down: 1, trials: 30", "0",
                         "stimuli: {spot: {contrast: 5%, orientation: $level}}"));
  };
  CHECK(highest("start: 10 deg, steps: 4 dB") == 45);
  CHECK(highest("start: 10 deg, steps: 5 deg") == 45);
  CHECK(highest("start: 2 deg, steps: 4 dB") == 20);
  CHECK(highest("start: 60 deg, steps: 4 dB") == 60);
  CHECK(highest("start: 10 deg, steps: 4 dB, limits: [1 deg, 80 deg]") == 80);
}

TEST_CASE("a staircase of durations shows the nearest whole frame, and adds up finer steps") {
  Levels frames = staircase_levels("start: 79 ms, steps: 2 dB, down: 1, trials: 12", "111111110000",
                                   timed_by_level);
  for (double& one : frames) one = std::round(one * 60 * 1e6) / 1e6;
  // 5 x 0.794^n is 5, 3.97, 3.15, 2.51, 1.99, 1.58, 1.26 and 0.998, and it stops at one frame.
  CHECK(frames == Levels{5, 4, 3, 3, 2, 2, 1, 1, 1, 1, 2, 2});
}

TEST_CASE("a weighted staircase settles at its target though levels are coarser than its steps") {
  const auto rate_with = [](const std::string& fields, double threshold, const std::string& more) {
    const auto checked = small_study(staircase_with(fields + ", target: 80%, trials: 4000") + more);
    double sum = 0;
    for (const double level : levels_shown(answered_trials(checked, weibull_answers(threshold))))
      sum += weibull_correct(level, threshold) / 4000;
    return sum;
  };
  for (const std::string steps : {"0.5 dB", "2 dB", "10 ms", "1 frame"})
    CHECK(std::abs(rate_with("start: 200 ms, steps: " + steps, 0.1, timed_by_level) - 0.8) < 0.02);
  CHECK(std::abs(rate_with("start: 30%, steps: 2%, resolution: 5%", 0.2, "") - 0.8) < 0.02);
}

TEST_CASE("interleaved staircases each follow their own answers") {
  const auto checked = small_study(staircase_with("start: $first, steps: 1%, down: 1, trials: 8") +
                                   "conditions: [{first: 10%}, {first: 30%}]");
  Levels expected{0.1, 0.3};
  int switches = 0;
  int last = 0;
  for (const TrialRecord& record : answered_trials(checked, answer_script("11010"))) {
    double& level = expected[record.plan.condition - 1];
    CHECK(level_shown(record.plan) == doctest::Approx(level));
    level += record.correct ? -0.01 : 0.01;
    switches += std::exchange(last, record.plan.condition) != record.plan.condition ? 1 : 0;
  }
  CHECK(switches > 3);
}

TEST_CASE("a staircase moves only on trials that hold the target") {
  const auto checked = small_study(staircase_with("start: 50%, steps: 1%, down: 1, trials: 30") +
                                   "task: {kind: yes_no, target: spot}");
  double level = 0.5;
  for (const TrialRecord& record : answered_trials(checked, answer_script("1"))) {
    CHECK(level_shown(record.plan) == doctest::Approx(level));
    if (record.plan.alternative == 0) level -= 0.01;
  }
  CHECK(level < 0.45);
}

TEST_CASE("a staircase can start one step above where the last session settled") {
  const auto checked = small_study(
      staircase_with("start: 40%, steps: [10%, 2%], down: 1, trials: 12, carry_over: true") +
      "sessions: 2");
  REQUIRE(checked.protocol->looks_back());
  const auto first = answered_trials(checked, answer_script("110101010101"));
  CHECK(levels_shown(answered_trials(checked, answer_script("1"), {}, {first})).front() ==
        doctest::Approx(0.31));
}

TEST_CASE("a staircase carries nothing over from conditions that the protocol has lost") {
  const auto study = [](const std::string& conditions) {
    return small_study(
        staircase_with("start: 40%, steps: 2%, down: 1, trials: 9, carry_over: true") +
        "sessions: 2\nconditions: " + conditions);
  };
  const auto first = answered_trials(study("[{f: 1}, {f: 2}, {f: 3}]"), answer_script("1"));
  const auto start_with = [&](const std::string& conditions) {
    return levels_shown(answered_trials(study(conditions), answer_script("1"), {}, {first}))
        .front();
  };
  CHECK(start_with("[{f: 1}]") == doctest::Approx(0.26));
  CHECK(start_with("[{f: 8}]") == doctest::Approx(0.4));
}

TEST_CASE("a staircase that cannot work is refused") {
  const auto refused = [](const std::string& fields, const std::string& cause,
                          const std::string& more = "") {
    const std::string complaint = small_study_complaint(staircase_with(fields) + more);
    CAPTURE(complaint);
    CHECK(contains(complaint, cause));
  };
  refused("start: 0, steps: 2 dB, trials: 9", "level of 0 or less");
  refused("start: 1%, steps: 2 dB, limits: [0, 1], trials: 9", "level of 0 or less");
  refused("start: 1%, steps: 2 dB", "never stop");
  refused("start: 1%, steps: [], trials: 9", "empty");
  refused("start: 1%, steps: 0 dB, trials: 9", "out of range");
  refused("start: 1%, steps: [2 dB, 1%], trials: 9", "as the others are");
  refused("start: 1%, steps: 2 deg, trials: 9", "as the others are");
  refused("start: 1%, steps: 2 dB, limits: [2%, 9%], trials: 9", "outside the limits");
  refused("start: 1%, steps: 2 dB, limits: [9%, 0.1%], trials: 9", "no room");
  refused("start: 1%, steps: 2 dB, limits: [0.1%, 400%], trials: 9", "the station shows");
  refused("start: 400%, steps: 2 dB, trials: 9", "the station shows");
  refused("start: 1%, steps: 2 dB, trials: 9, response: up", "not one of the task's responses");
  refused("start: 1%, steps: 2 dB, trials: 9, response: 1", "the target's place is random");
  refused("start: -10%, steps: 1%, trials: 9", "a correct answer would make the stimulus stronger");
  refused("start: $first, steps: 2 dB, trials: 9", "different units",
          "conditions: [{first: 10%}, {first: -50 dB}]");
  refused("start: 1%, steps: 2 dB, reversals: 9", "cannot be split", "sessions: {split: 2}");
  refused("start: 4, steps: 2 dB, trials: 9", "whole number",
          "stimuli: {spot: {kind: pulse_train, size: 1 deg, frequency: 1 cpd, contrast: 1%, "
          "harmonics: $level}}");
}

}  // namespace dipper
