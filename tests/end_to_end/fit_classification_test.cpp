#include <doctest/doctest.h>

#include "core/files.hpp"
#include "tests/analysis/classification/known_observers.hpp"
#include "tests/support/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

/// At x1 = 0 the first response is given 1 time in 4, and at x1 = 1 it is given 3 times in 4.
std::string labelled_trials(const std::string& first, const std::string& second,
                            const std::string& true_first, const std::string& true_second) {
  std::string csv = "who,response,truth,x1\n";
  for (int t = 0; t < 16; ++t) {
    csv +=
        fmt::format("{},{},{},{}\n", t < 8 ? "007" : "7", t % 8 > 2 && t % 8 < 7 ? first : second,
                    t % 8 < 4 ? true_second : true_first, t % 8 / 4);
  }
  return csv;
}

Outcome fit_labelled(const std::string& csv, Words more = {}) {
  const Folder folder;
  folder.write("t.csv", csv);
  more.insert(more.begin(),
              {"fit", "classification", "t.csv", "--method", "mle", "--truth", "truth", "--json"});
  return run_dipper(more, folder);
}

}  // namespace

TEST_CASE("fit classification matches R's glm to 1e-6 on real data") {
  const auto data = shared_path("data/classification");
  if (!data) return;
  const std::string reference = read_file(*data + "/reference.json");
  REQUIRE(json_size(reference, "/fits") == 12);
  for (int i = 0; i < 12; ++i) {
    const std::string at = fmt::format("/fits/{}/", i);
    const std::string out =
        dipper_output({"fit", "classification", *data + "/" + json_text(reference, at + "file"),
                       "--method", "mle", "--link", json_text(reference, at + "link"), "--json"},
                      Folder());
    // In standard errors, all of which are under 1: R stops 4e-6 short of one weight that is near
    // 0.
    const std::vector<double> errors = json_numbers(reference, at + "se");
    for (const auto& [theirs, ours] : {std::pair{"coef", "value"}, {"se", "se"}}) {
      const std::vector<double> expected = json_numbers(reference, at + theirs);
      std::vector<double> found =
          json_numbers(out, fmt::format("/results/0/estimates/weights/{}", ours));
      found.insert(found.begin(),
                   json_number(out, fmt::format("/results/0/estimates/bias/{}", ours)));
      REQUIRE(found.size() == expected.size());
      for (std::size_t j = 0; j < found.size(); ++j)
        CHECK(std::abs(found[j] - expected[j]) < 1e-6 * errors[j]);
    }
    CHECK(std::abs(json_number(out, "/results/0/estimates/deviance/value") -
                   json_number(reference, at + "deviance")) < 1e-6);
  }
}

TEST_CASE("fit classification reads responses however they are labelled") {
  const auto check = [](const Outcome& outcome, double sign) {
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(json_number(outcome.out, "/results/0/estimates/weights/value") ==
          doctest::Approx(sign * std::log(9.0)));
    CHECK(json_number(outcome.out, "/results/0/estimates/d_prime/value") ==
          doctest::Approx(2 * 0.67448975));
  };
  check(fit_labelled(labelled_trials("1", "0", "1.0", "0.0")), 1);
  check(fit_labelled(labelled_trials("1", "2", "1", "2")), 1);
  check(fit_labelled(labelled_trials("1", "-1", "present", "absent")), 1);
  check(fit_labelled(labelled_trials("Yes", "No", "TRUE", "FALSE")), 1);
  check(fit_labelled(labelled_trials("A", "B", "A", "B")), 1);
  check(fit_labelled(labelled_trials("A", "B", "A", "B"), {"--positive", "B"}), -1);
  check(fit_labelled(labelled_trials("j", "f", "up", "down"), {"--positive", "j,up"}), 1);
  const Outcome split = fit_labelled(labelled_trials("A", "B", "A", "B"), {"--by", "who"});
  CHECK(json_size(split.out, "/results") == 2);
  CHECK(contains(split.err, "favour the response 'A'"));
}

TEST_CASE("fit classification puts numbered predictors in the order of their numbers") {
  const Outcome outcome =
      fit_labelled("response,truth,x10,x2\n1,1,0,0\n0,0,0,0\n1,0,1,0\n0,1,1,0\n1,1,0,1\n0,0,0,1\n");
  CHECK(json_text(outcome.out, "/results/0/estimates/weights/names") == R"(["x2","x10"])");
}

TEST_CASE("fit classification takes R's column of row numbers for no predictor") {
  const Outcome outcome = fit_labelled(
      "X,response,truth,x1,x2\n1,1,1,0,0\n2,0,0,0,0\n3,1,0,1,0\n4,0,1,1,0\n5,1,1,0,1\n6,0,0,0,1\n");
  CHECK(json_text(outcome.out, "/results/0/estimates/weights/names") == R"(["x1","x2"])");
}

TEST_CASE("fit classification refuses labels and columns that it would have to guess") {
  const auto refusal = [](const std::string& csv, const Words& more = {}) {
    const Outcome outcome = fit_labelled(csv, more);
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  const std::string good = labelled_trials("A", "B", "A", "B");
  CHECK(contains(refusal(good + "7,C,A,1\n"), "t.csv:18: 'C' is a third response"));
  CHECK(
      contains(refusal("response,truth,x1\n-,A,1\nA,A,1\nA,A,0\nB,B,0\nB,B,1\n"), "t.csv:2: '-'"));
  CHECK(contains(refusal(good + "7,A,A,one\n"), "t.csv:18: 'one' in column 'x1'"));
  CHECK(contains(refusal(good, {"--positive", "C"}), "no row has the response 'C'"));
  CHECK(contains(refusal(good, {"--predictors", "z*"}), "no column 'z*'"));
  CHECK(contains(refusal(labelled_trials("2", "1", "1", "0")), "cannot be matched"));
  CHECK(contains(refusal(labelled_trials("j", "f", "up", "down"), {"--positive", "j"}),
                 "none of the labels in column 'truth'"));
}

TEST_CASE("fit classification on an export gives what the study's own analysis does") {
  const Folder folder;
  for (const char* subject : {"1", "2"}) {
    dipper_output({"simulate", "feature-learning", "--subject", subject, "--observer", "learner",
                   "--sessions", "2", "--db", "s.db"},
                  folder);
  }
  dipper_output({"export", "s.db", "--format", "csv", "-o", "s.csv"}, folder);
  const std::string own = dipper_output({"analyze", "s.db", "--json"}, folder);
  const std::string exported = dipper_output(
      {"fit", "classification", "s.csv", "--by", "subject,session", "--json"}, folder);
  for (const char* estimate : {"weights/value/3", "weights/se/19", "bias/value", "d_prime/value"}) {
    const std::string at = fmt::format("/results/1/estimates/{}", estimate);
    CHECK(json_number(exported, at) == doctest::Approx(json_number(own, at)).epsilon(1e-4));
  }
}

TEST_CASE("fit classification --track gives a row of weights for each of its trials") {
  const auto truth = [](int trial) { return template_of(0.2, Key(trial < 700 ? 1 : 2), 6); };
  const Folder folder;
  folder.write("t.csv", trials_csv(feature_trials(1500, 1, Key(3), truth)));
  const std::string out =
      dipper_output({"fit", "classification", "t.csv", "--track", "--json"}, folder);
  CHECK(json_text(out, "/results/0/analysis") == "template_track");
  const std::vector<double> trials = json_numbers(out, "/results/0/estimates/trial/value");
  REQUIRE(json_size(out, "/results/0/estimates/weights/value") == std::ssize(trials));
  for (std::size_t row = 0; row < trials.size(); ++row) {
    CHECK(cosine(json_numbers(out, fmt::format("/results/0/estimates/weights/value/{}", row)),
                 truth(static_cast<int>(trials[row]))) > 0.95);
  }
  CHECK(std::abs(json_number(out, "/results/0/estimates/jump_trials/value/0") - 701) < 25);

  folder.write("two.csv", "subject,response,x1\nann,1,0.5\nbob,0,0.2\n");
  const Outcome pooled = run_dipper({"fit", "classification", "two.csv", "--track"}, folder);
  CHECK(pooled.status == 2);
  CHECK(contains(pooled.err, "two.csv:3: another subject starts here"));
}

TEST_CASE("fit classification --width finds a blob in a table of pixels, the right way up") {
  std::vector<double> blob;
  for (int row = 0; row < 11; ++row) {
    for (int column = 0; column < 15; ++column)
      blob.push_back(std::exp(-std::pow(std::hypot(column - 10, row - 3), 2) / 8));
  }
  BinaryData data(1000, 15 * 11);
  for (int t = 0; t < data.trials(); ++t) {
    double drive = 0;
    for (int j = 0; j < data.predictors(); ++j)
      drive += blob[j] * (data.x(t, j) = (Key(1) / t).normal(j));
    data.y[t] = drive + 3 * Key(2).normal(t) > 0 ? 1 : 0;
  }
  const Folder folder;
  folder.write("t.csv", trials_csv(data));
  const std::string out =
      dipper_output({"fit", "classification", "t.csv", "--width", "15", "--json"}, folder);
  CHECK(json_size(out, "/results/0/estimates/weights/value") == 11);
  CHECK(cosine(json_numbers(out, "/results/0/estimates/weights/value"), blob) > 0.9);
  CHECK(json_number(out, "/results/0/estimates/significant/value/3/10") == 1);
  CHECK(contains(run_dipper({"fit", "classification", "t.csv", "--width", "16"}, folder).err,
                 "whole rows"));
  CHECK(contains(run_dipper({"fit", "classification", "t.csv", "--method", "smooth"}, folder).err,
                 "--width"));
}

}  // namespace dipper
