#include <doctest/doctest.h>

#include "analysis/analysis.hpp"
#include "tests/protocols/small_study.hpp"

namespace dipper {

TEST_CASE("performance can be had for each right answer, with the confusions among three") {
  const CheckedProtocol checked = small_study(
      "task: {intervals: 3}\nprocedure: {repeats: 30}\nanalyses: [{kind: performance, by: "
      "expected}]");
  DataSet data = simulated_data(checked, "psychometric");
  // The subject takes every third interval for the first.
  std::map<std::string, double> shown;
  for (Observation& trial : data.trials) {
    TrialRecord& record = trial.record;
    ++shown[record.expected];
    record.correct = record.expected != "3";
    record.response = record.correct ? record.expected : "1";
  }
  const std::vector<Result> results = run_analyses(checked.analyses, {&data, 1});
  REQUIRE(results.size() == 6);
  CHECK(to_label(results[2].group) == "expected 3");
  CHECK(results[2].interval("trials").value == shown["3"]);
  CHECK(results[1].interval("proportion_correct").value == 1);
  CHECK(results[2].interval("proportion_correct").value == 0);
  CHECK(results[5].interval("said_1").value == shown["3"]);
  CHECK(results[3].interval("said_3").value == 0);
  CHECK(std::get<Plot>(results[5].figures.at(0).content).heat_map.value_or(HeatMap()).values ==
        std::vector<double>{1, 0, 0, 0, 1, 0, 1, 0, 0});
}

TEST_CASE("a second pass that repeats every answer does not narrow the interval of accuracy") {
  const CheckedProtocol checked = small_study("procedure: {repeats: 100, double_pass: true}");
  DataSet data = simulated_data(checked, "psychometric");
  for (Observation& trial : data.trials) trial.record.correct = trial.record.plan.draws_of % 4 != 0;
  const Interval found =
      run_analyses(checked.analyses, {&data, 1}).at(0).interval("proportion_correct");
  CHECK(found.low == doctest::Approx(proportion(150, 200).low));
}

}  // namespace dipper
