#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "app/simulation.hpp"
#include "tests/analysis/classification/studies.hpp"
#include "tests/support/json.hpp"
#include "tests/support/process.hpp"

namespace dipper {

TEST_CASE("the scripted observer follows its list, and refuses a response that the task lacks") {
  const CheckedProtocol study =
      feature_study("procedure: {kind: constant, trials: 9}", "classification_image");
  const DataSet right = simulated_data(study, "{kind: scripted, correct: [true, true, false]}");
  const DataSet named = simulated_data(study, "{kind: scripted, responses: [B, A]}");
  for (int t = 0; t < 9; ++t) {
    CHECK(right.trials.at(t).record.correct == (t % 3 < 2));
    CHECK(named.trials.at(t).record.response.value_or("") == (t % 2 == 0 ? "B" : "A"));
  }
  CHECK(contains(complaint_of([&] { simulated_data(study, "{kind: scripted, responses: [C]}"); }),
                 "'C' is not one of the task's responses"));
  const Result few = run_analyses(study.analyses, {&right, 1}).at(0);
  CHECK(few.status == Status::undetermined);
  CHECK(contains(few.warnings.at(0), "too few"));
}

TEST_CASE("a learner without feedback gives the same answers when it is resumed") {
  const CheckedProtocol study = feature_study("feedback: {each_trial: none}", "performance");
  const DataSet data = simulated_data(study, "learner");
  const SessionId& session = data.trials.front().sitting->id;
  const auto resumed = observer_for(Node::of_text("learner"), *study.protocol, session);
  TrialRebuilder rebuild;
  int differences = 0;
  for (int t = 0; t < 300; ++t) {
    const Trial trial = rebuild(data.trials.at(t));
    if (t >= 7) {
      const std::string& answer =
          study.protocol->task.responses.at(resumed->respond(trial).value()).name;
      differences += answer == data.trials[t].record.response ? 0 : 1;
    }
    resumed->learn(trial);
  }
  CHECK(differences == 0);
}

TEST_CASE("the psychometric observer gives a counted response half of the time at its threshold") {
  const auto study = [](const std::string& procedure) {
    return protocol_from(R"(dipper: 1
name: sizes
stimuli: {disc: {kind: disc, size: 1 deg, contrast: 50%, x: $level}}
task: {kind: classify, choices: {far: right, near: left}, show: disc}
timeline: [{show: $stimulus, for: 50 ms}, {until: response}]
procedure: )" + procedure);
  };
  const std::string observer = "{kind: psychometric, threshold: 1 deg, slope: 10";
  std::map<double, double> rates;
  for (const Observation& trial :
       simulated_data(
           study("{kind: constant, levels: [-2 deg, 0.5 deg, 1 deg, 2 deg], repeats: 400}"),
           observer + ", response: far}")
           .trials)
    rates[trial.level().value()] += trial.record.response == "far" ? 1.0 / 400 : 0;
  CHECK(rates.at(-2) < 0.05);
  CHECK(rates.at(0.5) < 0.05);
  CHECK(std::abs(rates.at(1) - 0.5) < 0.07);
  CHECK(rates.at(2) > 0.95);
  const DataSet stairs = simulated_data(
      study("{kind: staircase, start: 2 deg, steps: 1 dB, down: 1, response: far, trials: 80}"),
      observer + "}");
  CHECK(std::abs(stairs.trials.back().level().value() - 1) < 0.3);
  CHECK(contains(complaint_of([&] {
                   simulated_data(study("{kind: constant, levels: [-1 deg, 1 deg], repeats: 4}"),
                                  "{kind: psychometric, threshold: -0.5 deg, response: far}");
                 }),
                 "below 0"));
}

TEST_CASE("the template observer's equivalent noise is recovered from threshold-vs-noise") {
  const Folder folder;
  dipper_output({"simulate", "threshold-vs-noise", "--subject", "1", "--db", "s.db", "--set",
                 "procedure.trials=150", "--observer",
                 "{kind: template, efficiency: 0.25, equivalent_noise: 5%}"},
                folder);
  const std::string out =
      dipper_output({"analyze", "s.db", "--analysis", "equivalent_noise", "--json"}, folder);
  const auto found = [&](const std::string& part) {
    return json_number(out, "/results/0/estimates/equivalent_noise/" + part);
  };
  CHECK(json_text(out, "/results/0/status") == "ok");
  CHECK(found("low") < 0.05);
  CHECK(found("high") > 0.05);
  CHECK(found("high") / found("low") < 3);
}

TEST_CASE("equivalent noise adds its variance to the external noise's") {
  const CheckedProtocol study = feature_study(
      "sessions: 1\nprocedure: {kind: constant, trials: 4000}\nvariables: {grain: 12%}\n"
      "stimuli: {mask: {rms: $grain, truncate: 10}, A: {rms: 3%}}",
      "classification_image");
  const Result result =
      simulated_results(study,
                        "{kind: template, efficiency: 1, equivalent_noise: 9%, noise: grain}")
          .at(0);
  CHECK(std::abs(result.interval("d_prime").value - 2 * std::sqrt(20) * 3 / 15) < 0.12);
  CHECK(contains(
      complaint_of([&] { simulated_data(study, "{kind: template, equivalent_noise: 9%}"); }),
      "none named 'noise'"));
}

}  // namespace dipper
