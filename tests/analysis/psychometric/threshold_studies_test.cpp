// Each analysis of the folder, on a simulated study whose observer is known.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/psychometric/study_counts.hpp"
#include "tests/analysis/psychometric/simulated_counts.hpp"
#include "tests/protocols/small_study.hpp"

namespace dipper {
namespace {

std::vector<Result> threshold_study(const std::string& changes, const std::string& thresholds,
                                    int subjects = 1) {
  const CheckedProtocol checked = small_study(changes);
  std::vector<DataSet> data;
  for (int seed = 1; seed <= subjects; ++seed) {
    data.push_back(simulated_data(checked, "{kind: psychometric, threshold: " + thresholds + "}",
                                  checked.protocol->sessions, seed));
    data.back().subject = std::to_string(seed);
  }
  return run_analyses(checked.analyses, data);
}

const std::string five_levels = "procedure: {levels: [1%, 2%, 3%, 4%, 6%], repeats: 150}\n";

}  // namespace

TEST_CASE("conditions get their own thresholds, a difference, and a mean across subjects") {
  const auto results = threshold_study(five_levels +
                                           "conditions: [{eye: left}, {eye: right}]\nanalyses: "
                                           "[{kind: psychometric, sigmoid: weibull, compare: eye}]",
                                       "[2%, 3%]", 3);
  REQUIRE(results.size() == 3 * 3 + 2);
  CHECK(covers_value(results[0].interval("threshold"), 0.02));
  CHECK(covers_value(results[1].interval("threshold"), 0.03));
  CHECK(covers_value(results[1].interval("exponent"), 3));
  CHECK(results[0].find("threshold")->unit == Unit::fraction);
  CHECK(results[1].figures.size() == 2);
  CHECK(results[2].analysis == "psychometric_difference");
  CHECK(covers_value(results[2].interval("threshold_ratio"), 1.5));
  CHECK(results[2].interval("threshold_difference").low > 0);
  const double product = results[1].interval("threshold").value *
                         results[4].interval("threshold").value *
                         results[7].interval("threshold").value;
  CHECK(results.back().interval("threshold").value == doctest::Approx(std::cbrt(product)));
  CHECK(contains(results.back().finding, "Across subjects"));
}

TEST_CASE("contrasts and levels in ratios get the Weibull, and other levels the normal") {
  const auto is_weibull = [](const std::string& levels) {
    return model_for(*small_study("procedure: {levels: " + levels + "}").protocol, 0).logarithmic();
  };
  CHECK(is_weibull("[0, 1%, 2%, 3%]"));
  CHECK(is_weibull("[0.01, 0.02, 0.04, 0.08]"));
  CHECK(!is_weibull("[0.1, 0.2, 0.3, 0.4]"));
  CHECK(!is_weibull("[-2%, 1%, 4%]"));
  CHECK(!is_weibull("[-40 dB, -30 dB, -20 dB]"));
}

TEST_CASE("phases are not pooled unless that is asked for") {
  const std::string study = five_levels +
                            "phases: [{sessions: 1, set: {n: 0}}, {sessions: 1, set: {n: "
                            "9%}}]\nstimuli: {mask: {rms: $n}}\n";
  CHECK(threshold_study(study + "analyses: [psychometric]", "2%").size() == 2);
  const auto pooled =
      threshold_study(study + "analyses: [{kind: psychometric, by: none, pool: session}]", "2%");
  REQUIRE(pooled.size() == 1);
  CHECK(pooled[0].interval("deviance").value > 0);
  CHECK(pooled[0].interval("trials").value == 1500);

  const auto difference = [&](const std::string& by) {
    return threshold_study(study + "analyses: [{kind: psychometric, compare: n" + by + "}]", "2%")
        .back();
  };
  CHECK(covers_value(difference("").interval("threshold_difference"), 0));
  CHECK(contains(difference(", by: phase").warnings.at(0), "no two groups differ only in 'n'"));
}

TEST_CASE("in a yes/no study the trials without a target fix the guess rate") {
  const auto results = threshold_study(five_levels +
                                           "task: {kind: yes_no, target: spot}\nanalyses: [{kind: "
                                           "psychometric, sigmoid: weibull}, signal_detection]",
                                       "2%");
  REQUIRE(results.size() == 6);
  CHECK(covers_value(results[0].interval("threshold"), 0.02));
  CHECK(covers_value(results[0].interval("guess"), 0.1));
  CHECK(results[2].group[0].text == "2%");
  CHECK(covers_value(results[2].interval("d_prime"), normal_quantile(0.54) - normal_quantile(0.1)));
}

TEST_CASE("a rating study gives an ROC of unit slope for an observer of equal variances") {
  const auto results = threshold_study(
      "procedure: {levels: [2%], repeats: 2000}\ntask: {kind: rating, ratings: 6, target: "
      "spot}\nanalyses: [signal_detection]",
      "2%");
  REQUIRE(results.size() == 1);
  CHECK(covers_value(results[0].interval("roc_slope"), 1));
  CHECK(covers_value(results[0].interval("d_a"), normal_quantile(0.54) - normal_quantile(0.1)));
  CHECK(results[0].find("roc_hits")->value.values.size() == 5);
}

TEST_CASE("short adaptive runs give unbiased thresholds whose intervals cover") {
  constexpr int subjects = 150;
  for (const char* procedure :
       {"{kind: staircase, start: 20%, steps: [6 dB, 3 dB, 2 dB], trials: 80}",
        "{kind: quest_plus, levels: {from: 0.1%, to: 40%, count: 41, spacing: log}, trials: 80}"}) {
    CAPTURE(procedure);
    std::vector<double> thresholds;
    int covered = 0;
    for (const Result& result : threshold_study(
             fmt::format("procedure: {}\nanalyses: [psychometric]", procedure), "2%", subjects)) {
      if (result.subject.empty() || result.status != Status::ok) continue;
      thresholds.push_back(result.interval("threshold").value);
      covered += covers_value(result.interval("threshold"), 0.02) ? 1 : 0;
    }
    CHECK(thresholds.size() >= subjects - 3);
    CHECK(covered >= 0.91 * subjects);
    CHECK(std::abs(summarise(thresholds).value / 0.02 - 1) < 0.08);
  }
}

TEST_CASE("the staircase analysis averages the last reversals, and says when there are too few") {
  const CheckedProtocol checked = small_study(
      "procedure: {kind: staircase, start: 40%, steps: [20%, 10%], down: 1, reversals: "
      "5}\nanalyses: [staircase]");
  const auto result_for = [&](const std::string& script) {
    return run_analyses(
               checked.analyses,
               std::vector{simulated_data(checked, "{kind: scripted, correct: " + script + "}")})
        .at(0);
  };
  // 40, 20, 30, 20, 30, 20: it turns at all but the first.
  const Result result = result_for("[true, false]");
  CHECK(result.interval("reversals_averaged").value == 4);
  CHECK(result.interval("threshold").value == doctest::Approx(0.25));
  CHECK(result_for("[true]").status == Status::undetermined);
}

TEST_CASE("with `by`, the staircase analysis gives the mean of each group's staircases") {
  const auto results = [](const std::string& analysis) {
    return threshold_study(
        "conditions: {cross: {eye: [left, right], first: [1%, 9%]}}\nprocedure: {kind: staircase, "
        "start: $first, steps: [3 dB], trials: 60, block: 100}\nanalyses: [" +
            analysis + "]",
        "[2%, 2%, 4%, 4%]");
  };
  const auto each = results("staircase");
  const auto means = results("{kind: staircase, by: eye}");
  REQUIRE(each.size() == 4);
  REQUIRE(means.size() == 2);
  CHECK(means[1].interval("threshold").value ==
        doctest::Approx(
            std::sqrt(each[2].interval("threshold").value * each[3].interval("threshold").value)));
  CHECK(results("{kind: staircase, by: block}").at(0).status == Status::undetermined);
}

TEST_CASE("the quick CSF and its analysis recover an observer's curve") {
  std::string frequencies;
  std::string thresholds;
  for (const double octave : even_levels(-1, 4, 11)) {
    frequencies += fmt::format("{} cpd,", std::exp2(octave));
    thresholds += fmt::format("{},", std::pow(2, std::pow((octave - 1) / 1.5, 2)) / 100);
  }
  const std::string study =
      "conditions: {cross: {frequency: [" + frequencies +
      "]}}\nprocedure: {kind: quick_csf, frequency: $frequency, levels: {from: 0.2%, to: 50%, "
      "count: 25, spacing: log}, trials: 300}\nanalyses: [contrast_sensitivity]";
  const Result result = threshold_study(study, "[" + thresholds + "]").at(0);
  CHECK(covers_value(result.interval("peak_sensitivity"), 100));
  CHECK(covers_value(result.interval("peak_frequency"), 2));
  CHECK(covers_value(result.interval("bandwidth"), 3));
  CHECK(result.interval("peak_sensitivity").high < 2 * result.interval("peak_sensitivity").low);
  CHECK(threshold_study(study, "900%").at(0).status == Status::undetermined);
}

TEST_CASE("a study of pedestals gives its dipper") {
  const auto results = threshold_study(
      "conditions: {cross: {pedestal: [0, 0.5%, 1%, 2%, 8%, 32%]}}\nprocedure: {kind: staircase, "
      "start: 8%, steps: "
      "[6 dB, 2 dB], trials: 150}\nanalyses: [threshold_vs_pedestal]",
      "[1%, 0.55%, 0.4%, 0.45%, 1.2%, 2.8%]");
  REQUIRE(results.size() == 1);
  CHECK(covers_value(results[0].interval("detection_threshold"), 0.01));
  CHECK(covers_value(results[0].interval("facilitation"), 8));
  CHECK(results[0].interval("facilitation").low > 3);
  CHECK(results[0].find("dip_pedestal") != nullptr);
}

TEST_CASE("a staircase gives a point of equality to a real observer, and not to a guesser") {
  const CheckedProtocol checked = protocol_from(R"(dipper: 1
task: {kind: classify, choices: {more: up, less: down}, show: {kind: disc, size: $level, contrast: 50%}}
timeline: [{show: $stimulus, for: 50 ms}, {until: response}]
procedure: {kind: staircase, start: 1.5 deg, steps: [0.1 deg, 0.05 deg], down: 1, response: more, trials: 120}
analyses: [psychometric, staircase])");
  // Of 40 subjects, in each analysis. `gain` is 1 over the sd of what they see.
  const auto determined = [&](double gain) {
    std::array<int, 2> counts{};
    for (int subject = 0; subject < 40; ++subject) {
      std::vector<TrialRecord> records;
      Sequencer sequencer(*checked.protocol, {});
      while (const auto plan = sequencer.next()) {
        const double level = parse_measure(planned_value(*plan, "level"), {}).value().value;
        const bool more = gain * (level - 1.1) > Key(subject).normal(plan->trial);
        sequencer.tell(records.emplace_back(TrialRecord{*plan, "", more ? "more" : "less"}));
      }
      DataSet data{.protocol = checked.protocol};
      data.add({.protocol = checked.protocol}, records);
      const std::vector<Result> results = run_analyses(checked.analyses, {&data, 1});
      for (const int i : {0, 1}) counts[i] += results.at(i).status == Status::ok ? 1 : 0;
    }
    return counts;
  };
  CHECK(determined(10) == std::array{40, 40});
  CHECK(std::ranges::max(determined(0)) <= 3);
}

TEST_CASE("counting one of two responses signs the level, and finds the subject's bias") {
  const auto fit = [](const std::string& show, const std::string& fields) {
    const CheckedProtocol checked = protocol_from(fmt::format(R"(dipper: 1
stimuli:
  right: {{kind: rectangle, size: 0.2 deg, contrast: 50%, x: $level}}
  left: {{like: right, x: -$level}}
task: {{kind: classify, choices: {{left: left, right: right}}{}}}
timeline: [{{show: $stimulus, for: 50 ms}}, {{until: response}}]
procedure: {{kind: constant, levels: [0.1 deg, 0.2 deg, 0.4 deg, 0.8 deg], repeats: 200}}
analyses: [{{kind: psychometric, response: right{}}}])",
                                                              show, fields));
    DataSet data = simulated_data(checked, "{kind: scripted, correct: [true]}");
    for (Observation& trial : data.trials) {
      const double side = show.empty() && trial.record.expected == "left" ? -1 : 1;
      const double seen =
          side * trial.level().value() + 0.2 * Key(1).normal(trial.record.plan.trial);
      trial.record.response = seen > 0.25 ? "right" : "left";
    }
    return run_analyses(checked.analyses, {&data, 1}).at(0);
  };
  for (const char* show : {"", ", show: right"}) {
    const Result result = fit(show, "");
    CHECK(std::abs(result.interval("threshold").value - 0.25) < 0.04);
    CHECK(covers_value(result.interval("width"), 0.2 * 2 * normal_quantile(0.95)));
  }
  CHECK(!covers_value(fit("", ", signed: false").interval("threshold"), 0.25));
}

TEST_CASE("angles are shown in the finest unit that the procedure uses, and held in degrees") {
  const auto results = [](const std::string& first, const std::string& kind) {
    return threshold_study(
        "stimuli: {spot: {contrast: 50%, x: $level}}\nconditions: [{first: " + first +
            "}]\nprocedure: {kind: staircase, start: $first, limits: [0.001 deg, 0.1 deg], steps: "
            "[3 dB], trials: 200}\nanalyses: [" +
            kind + "]",
        "36 arcsec");
  };
  for (const char* kind : {"psychometric", "staircase"}) {
    const Result result = results("180 arcsec", kind).at(0);
    CHECK(std::abs(result.interval("threshold").value - 0.01) < 0.003);
    CHECK(contains(result.finding, " arcsec"));
    CHECK(contains(results("3 arcmin", kind).at(0).finding, " arcmin"));
    CHECK(contains(results("0.05 deg", kind).at(0).finding, " deg"));
  }
  CHECK(results("180 arcsec", "signal_detection").back().group.back().text == "180 arcsec");
}

TEST_CASE("levels that the conditions set are fitted as a procedure's are") {
  const CheckedProtocol checked = small_study(
      "conditions: {cross: {pedestal: [0, 1%, 4%, 16%], level: [1%, 2%, 3%, 5%, 0]}}\n"
      "procedure: {levels: ~, repeats: 60}\nanalyses: [psychometric, threshold_vs_pedestal]");
  DataSet data = simulated_data(checked, "{kind: scripted, correct: [true]}");
  for (Observation& trial : data.trials) {
    const double wrong = std::exp2(-std::pow(trial.level().value() / 0.02, 3)) / 2;
    trial.record.correct = Key(trial.record.plan.trial).uniform() >= wrong;
  }
  const std::vector<Result> results = run_analyses(checked.analyses, {&data, 1});
  REQUIRE(results.size() == 5);
  for (const Result& result : std::span(results).first(4)) {
    REQUIRE(result.find("exponent") != nullptr);
    CHECK(result.find("threshold")->unit == Unit::fraction);
    CHECK(std::abs(result.interval("threshold").value - 0.02) < 0.006);
  }
  CHECK(covers_value(results[4].interval("detection_threshold"), 0.02));
}

TEST_CASE("an analysis that does not suit its protocol is refused before any trial") {
  CHECK(contains(small_study_complaint("analyses: [staircase]"), "needs a staircase"));
  CHECK(contains(small_study_complaint("analyses: [contrast_sensitivity]"),
                 "'frequency' is not one"));
  CHECK(contains(small_study_complaint("analyses: [{kind: psychometric, response: up}]"),
                 "'up' is not one"));
  CHECK(contains(small_study_complaint("analyses: [{kind: psychometric, compare: eye}]"),
                 "'eye' is not one"));
  CHECK(contains(small_study_complaint("analyses: [{kind: psychometric, task: 1afc}]"),
                 "is not a task"));
}

TEST_CASE("a level is not signed where the two choices are copies of one stimulus") {
  const CheckedProtocol checked = protocol_from(R"(dipper: 1
stimuli:
  brighter: {kind: disc, size: 9 px, contrast: $level}
  darker: {like: brighter}
task: {kind: classify, choices: {brighter: up, darker: down}}
timeline: [{show: $stimulus, for: 200 ms}, {until: response}]
procedure: {kind: constant, levels: [10%, 15%, 20%, 25%, 30%, 40%], repeats: 100}
analyses: [{kind: psychometric, response: brighter}]
)");
  const DataSet data =
      simulated_data(checked, "{kind: psychometric, threshold: 20%, response: brighter}");
  CHECK(std::abs(checked.analyses[0].analysis->run(data).at(0).interval("threshold").value - 0.2) <
        0.02);
}

}  // namespace dipper
