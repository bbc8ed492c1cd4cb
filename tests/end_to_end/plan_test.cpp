#include <doctest/doctest.h>
#include <sched.h>

#include <cmath>

#include "core/table.hpp"
#include "tests/support/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

constexpr const char* planned_observer = "{kind: psychometric, threshold: [1%, 2%], lapse: 0}";

struct PlanFolder : Folder {
  PlanFolder() {
    write("two.yaml", R"(dipper: 1
name: two
background: 30 cd/m2
conditions:
  cross: {frequency: [2 cpd, 8 cpd]}
stimuli:
  target: {kind: grating, frequency: $frequency, contrast: $level, size: 1 deg}
task: {kind: forced_choice, intervals: 2, target: target, keys: [1, 2]}
timeline:
  - {show: $stimulus, for: 50 ms}
  - {until: response}
procedure: {kind: constant, vary: level, levels: [0.5%, 1%, 2%, 4%], repeats: 20}
analyses:
  - {kind: psychometric, by: condition}
  - {kind: performance, by: condition}
)");
  }

  [[nodiscard]] static Words words(const Words& more) {
    Words all{"plan", "two.yaml", "--observer", planned_observer, "--json"};
    all.insert(all.end(), more.begin(), more.end());
    return all;
  }
  [[nodiscard]] std::string plan(const Words& more) const {
    return dipper_output(words(more), *this);
  }
  [[nodiscard]] std::string refusal(const Words& more) const {
    const Outcome outcome = run_dipper(words(more), *this);
    return outcome.status == 2 ? outcome.err : "status " + std::to_string(outcome.status);
  }
};

}  // namespace

TEST_CASE("a plan for a proportion agrees with the binomial distribution") {
  const PlanFolder folder;
  const std::string json = dipper_output(
      {"plan", "two.yaml", "--observer", "{kind: psychometric, threshold: 1%, lapse: 0}", "--set",
       "procedure.levels=[1%]", "--set", "analyses=[performance]", "--half-width", "5%", "--json"},
      folder);
  const std::string last = "/results/" + std::to_string(json_size(json, "/results") - 1);
  // At threshold p is 0.75, and z^2 p (1 - p) / 0.05^2 is 288. Four fits in five take 5% more.
  CHECK(json_number(json, last + "/estimates/trials/value") == doctest::Approx(303).epsilon(0.05));
  CHECK(json_size(json, last + "/warnings") == 0);  // the lengths grew to hold the answer
  CHECK(json_number(json, "/results/3/estimates/truth/value") ==
        doctest::Approx(0.75).epsilon(0.004));
  CHECK(json_number(json, "/results/3/estimates/coverage/value") > 0.9);
}

TEST_CASE("a plan takes each condition's truth from the observer, or from --truth") {
  const PlanFolder folder;
  const Words options{"--lengths", "40", "--runs", "30", "--estimate", "threshold"};
  const std::string json = folder.plan(options);
  for (const int row : {0, 1}) {
    const std::string estimates = "/results/" + std::to_string(row) + "/estimates/";
    CHECK(json_number(json, estimates + "truth/value") == doctest::Approx(0.01 * (row + 1)));
    CHECK(json_number(json, estimates + "trials/value") == 320);
    CHECK(std::abs(json_number(json, estimates + "bias/value")) < 0.002);
  }
  Words wrong = options;
  wrong.insert(wrong.end(), {"--truth", "threshold=10%"});
  CHECK(json_number(folder.plan(wrong), "/results/0/estimates/coverage/value") == 0);
}

TEST_CASE("a plan is the same on one core, on all, and split among jobs") {
  const PlanFolder folder;
  const auto with = [](const Words& more) {
    Words words{"--lengths", "10,20", "--runs", "7", "--estimate", "threshold"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  };
  const std::string whole = folder.plan(with({}));
  CHECK(folder.plan(with({"--seed", "5"})) != whole);

  Words alone = dipper_with(PlanFolder::words(with({})));
  alone.insert(alone.begin(), {"taskset", "-c", std::to_string(sched_getcpu())});
  CHECK(Process(alone, folder).wait().out == whole);

  for (const std::string job : {"1", "2", "3"})
    CHECK(folder.plan(with({"--part", job + "/3", "--save", job + ".csv"})) == "");
  CHECK(folder.plan(with({"--join", "3.csv", "--join", "1.csv", "--join", "2.csv"})) == whole);
  CHECK(contains(run_dipper(PlanFolder::words(with({"--join", "1.csv"})), folder).err,
                 "hold 3 runs"));
  CHECK(contains(folder.refusal(with({"--join", "1.csv", "--join", "1.csv"})),
                 "1.csv:2: run 1 is in"));
  CHECK(contains(folder.refusal(with({"--join", "1.csv", "--seed", "5"})), "another plan"));
}

TEST_CASE("a plan's run is the subject that simulate gives with that seed") {
  const PlanFolder folder;
  CHECK(folder.plan({"--lengths", "20", "--runs", "3", "--part", "3/3", "--seed", "11", "--save",
                     "fits.csv"}) == "");
  dipper_output(
      {"simulate", "two.yaml", "--observer", planned_observer, "--subject", "3", "--seed", "11"},
      folder);
  const Table fits(folder.read("fits.csv"), Place("fits.csv"), {"value"});
  CHECK(fits.number(0, fits.column("value", "")) ==
        json_number(dipper_output({"analyze", "two.db", "--json"}, folder),
                    "/results/0/estimates/threshold/value"));
}

TEST_CASE("a plan refuses what it cannot do, and names the remedy") {
  const PlanFolder folder;
  CHECK(contains(folder.refusal({"--estimate", "treshold"}), "threshold"));
  CHECK(contains(folder.refusal({"--lengths", "0"}), "--lengths"));
  CHECK(contains(folder.refusal({"--setting", "procedure.nothing"}), "not a count"));
  CHECK(contains(folder.refusal({"--setting", "nothing", "--lengths", "5"}), "nothing"));
  CHECK(contains(folder.refusal({"--setting", "seed", "--lengths", "5,9"}),
                 "does not make the study longer"));
  CHECK(contains(folder.refusal({"--part", "0/3", "--save", "a.csv"}), "counting from 1"));
  CHECK(contains(folder.refusal({"--part", "1/3"}), "--save"));
  CHECK(contains(folder.refusal({"--half-width", "2 deg"}), "not a value of threshold"));
  CHECK(contains(folder.refusal({"--truth", "width=1"}), "--truth"));
  CHECK(contains(folder.refusal({"--lengths", "20", "--join", "two.yaml"}), "two.yaml"));
  CHECK_FALSE(folder.has("two.db"));
}

}  // namespace dipper
