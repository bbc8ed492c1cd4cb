#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/files.hpp"
#include "protocols/procedures/quest_search.hpp"
#include "tests/protocols/adaptive_runs.hpp"
#include "tests/support/json.hpp"

namespace dipper {
namespace {

const std::string quest_levels = "levels: {from: 0.1%, to: 40%, count: 41, spacing: log}";

std::string quest_with(const std::string& fields) {
  return fmt::format("procedure: {{kind: quest_plus, {}, {}}}\n", quest_levels, fields);
}

std::string small_quick_csf(const std::string& fields) {
  return fmt::format(
      "conditions: {{cross: {{f: [1 cpd, 2 cpd, 4 cpd, 8 cpd]}}}}\nprocedure: {{kind: quick_csf, "
      "frequency: $f, "
      "bandwidth: 3, truncation: 0.5, {}, {}}}\n",
      quest_levels, fields);
}

/// One of Watson's examples as a protocol.
class WatsonExample {
 public:
  WatsonExample(const std::string& json, int index)
      : json_(json), at_(fmt::format("/examples/{}/", index)) {}

  [[nodiscard]] std::string yaml() const {
    const std::string name = json_text(json_, at_ + "name");
    if (name == "thurstone_scaling") {
      const std::string magnitudes = list("stimulus_domain/physical_magnitudes_stim_1");
      return fmt::format(
          "conditions: {{cross: {{other: {0}}}}}\nprocedure: {{kind: quest_scaling, trials: 200, "
          "standard: $other, "
          "levels: {0}, threshold: {1}, power: {2}, maximum: {3}, lapse: 0}}",
          magnitudes, grid("threshold"), grid("power"), grid("perceptual_scale_max"));
    }
    const std::string common = "trials: 200, lapse: " + grid("lapse_rate");
    if (name == "mean_sd_lapse") {
      return judgement_task +
             fmt::format(
                 "stimuli: {{spot: {{contrast: 5%, x: $level px}}}}\nprocedure: {{kind: "
                 "quest_plus, "
                 "function: normal, response: 1, levels: {}, threshold: {}, sd: {}, {}}}",
                 list("stimulus_domain/intensity"), grid("mean"), grid("sd"), common);
    }
    if (name == "spatial_contrast_sensitivity") {
      return fmt::format(
          "conditions: {{cross: {{other: {}}}}}\nprocedure: {{kind: quest_linear_csf, frequency: "
          "$other, levels: {}, "
          "floor: {}, intercept: {}, per_cpd: {}, slope: {}, {}}}",
          list("stimulus_domain/spatial_freq", "cpd"), list("stimulus_domain/contrast", "dB"),
          grid("min_thresh", "dB"), grid("c0", "dB"), grid("cf", "dB"), grid("slope"), common);
    }
    return fmt::format("procedure: {{kind: quest_plus, levels: {}, threshold: {}, slope: {}, {}}}",
                       list("stimulus_domain/intensity", "dB"), grid("threshold", "dB"),
                       grid("slope"), common);
  }

 private:
  [[nodiscard]] std::string list(const std::string& pointer, const std::string& unit = "") const {
    std::string text;
    for (const double value : json_numbers(json_, at_ + pointer))
      text += fmt::format("{} {},", value, unit);
    return "[" + text + "]";
  }
  [[nodiscard]] std::string grid(const std::string& name, const std::string& unit = "") const {
    return list("parameter_domain/" + name, unit);
  }

  const std::string& json_;
  std::string at_;
};

/// The level of a trial of the reference, and then the value that its condition gives.
std::pair<double, double> watson_stimulus(const std::string& json, const std::string& trial) {
  const std::string names = json_text(json, trial + "stimulus");
  const auto value = [&](const char* name) {
    return json_number(json, trial + "stimulus/" + name);
  };
  if (contains(names, "intensity")) return {value("intensity"), 0};
  if (contains(names, "contrast")) return {value("contrast"), value("spatial_freq")};
  return {value("physical_magnitude_stim_1"), value("physical_magnitude_stim_2")};
}

}  // namespace

TEST_CASE("QUEST+ chooses each stimulus of Watson's six examples") {
  const auto path = shared_path("data/adaptive/watson2017_examples.json");
  if (!path) return;
  const std::string json = read_file(*path);
  int decided = 0;
  for (int example = 0; example < 6; ++example) {
    const CheckedProtocol checked = small_study(WatsonExample(json, example).yaml());
    const Protocol& protocol = *checked.protocol;
    const auto chooser = protocol.procedures.front()->start_chooser({protocol});
    std::vector<int> all;
    std::vector<double> others;
    for (const Node& condition : protocol.conditions) {
      all.push_back(static_cast<int>(all.size()));
      others.push_back(
          condition.items.empty() ? 0 : parse_measure(condition.items[0].text, {}).value().value);
    }
    for (int i = 0; i < json_size(json, fmt::format("/examples/{}/trials", example)); ++i) {
      const std::string trial = fmt::format("/examples/{}/trials/{}/", example, i);
      CAPTURE(trial);
      const auto [level, other] = watson_stimulus(json, trial);
      const Chooser::Choice choice = chooser->choose(all);
      const std::pair ours{choice.level.value, others[choice.condition]};
      if (json_number(json, trial + "margin_to_runner_up_nats") > 1e-10) {
        CHECK(ours == std::pair(level, other));
        ++decided;
      } else if (example == 5) {
        // A pair ties with its mirror image.
        CHECK(std::abs(std::max(ours.first, ours.second) - std::max(level, other)) < 1e-9);
        CHECK(std::abs(std::min(ours.first, ours.second) - std::min(level, other)) < 1e-9);
      }
      const std::string outcome = json_text(json, trial + "outcome");
      const double wanted = other;
      const auto nearest =
          std::ranges::min_element(others, {}, [&](double one) { return std::abs(one - wanted); });
      chooser->tell({.condition = static_cast<int>(nearest - others.begin()),
                     .level = level,
                     .success = outcome == "Correct" || outcome == "First"});
    }
  }
  CHECK(decided > 370);
}

TEST_CASE("QUEST+ picks the level that leaves the least expected entropy") {
  const std::vector<double> thresholds = ratio_grid(0.01, 1, 15);
  QuestModel model{.grid = {{}, {2, 4}},
                   .shape =
                       [](const double* at) {
                         return QuestModel::Shape{at[0], at[1]};
                       },
                   .rise = weibull_rise};
  std::vector<Measure> levels;
  for (const double level : ratio_grid(0.008, 0.9, 23)) levels.push_back({level});
  for (const double threshold : thresholds) model.grid[0].push_back(std::log(threshold));
  QuestSearch search(
      std::make_shared<QuestSpace>(std::vector<QuestSpace::Condition>{{&model, levels}},
                                   std::vector<Asymptotes>{{0.25, 0.01}}, false));
  std::vector<double> posterior(30, 1);
  const auto after = [&](double level, bool success) {
    std::vector<double> joint = posterior;
    for (int cell = 0; cell < 30; ++cell) {
      const double p =
          0.99 - 0.74 * std::exp(-std::pow(level / thresholds[cell / 2], 2 + cell % 2 * 2));
      joint[cell] *= success ? p : 1 - p;
    }
    return joint;
  };
  const auto entropy_left = [&](const Measure& level) {
    double sum = 0;
    for (const bool success : {false, true}) {
      const std::vector<double> joint = after(level.value, success);
      const double total = std::accumulate(joint.begin(), joint.end(), 0.0);
      for (const double mass : joint) sum -= mass * std::log(mass / total);
    }
    return sum;
  };
  for (int trial = 0; trial < 60; ++trial) {
    const double level = search.best({0}).level.value;
    REQUIRE(level == std::ranges::min(levels, {}, entropy_left).value);
    const bool success = Key(2).uniform(trial) < weibull_correct(level, 0.1);
    search.tell(0, level, success);
    posterior = after(level, success);
  }
}

TEST_CASE("catch trials are spread through a procedure that stops early") {
  constexpr int subjects = 40;
  for (const std::string& procedure :
       {quest_with("trials: 400, precision: 1 dB"), quest_with("trials: 900, precision: 0.5 dB"),
        std::string(
            "procedure: {kind: staircase, start: 10%, steps: [4 dB, 2 dB], reversals: 12}")}) {
    CAPTURE(procedure);
    std::array<double, 4> by_quarter{};
    for (int seed = 0; seed < subjects; ++seed) {
      const auto records = answered_trials(
          small_study(procedure + "\ncatch: {trials: 20}\nseed: " + std::to_string(seed)),
          weibull_answers(0.02, Key(seed)));
      for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].plan.role == TrialRole::catch_trial)
          by_quarter.at(4 * i / records.size()) += 1.0 / subjects;
      }
    }
    for (const double count : by_quarter) CHECK_MESSAGE(std::abs(count - 5) < 2.5, count);
  }
}

TEST_CASE("adaptive procedures resume exactly, wherever they are stopped") {
  const std::string two =
      "conditions: [{eye: left}, {eye: right}]\ncatch: {trials: 3}\npractice: {trials: 2}\n";
  for (const std::string& study : {two + quest_with("trials: 15"), small_quick_csf("trials: 30"),
                                   two + "procedure: {kind: staircase, start: 9%, steps: [6 dB, 2 "
                                         "dB], down: 2, reversals: 4}"}) {
    const CheckedProtocol checked = small_study(study);
    const auto whole = answered_trials(checked, weibull_answers(0.02));
    for (std::size_t stop = 1; stop < whole.size(); stop += 4) {
      const auto resumed = answered_trials(
          checked, weibull_answers(0.02), {whole.begin(), whole.begin() + static_cast<long>(stop)});
      REQUIRE(resumed.size() == whole.size());
      for (std::size_t i = 0; i < whole.size(); ++i)
        CHECK(resumed[i].plan.variables.json() == whole[i].plan.variables.json());
    }
  }
}

TEST_CASE(
    "QUEST+ stops sooner for a looser precision, and the quick CSF counts all its trials "
    "together") {
  const auto trials = [](const std::string& study) {
    return answered_trials(small_study(study), weibull_answers(0.02)).size();
  };
  const std::size_t loose = trials(quest_with("trials: 900, precision: 2 dB"));
  const std::size_t tight = trials(quest_with("trials: 900, precision: 0.7 dB"));
  CHECK(loose >= 10);
  CHECK(tight > 2 * loose);
  CHECK(tight < 400);
  CHECK(trials(small_quick_csf("trials: 31")) == 31);
  CHECK(trials(small_quick_csf("trials: 900, precision: 3 dB")) < 300);
}

TEST_CASE("QUEST+ starts from a prior, or from earlier sessions of the same phase") {
  const auto first_level = [](const CheckedProtocol& checked,
                              const std::vector<std::vector<TrialRecord>>& earlier = {}) {
    return levels_shown(answered_trials(checked, weibull_answers(0.004), {}, earlier)).front();
  };
  const double blind = first_level(small_study(quest_with("trials: 5")));
  CHECK(blind > 0.015);
  CHECK(std::abs(first_level(small_study(quest_with("trials: 5, prior: {mean: 0.4%, sd: 3 dB}"))) -
                 0.005) < 0.0015);
  const auto checked = small_study(quest_with("trials: 60, carry_over: true") +
                                   "phases: [{sessions: 2, set: {n: 0}}, {sessions: 1, set: {n: "
                                   "5%}}]\nstimuli: {mask: {rms: $n}}");
  const auto session = answered_trials(checked, weibull_answers(0.004));
  CHECK(std::abs(first_level(checked, {session}) - 0.005) < 0.002);
  CHECK(first_level(checked, {session, session}) == blind);
}

TEST_CASE("QUEST+ keeps to its levels for a subject who is always wrong") {
  const auto levels = levels_shown(
      answered_trials(small_study(quest_with("trials: 2000, lapse: 0")), answer_script("0")));
  CHECK(levels.back() > 0.2);
  CHECK(std::ranges::max(levels) <= 0.4);
}

TEST_CASE("a QUEST+ that cannot work is refused") {
  for (const auto& [study, cause] : std::vector<std::pair<std::string, std::string>>{
           {"procedure: {kind: quest_plus, levels: [0, 1%, 2%], trials: 9}", "0 or less"},
           {"procedure: {kind: quest_plus, levels: [1%], trials: 9}", "only one level"},
           {quest_with("trials: 9, slope: [0, 2]"), "out of range"},
           {quest_with("trials: 9, lapse: 70%"), "out of range"},
           {quest_with("trials: 9, threshold: [1 deg, 2 deg]"), "wrong unit"},
           {quest_with("trials: 9, precision: 1%"), "wrong unit"},
           {quest_with("trials: 9, sd: 1%"), "the normal an `sd`"},
           {quest_with("trials: 9, slope: {from: 1, to: 9, count: 9000}, threshold: {from: 1%, to: "
                       "9%, count: 9000}"),
            "the limit is"},
           {small_quick_csf("trials: 9, blocked_by: f"), "chooses the condition"},
           {small_quick_csf("trials: 9, peak_frequency: $f"), "the same grids"},
           {"procedure: {kind: quick_csf, frequency: 2 cpd, levels: [1%, 2%], trials: 9}",
            "needs conditions"}}) {
    const std::string complaint = small_study_complaint(study);
    CAPTURE(complaint);
    CHECK(contains(complaint, cause));
  }
}

}  // namespace dipper
