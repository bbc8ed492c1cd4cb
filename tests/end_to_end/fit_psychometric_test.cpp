#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "tests/support/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

const std::vector<int> correct_of_twenty{9, 12, 15, 19, 20};

/// `row` is given a level, and whether the trial is correct.
std::string twenty_trials_a_level(std::string csv,
                                  const std::function<std::string(int, bool)>& row) {
  for (int trial = 0; trial < 20; ++trial) {
    for (int level = 1; level <= 5; ++level)
      csv += row(level, trial < correct_of_twenty[level - 1]) + "\n";
  }
  return csv;
}

Outcome fit_table(const std::string& kind, const std::string& csv, Words words) {
  const Folder folder;
  folder.write("data.csv", csv);
  words.insert(words.begin(), {"fit", kind, "data.csv", "--json"});
  return run_dipper(words, folder);
}

double first_estimate(const Outcome& outcome, const std::string& pointer) {
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return json_number(outcome.out, "/results/0/estimates/" + pointer);
}

const std::string counts_of_twenty =
    "level,correct,total\n1,9,20\n2,12,20\n3,15,20\n4,19,20\n5,20,20\n";

}  // namespace

TEST_CASE("counts, and trials written in any way, give one psychometric fit") {
  const auto high = [](const std::string& csv, Words words) {
    words.insert(words.end(), {"--task", "2afc"});
    return first_estimate(fit_table("psychometric", csv, words), "threshold/high");
  };
  const double expected = high(counts_of_twenty, {});
  CHECK(high(twenty_trials_a_level(
                 "level,correct\n",
                 [](int level, bool right) { return fmt::format("{},{}", level, right); }),
             {}) == expected);
  CHECK(high(twenty_trials_a_level("size;side;said\n",
                                   [](int level, bool right) {
                                     return fmt::format("{},0 deg;left;{}", level,
                                                        right ? "Left" : "right");
                                   }),
             {"--level", "size", "--correct", "said=side"}) == expected);
  CHECK(high(twenty_trials_a_level("level\toutcome\n",
                                   [](int level, bool right) {
                                     return fmt::format("{}\t{}", level, right ? "2.0" : "1");
                                   }),
             {"--correct", "outcome=2"}) == expected);
}

TEST_CASE(
    "a psychometric fit names its criterion, and gives the Weibull's threshold in the user's "
    "units") {
  const Outcome halfway = fit_table("psychometric", counts_of_twenty,
                                    {"--task", "2afc", "--sigmoid", "weibull", "--lapse", "0"});
  CHECK(first_estimate(halfway, "threshold/criterion") == 0.75);
  CHECK(std::abs(first_estimate(halfway, "threshold/value") - 2.9) < 0.3);
  const Outcome stated =
      fit_table("psychometric", counts_of_twenty, {"--task", "2afc", "--criterion", "85%"});
  CHECK(first_estimate(stated, "threshold/value") > first_estimate(stated, "midpoint/value") + 0.3);
  const Outcome beyond =
      fit_table("psychometric", counts_of_twenty, {"--task", "2afc", "--criterion", "99%"});
  CHECK(json_text(beyond.out, "/results/0/status") == "undetermined");
}

TEST_CASE("a psychometric table that cannot be meant is refused at its line") {
  for (const auto& [csv, options, cause] : std::vector<std::tuple<std::string, Words, std::string>>{
           {counts_of_twenty + "6,21,20\n", {}, "data.csv:7: this row has 21 successes"},
           {counts_of_twenty + "6,0.9,20\n",
            {},
            "data.csv:7: '0.9' in column 'correct' is not a count"},
           {counts_of_twenty + "6,-1,20\n", {}, "data.csv:7:"},
           {counts_of_twenty + "high,1,20\n", {}, "data.csv:7: 'high'"},
           {counts_of_twenty + "6 deg,1,20\n", {}, "another unit"},
           {counts_of_twenty + "-1,1,20\n", {"--sigmoid", "weibull"}, "data.csv:7: the Weibull"},
           {counts_of_twenty, {"--total", "n"}, "no column 'n'"},
           {counts_of_twenty, {"--criterion", "40%"}, "not above the guess rate"},
           {"level,correct,n\n1,9,20\n", {}, "--total"},
           {"level,said\n1,left\n2,right\n", {"--correct", "said=lefft"}, "never holds"}}) {
    Words words = options;
    words.insert(words.end(), {"--task", "2afc"});
    const Outcome outcome = fit_table("psychometric", csv, words);
    CAPTURE(outcome.err);
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, cause));
  }
}

TEST_CASE("a study and its export give the same psychometric fit") {
  for (const std::string task : {"2afc", "yes-no"}) {
    const Folder folder;
    Words simulate{"simulate",   "gabor-detection", "--subject", "1",
                   "--observer", "psychometric",    "--db",      "s.db"};
    if (task == "yes-no")
      simulate.insert(simulate.end(), {"--set", "task={kind: yes_no, target: gabor}"});
    dipper_output(simulate, folder);
    dipper_output({"export", "s.db", "--format", "csv", "-o", "s.csv"}, folder);
    const double own =
        first_estimate(run_dipper({"analyze", "s.db", "--json"}, folder), "threshold/low");
    CHECK(first_estimate(
              run_dipper({"fit", "psychometric", "s.csv", "--task", task, "--json"}, folder),
              "threshold/low") == own);
  }
}

TEST_CASE("an export of staircases is fitted by condition, as its study is") {
  const Folder folder;
  dipper_output({"simulate", "dipper-function", "--subject", "1", "--observer",
                 "{kind: psychometric, threshold: 1%}", "--db", "s.db"},
                folder);
  dipper_output({"export", "s.db", "--format", "csv", "-o", "s.csv"}, folder);
  const auto fit = [&](Words words) {
    words.insert(words.begin(), {"fit", "psychometric", "s.csv", "--task", "2afc", "--json"});
    return dipper_output(words, folder);
  };
  const std::string own = dipper_output({"analyze", "s.db", "--json"}, folder);
  const std::string fitted = fit({});
  REQUIRE(json_size(fitted, "/results") == 8);
  for (int i = 0; i < 8; ++i) {
    const std::string low = fmt::format("/results/{}/estimates/threshold/low", i);
    CHECK(json_number(fitted, low) == doctest::Approx(json_number(own, low)).scale(0));
  }
  CHECK(fit({"--by", "pedestal"}) == fitted);
  CHECK(json_size(fit({"--by", "subject"}), "/results") == 1);
  CHECK(json_size(fit({"--compare", "pedestal"}), "/results") == 15);
  CHECK(!contains(fit({"--sigmoid", "normal"}), "exponent"));
}

TEST_CASE("three labs' files and 126 functions fit as they are") {
  const auto data = shared_path("data");
  if (!data) return;
  const auto fit = [&](const std::string& file, Words words) {
    words.insert(words.begin(), {"fit", "psychometric", *data + "/" + file, "--json"});
    return run_dipper(words, Folder());
  };
  const Outcome text = fit(
      "lab-files/lab_text_murray2015.txt",
      {"--task", "2afc", "--level", "signal_contrast", "--correct", "response=target_interval"});
  CHECK(first_estimate(text, "trials/value") == 500);
  CHECK(std::abs(first_estimate(text, "threshold/value") - 0.07) < 0.03);
  const Outcome words = fit("lab-files/psychtoolbox_brightness_theiss.csv",
                            {"--task", "equal-asymptote", "--level", "ComparisonStim", "--correct",
                             "BrightnessJudgement=brighter"});
  CHECK(std::abs(first_estimate(words, "threshold/value") - 0.5) < 0.005);
  const Outcome browser = fit("lab-files/jspsych_jsquestplus_demo.csv",
                              {"--task", "2afc", "--level", "stim", "--correct", "outcome=2"});
  CHECK(first_estimate(browser, "trials/value") == 32);
  CHECK(json_text(browser.out, "/results/0/status") == "ok");
  const Outcome edges = fit("noise/edges_in_noise.csv",
                            {"--task", "2afc", "--level", "rms_contrast", "--correct", "n_correct",
                             "--total", "n_trials", "--by", "observer,noise,edge_width_deg"});
  CHECK(json_size(edges.out, "/results") == 126);
}

TEST_CASE("signal detection and the threshold curves are fitted from tables") {
  std::string trials = "target,rating\n";
  for (int rating = 1; rating <= 4; ++rating) {
    for (int i = 0; i < 50; ++i)
      trials += fmt::format("{},{}\n", i < 10 * rating ? "there" : "not", rating);
  }
  const Outcome rated =
      fit_table("signal-detection", trials, {"--signal", "target=there", "--rating", "rating"});
  CHECK(first_estimate(rated, "hit_rate/value") == doctest::Approx(0.7));
  CHECK(first_estimate(rated, "d_prime/value") == doctest::Approx(1.0488).epsilon(1e-4));
  CHECK(first_estimate(rated, "roc_area/value") == doctest::Approx(0.75));

  Words options{"--signal", "target=there", "--rating", "rating"};
  CHECK(contains(rated.err, "yes is 3 or more"));
  CHECK(contains(fit_table("signal-detection", trials + "not,99\n", options).err,
                 "the rating 99 is far from all the others"));
  options.insert(options.end(), {"--yes-from", "4"});
  CHECK(first_estimate(fit_table("signal-detection", trials, options), "hit_rate/value") ==
        doctest::Approx(0.4));

  const std::string curve = "frequency,s\n0.5,40\n1,78\n2,100\n4,78\n8,37\n16,10.5\n32,1.9\n";
  CHECK(std::abs(first_estimate(fit_table("contrast-sensitivity", curve, {"--sensitivity", "s"}),
                                "peak_frequency/value") -
                 2) < 0.1);
  const std::string dipper =
      "pedestal,threshold\n0,1%\n0.5%,0.55%\n1%,0.4%\n2%,0.45%\n4%,0.75%\n8%,1.2%\n16%,1.9%\n32%,2."
      "8%\n";
  CHECK(std::abs(
            first_estimate(fit_table("threshold-vs-pedestal", dipper, {}), "facilitation/value") -
            8) < 1.5);
  CHECK(fit_table("threshold-vs-pedestal", dipper + "50%,-1%\n", {}).status == 2);
}

}  // namespace dipper
