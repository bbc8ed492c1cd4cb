// Which trials a protocol gives: conditions, variables, blocks, phases and extra trials.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "tests/protocols/small_study.hpp"
#include "tests/stimuli/measuring.hpp"

namespace dipper {
namespace {

using Tally = std::map<std::string, int>;

Tally tally_of(const std::vector<TrialPlan>& plans, const Words& names) {
  Tally tally;
  for (const TrialPlan& plan : plans) {
    std::string values;
    for (const std::string& name : names)
      values += (values.empty() ? "" : " ") + planned_value(plan, name);
    ++tally[values];
  }
  return tally;
}

/// A name's value in each block, or "mixed".
Words values_by_block(const std::vector<TrialPlan>& plans, const std::string& name) {
  Words values;
  for (const TrialPlan& plan : plans) {
    if (plan.block > std::ssize(values)) values.push_back(planned_value(plan, name));
    if (values.back() != planned_value(plan, name)) values.back() = "mixed";
  }
  return values;
}

std::string conditions_from_file(const std::string& bytes) {
  const Folder folder;
  folder.write("c.csv", bytes);
  const CheckedProtocol checked = small_study(
      "conditions: {file: c.csv}\nvariables: {side: 5 px}\n"
      "stimuli: {mask: {rms: $noise_rms}, spot: {size: $side}}",
      {}, folder);
  return to_label(Node::of_list(checked.protocol->conditions));
}

TEST_CASE("rows are crossed with factors, and each cell gets each level equally often") {
  const auto plans =
      planned_trials(small_study("conditions: {rows: [{a: p}, {a: q}], cross: {b: [1, 2, 3]}}"));
  const Tally tally = tally_of(plans, {"a", "b", "level"});
  CHECK(tally.size() == 12);
  for (const auto& cell : tally) CHECK(cell.second == 6);
  CHECK(values_by_block(plans, "a") == Words{"mixed"});
  CHECK(tally_of(planned_trials(small_study(
                     "conditions: {cross: {f: {from: 1 cpd, to: 4 cpd, count: 3, spacing: log}}}")),
                 {"f"}) == Tally{{"1 cpd", 12}, {"2 cpd", 12}, {"4 cpd", 12}});
}

TEST_CASE("a conditions file reads the same however a spreadsheet saved it") {
  const std::string clean = conditions_from_file("noise_rms,side\n0.05,3 px\n0.1,4.5 px\n");
  CHECK(clean == "[{noise_rms: 0.05, side: 3 px}, {noise_rms: 0.1, side: 4.5 px}]");
  for (const char* bytes :
       {"\xEF\xBB\xBFnoise_rms;;side;\r\n0,05;;3 px;\r\n;;;\r\n\r\n0,1;;4,5 px;\r\n;;;\r\n",
        "My conditions\n\nNoise RMS\tSIDE\n# a comment\n0.05\t3 px\n0.1\t4.5 px",
        "Title\nnoise_rms , side (px)\n0.05 , 3\n0.1 , 4.5\n"}) {
    CAPTURE(bytes);
    CHECK(conditions_from_file(bytes) == clean);
  }
  for (const char* column : {"noise_rms\n0.05\n0.1\n", "noise_rms\r\n0,05\r\n0,1\r\n"})
    CHECK(conditions_from_file(column) == "[{noise_rms: 0.05}, {noise_rms: 0.1}]");
}

TEST_CASE("a mistake in a conditions file is reported at its row") {
  CHECK(contains(complaint_of([] { conditions_from_file("noise_rms,side\n5%,3 px\n5%,3\n"); }),
                 "c.csv:3: size: '3' has no unit"));
  CHECK(contains(complaint_of([] { conditions_from_file("noise_rms,side\n5%,3 px\n,3 px\n"); }),
                 "c.csv:3: this condition has no 'noise_rms'"));
}

TEST_CASE("labels stay text, whatever they hold") {
  const auto plans =
      planned_trials(small_study(R"(conditions: [{label: "=a, \"b\"\n中文"}, {label: 007}])"));
  CHECK(tally_of(plans, {"label"}) == Tally{{"=a, \"b\"\n中文", 12}, {"007", 12}});
}

TEST_CASE("a variable is drawn as often as its scope says") {
  std::string yaml = "sessions: 2\nprocedure: {block: 4}\nvariables:\n";
  const Words scopes{"study", "subject", "session", "block", "trial"};
  for (const std::string& scope : scopes)
    yaml += fmt::format("  each_{0}: {{kind: uniform, from: 0, to: 1, per: {0}}}\n", scope);
  const CheckedProtocol checked = small_study(yaml);
  std::vector<TrialPlan> all;
  for (const char* subject : {"7", "007", "010"}) {
    for (const int session : {1, 2}) {
      for (const TrialPlan& plan : planned_trials(checked, {.subject = subject, .number = session}))
        all.push_back(plan);
    }
  }
  std::vector<std::size_t> distinct;
  for (const std::string& scope : scopes)
    distinct.push_back(tally_of(all, {"each_" + scope}).size());
  CHECK(distinct == std::vector<std::size_t>{1, 3, 6, 18, 72});
}

TEST_CASE("variables follow their distributions") {
  const auto plans = planned_trials(small_study(R"(procedure: {repeats: 1500}
variables:
  reach: 2 deg
  u: {kind: uniform, from: -$reach, to: $reach}
  g: {kind: uniform, from: 1, to: 100, spacing: log}
  n: {kind: normal, mean: 500 ms, sd: 100 ms, truncate: 2}
  c: {kind: choice, values: [a, a, b]}
  i: {kind: integer, from: -1, to: 1}
  s: {kind: random_subset, count: 2, of: 3}
  r: {kind: random_signs, count: 2})"));
  const auto values = [&](const char* name) {
    Image image(3000, 1);
    for (int i = 0; i < 3000; ++i)
      image(i, 0) = static_cast<float>(
          parse_measure(planned_value(plans[i], name), {}).value_or(Measure{NAN}).value);
    return image;
  };
  CHECK(std::abs(mean(values("u"))) < 0.07);
  CHECK(std::abs(rms(values("u")) - 4 / std::sqrt(12)) < 0.04);
  CHECK(std::abs(mean(values("g")) - 99 / std::log(100)) < 1.5);
  CHECK(std::abs(rms(values("n")) - 0.08796) < 0.003);
  CHECK(peak(values("n")) <= 0.7);
  CHECK(std::abs(tally_of(plans, {"c"})["b"] - 1000) < 90);
  for (const auto& [name, outcomes] : Tally{{"i", 3}, {"s", 3}, {"r", 4}}) {
    const Tally tally = tally_of(plans, {name});
    CHECK(std::ssize(tally) == outcomes);
    for (const auto& cell : tally) CHECK(std::abs(cell.second - 3000 / outcomes) < 90);
  }
}

TEST_CASE("blocked names stay fixed within a block, and the others interleave") {
  const auto plans =
      planned_trials(small_study("conditions: {cross: {eye: [left, right], f: [1, 2]}}\nprocedure: "
                                 "{blocked_by: eye, block: 12}"));
  const Words eyes = values_by_block(plans, "eye");
  REQUIRE(eyes.size() == 4);
  CHECK(std::set{eyes[0], eyes[1]} == std::set<std::string>{"left", "right"});
  CHECK(std::set{eyes[2], eyes[3]} == std::set<std::string>{"left", "right"});
  CHECK(values_by_block(plans, "f") == Words(4, "mixed"));
}

TEST_CASE("across counterbalanced subjects, each block follows each other equally often") {
  for (const int count : {3, 4}) {
    const CheckedProtocol checked =
        small_study(fmt::format("conditions: {{cross: {{a: {{from: 1, to: {0}, count: {0}}}}}}}\n"
                                "procedure: {{blocked_by: condition, counterbalance: true}}",
                                count));
    Tally places;
    Tally pairs;
    for (int position = 1; position <= 2 * count; ++position) {
      const Words order = values_by_block(planned_trials(checked, {.position = position}), "a");
      REQUIRE(std::ssize(order) == count);
      for (int i = 0; i < count; ++i) ++places[fmt::format("{} {}", i, order[i])];
      for (int i = 1; i < count; ++i) ++pairs[order[i - 1] + order[i]];
    }
    for (const auto& cell : places) CHECK(cell.second == 2);
    for (const auto& cell : pairs) CHECK(cell.second == 2);
  }
}

TEST_CASE("counterbalanced variables cross over successive subjects") {
  const CheckedProtocol checked = small_study(
      "variables: {a: {kind: counterbalanced, values: [p, q]}, b: {kind: counterbalanced, values: "
      "[x, y], every: 2}}");
  std::vector<TrialPlan> firsts;
  for (int position = 1; position <= 4; ++position)
    firsts.push_back(planned_trials(checked, {.position = position}).front());
  CHECK(tally_of(firsts, {"a", "b"}).size() == 4);
}

TEST_CASE("practice comes first, and changes neither the order nor the noise of the real trials") {
  const CheckedProtocol plain = small_study("");
  const CheckedProtocol practised =
      small_study("sessions: 2\npractice: {trials: 3, set: {level: 50%}}");
  const auto before = planned_trials(plain);
  const auto after = planned_trials(practised);
  REQUIRE(after.size() == 15);
  CHECK(tally_of({after.begin(), after.begin() + 3}, {"level"}) == Tally{{"50%", 3}});
  CHECK(after[2].role == TrialRole::practice);
  for (int i = 0; i < 12; ++i)
    CHECK(largest_difference(planned_frame(plain, before[i]),
                             planned_frame(practised, after[i + 3])) == 0);
  CHECK(largest_difference(planned_frame(practised, after[0]), planned_frame(practised, after[3])) >
        0.1);
  CHECK(planned_trials(practised, {.number = 2}).size() == 12);
}

TEST_CASE(
    "a trial's noise depends on the seed, subject, session, trial and interval, and on nothing "
    "else") {
  const std::string blank = "procedure: {levels: [0], repeats: 250}\n";
  const CheckedProtocol checked = small_study(blank);
  const auto plans = planned_trials(checked);
  const Image alone = planned_frame(checked, plans[211]);
  SceneBuilder builder(*checked.protocol);
  Image in_order;
  for (int i = 0; i <= 211; ++i)
    in_order = Frames(Trial(builder, {}, plans[i])).compose(0, 0, Box::centred(41, 41));
  CHECK(largest_difference(alone, in_order) == 0);
  const CheckedProtocol other_layers =
      small_study(blank +
                  "timeline: [{for: 1 s}, {show: [{kind: noise, rms: 5%, size: 9 px, x: 2 deg}, "
                  "mask, $stimulus], for: 1 s}, {until: response}]");
  CHECK(largest_difference(alone, planned_frame(other_layers, plans[211], 1)) == 0);
  for (const Image& other :
       {planned_frame(checked, plans[210]), planned_frame(checked, plans[211], 2),
        planned_frame(checked, plans[211], 0, 0, {.seed = 1}),
        planned_frame(checked, plans[211], 0, 0, {.subject = "b"}),
        planned_frame(checked, plans[211], 0, 0, {.number = 2})})
    CHECK(largest_difference(alone, other) > 0.1);
}

TEST_CASE("practice is at the strongest of constant levels, even if they are decrements") {
  const auto practised = [](const std::string& levels) {
    const auto checked = small_study("practice: {trials: 1}\nprocedure: {levels: " + levels + "}");
    return planned_value(planned_trials(checked).front(), "level");
  };
  CHECK(practised("[0, -2%, -8%]") == "-0.08");
  CHECK(practised("[-8%, 8%]") == "0.08");
  CHECK(practised("[-40 dB, -20 dB]") == "-20 dB");
}

TEST_CASE("catch trials are scattered among the others, and left out of analyses") {
  const CheckedProtocol checked =
      small_study("procedure: {repeats: 100}\ncatch: {trials: 40, set: {level: 0}}");
  const auto plans = planned_trials(checked);
  CHECK(tally_of(plans, {"level"}) == Tally{{"0", 40}, {"0.1", 100}, {"0.2", 100}});
  CHECK(std::abs(tally_of({plans.begin(), plans.begin() + 120}, {"level"})["0"] - 20) < 10);
  const DataSet data = simulated_data(checked, "psychometric");
  CHECK((data.trials.size() == 200 && data.others.size() == 40));
}

TEST_CASE("phases change variables between sessions") {
  const CheckedProtocol checked = small_study(
      "stimuli: {mask: {rms: $n}}\nphases: [{sessions: 2, set: {n: 1%}}, {sessions: 1, set: {n: "
      "9%}}]");
  CHECK(checked.protocol->sessions == 3);
  CHECK(tally_of(planned_trials(checked, {.number = 2}), {"n"}) == Tally{{"1%", 12}});
  CHECK(tally_of(planned_trials(checked, {.number = 3}), {"n"}) == Tally{{"9%", 12}});
}

TEST_CASE("a double pass shows each trial again, pixel for pixel") {
  const CheckedProtocol checked = small_study(
      "procedure: {double_pass: true}\nvariables: {dx: {kind: uniform, from: 0, to: 5 "
      "px}}\nstimuli: {spot: {x: $dx}}");
  const auto plans = planned_trials(checked);
  REQUIRE(plans.size() == 24);
  for (int i = 0; i < 12; ++i) {
    CHECK((plans[i + 12].trial == i + 13 && plans[i + 12].draws_of == i + 1));
    for (const int step : {0, 2})
      CHECK(largest_difference(planned_frame(checked, plans[i], step),
                               planned_frame(checked, plans[i + 12], step)) == 0);
  }
}

TEST_CASE("split sessions share one pass, and repeated sessions each have their own") {
  const CheckedProtocol split =
      small_study("conditions: {cross: {a: [1, 2]}}\nsessions: {split: 5}");
  std::vector<TrialPlan> all;
  for (int session = 1; session <= 5; ++session) {
    const auto plans = planned_trials(split, {.number = session});
    CHECK((plans.size() == 4 || plans.size() == 5));
    CHECK((plans.front().trial == 1 && plans.front().block == 1));
    all.insert(all.end(), plans.begin(), plans.end());
  }
  CHECK(tally_of(all, {"a", "level"}) ==
        Tally{{"1 0.1", 6}, {"1 0.2", 6}, {"2 0.1", 6}, {"2 0.2", 6}});
  CHECK(planned_trials(small_study("sessions: 5"), {.number = 5}).size() == 12);
}

}  // namespace
}  // namespace dipper
