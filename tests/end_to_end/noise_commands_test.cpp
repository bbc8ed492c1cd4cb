#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/analysis/noise/noise_study.hpp"
#include "tests/support/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

Interval first_estimate(const std::string& json, const std::string& name, int result = 0) {
  const auto part = [&](const char* which) {
    return json_number(json, fmt::format("/results/{}/estimates/{}/{}", result, name, which));
  };
  return {part("value"), part("low"), part("high")};
}

TEST_CASE("a simulated pulse-train study gives back both betas within 10%") {
  const Folder folder;
  dipper_output({"simulate", "pulse-train", "--subject", "1", "--observer",
                 "{kind: early_late, beta_early: 1.7, beta_late: 8}"},
                folder);
  const std::string json = dipper_output({"analyze", "pulse-train.db", "--json"}, folder);
  const int last = json_size(json, "/results") - 1;
  CHECK(json_text(json, fmt::format("/results/{}/status", last)) == "ok");
  CHECK(json_number(json, fmt::format("/results/{}/estimates/grid/value", last)) == 128);
  for (const auto& [name, truth] : {std::pair{"beta_early", 1.7}, {"beta_late", 8.0}}) {
    const Interval beta = first_estimate(json, name, last);
    CHECK(std::abs(beta.value / truth - 1) < 0.1);
    CHECK(noise_study::covers(beta, truth));
  }

  dipper_output({"export", "pulse-train.db", "--format", "csv", "-o", "trials.csv"}, folder);
  const std::string again = dipper_output(
      {"fit", "early-late", "trials.csv", "--protocol", "pulse-train", "--json"}, folder);
  CHECK(first_estimate(again, "beta_late").value ==
        doctest::Approx(first_estimate(json, "beta_late", last).value).epsilon(1e-4));
}

TEST_CASE("fit early-late takes counts in any spelling, and conditions that the protocol lacks") {
  const Folder folder;
  folder.write("study.yaml",
               noise_study::yaml("{pedestal: [0], noise: [0], frequency: [4 cpd, 6 cpd]}"));
  const CheckedProtocol real =
      protocol_from(noise_study::yaml("{pedestal: [0, 20%], noise: [0], frequency: [4 cpd]}"));
  const auto cells = noise_study::Truth{}.answer(
      candidate_cells(*real.protocol, noise_settings_of(*real.protocol).model), 1000, Key(1));
  std::string plain = "frequency,pedestal,level,correct,total\n";
  std::string worded = "Pedestal;Frequency;contrast;hits;n\n";
  for (const NoiseCell& cell : cells) {
    plain += fmt::format("4,{},{},{},1000\n", 0.2 * cell.condition, cell.count.level,
                         cell.count.successes);
    worded += fmt::format("{}%;4.0 cpd;{}%;{};1000\n", 20 * cell.condition, 100 * cell.count.level,
                          cell.count.successes);
  }
  folder.write("plain.csv", plain);
  folder.write("worded.csv", worded);
  const std::string json = dipper_output(
      {"fit", "early-late", "plain.csv", "--protocol", "study.yaml", "--json"}, folder);
  CHECK(noise_study::covers(first_estimate(json, "beta_early"), 0.4));
  CHECK(noise_study::covers(first_estimate(json, "beta_late"), 2));
  const std::string same =
      dipper_output({"fit", "early-late", "worded.csv", "--protocol", "study.yaml", "--json",
                     "--level", "contrast", "--correct", "hits", "--total", "n"},
                    folder);
  CHECK(first_estimate(same, "beta_late").value ==
        doctest::Approx(first_estimate(json, "beta_late").value));
}

TEST_CASE("fit early-late names the line of a row that it cannot use") {
  const Folder folder;
  folder.write("study.yaml", noise_study::yaml());
  const auto complaint = [&](const std::string& table, const Words& more = {}) {
    folder.write("t.csv", table);
    Words words{"fit", "early-late", "t.csv", "--protocol", "study.yaml"};
    words.insert(words.end(), more.begin(), more.end());
    const Outcome outcome = run_dipper(words, folder);
    return outcome.status == 2 ? outcome.err : "";
  };
  const std::string names = "frequency,pedestal,noise,";
  CHECK(complaint("frequency,noise,level,correct,total\n4,0,0.01,5,9\n")
            .starts_with("t.csv:2: this row does not say which 'pedestal'"));
  CHECK(complaint(names + "level,correct,total\n4,0,0,0.01,5,9\n4,0,0,0.02,10,9\n")
            .starts_with("t.csv:3:"));
  CHECK(complaint(names + "level,correct,total\n4,0,0,8,5,9\n")
            .starts_with("t.csv:2: in this row's stimulus"));
  CHECK(complaint(names + "level,correct,total\nfast,0,0,0.1,5,9\n").starts_with("t.csv:2:"));
  CHECK(complaint(names + "threshold\n4,0,0,-2\n")
            .starts_with("t.csv:2: the threshold is not above 0"));
  CHECK(contains(complaint(names + "threshold\n4,0,0,0.1\n", {"--method", "functions"}),
                 "need counts"));
}

TEST_CASE("a random gap makes no new stimulus, and a random phase needs its column") {
  const Folder folder;
  std::string study = noise_study::yaml("{pedestal: [0, 20%], noise: [0], frequency: [4 cpd]}") +
                      "variables: {wait: {kind: uniform, from: 100 ms, to: 300 ms}, turn: {kind: "
                      "choice, values: [0 deg, 90 deg]}}\n";
  study.insert(study.find("for: 50 ms"), "gap: $wait, ");
  study.insert(study.find("frequency: $frequency"), "phase: $turn, ");
  folder.write("study.yaml", study);
  dipper_output({"simulate", "study.yaml", "--subject", "1", "--observer", noise_study::observer},
                folder);
  dipper_output({"export", "study.db", "--format", "csv", "-o", "trials.csv"}, folder);
  const std::string analysed = dipper_output({"analyze", "study.db", "--json"}, folder);
  const std::string fitted = dipper_output(
      {"fit", "early-late", "trials.csv", "--protocol", "study.yaml", "--json"}, folder);
  const std::string expected = "/results/0/estimates/deviance/expected";
  CHECK(json_number(analysed, expected) < 2 * 2 * 8);  // pedestals, phases and levels
  CHECK(json_number(fitted, expected) ==
        doctest::Approx(json_number(analysed, expected)).epsilon(1e-3));

  folder.write("t.csv", "pedestal,level,correct\n0,0.01,1\n");
  CHECK(run_dipper({"fit", "early-late", "t.csv", "--protocol", "study.yaml"}, folder)
            .err.starts_with("t.csv:1: the stimulus changes with 'turn'"));
}

TEST_CASE("fit equivalent-noise fits each group, and goes by the column's name") {
  const Folder folder;
  std::string table = "subject,rms,variance,threshold\n";
  for (const auto& [subject, equivalent] : {std::pair{"007", 0.03}, {"010", 0.06}}) {
    for (const double rms : {0.0, 0.02, 0.08, 0.2})
      table += fmt::format("{},{},{},{}\n", subject, rms, rms * rms,
                           0.01 * std::hypot(1, rms / equivalent));
  }
  folder.write("t.csv", table);
  const auto fit = [&](const char* column) {
    return dipper_output(
        {"fit", "equivalent-noise", "t.csv", "--noise", column, "--by", "subject", "--json"},
        folder);
  };
  CHECK(first_estimate(fit("rms"), "equivalent_noise", 1).value ==
        doctest::Approx(0.06).epsilon(1e-4));
  CHECK(first_estimate(fit("variance"), "equivalent_noise").value ==
        doctest::Approx(0.0009).epsilon(1e-6));
  CHECK(json_size(fit("variance"), "/results/0/warnings") == 0);
}

}  // namespace
}  // namespace dipper
