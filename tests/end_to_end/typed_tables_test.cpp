// Tables as people save them, through the `fit` commands.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/json.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

Outcome fitted_counts(const std::string& csv, const Words& more = {}) {
  const Folder folder;
  folder.write("t.csv", csv);
  Words words{"fit", "psychometric", "t.csv", "--task", "2afc", "--json"};
  words.insert(words.end(), more.begin(), more.end());
  return run_dipper(words, folder);
}

/// The number of trials in each of the fits to an export of the small study.
std::vector<double> trials_fitted(const Folder& folder, const std::string& file) {
  const std::string json = dipper_output(
      {"fit", "psychometric", file, "--task", "2afc", "--by", "subject", "--json"}, folder);
  std::vector<double> trials(json_size(json, "/results"));
  for (std::size_t i = 0; i < trials.size(); ++i)
    trials[i] = json_number(json, fmt::format("/results/{}/estimates/trials/value", i));
  return trials;
}

}  // namespace

TEST_CASE("labels that differ in case or spacing give the clean table's groups, and a message") {
  const auto table = [](const char* first, const char* second) {
    return fmt::format(
        "eye,level,correct,total\n{},1,21,40\nleft eye,2,27,40\n{},3,35,40\nleft eye,4,40,40\n"
        "right,1,20,40\nright,2,30,40\nright,3,40,40\n",
        first, second);
  };
  const Outcome clean = fitted_counts(table("left eye", "left eye"), {"--by", "eye"});
  const Outcome typed = fitted_counts(table("Left eye", "\" left  eye \""), {"--by", "Eye"});
  REQUIRE(json_size(clean.out, "/results") == 2);
  CHECK(typed.out == clean.out);
  CHECK(clean.err == "");
  CHECK(contains(typed.err, "t.csv:2: 'Left eye' in column 'eye' is taken as 'left eye'"));
}

TEST_CASE("a level of 0 needs no unit, even in the first row") {
  const std::string rest = ",20,40\n1 deg,27,40\n2 deg,35,40\n3 deg,40,40\n";
  const Outcome bare = fitted_counts("level,correct,total\n0" + rest);
  CHECK_MESSAGE(bare.status == 0, bare.err);
  CHECK(bare.out == fitted_counts("level,correct,total\n0 deg" + rest).out);
}

TEST_CASE("a flag of the model can be given as false") {
  const std::string csv = "level,correct,total\n1,20,40\n2,30,40\n3,40,40\n";
  CHECK(fitted_counts(csv, {"--adaptive=false"}).out == fitted_counts(csv).out);
  CHECK(fitted_counts(csv, {"--adaptive"}).out != fitted_counts(csv).out);
}

TEST_CASE("the subjects of an export are never pooled, however alike their IDs") {
  const Folder folder;
  for (const char* subject : {"ab", "AB", "1.1", "1.10"})
    simulate_small(folder, "s.db", subject, {"--sessions", "1"});
  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  CHECK(trials_fitted(folder, "t.csv") == std::vector<double>(4, 24));
}

TEST_CASE("practice and catch trials are left out of a BIDS table, and of an export cut down") {
  const Folder folder;
  simulate_small(folder, "s.db", "1", {"--sessions", "1"});
  dipper_output({"export", "s.db", "--format", "bids", "-o", "bids"}, folder);
  CHECK(trials_fitted(folder, "bids/sub-1/ses-01/beh/sub-1_ses-01_task-small_beh.tsv") ==
        std::vector<double>{24});

  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  const std::string cut =
      "import pandas; t = pandas.read_csv('t.csv'); t.excluded = t.excluded > 0; "
      "t.drop(columns=['clipped', 'run']).to_csv('cut.csv')";
  REQUIRE(Process({"/usr/bin/python3", "-c", cut}, folder).wait().status == 0);
  CHECK(trials_fitted(folder, "cut.csv") == std::vector<double>{24});
}

TEST_CASE("early and late noise are fitted alike to a clean table and to a typed one") {
  const Folder folder;
  folder.write("p.yaml", R"(dipper: 1
background: 30 cd/m2
conditions:
  cross: {shape: [coarse, fine]}
stimuli:
  coarse: {kind: grating, frequency: 2 cpd, contrast: $level, size: 2 deg, window: hann}
  fine: {kind: grating, frequency: 4 cpd, contrast: $level, size: 2 deg, window: hann}
task: {kind: forced_choice, intervals: 2, target: $shape, keys: [1, 2]}
timeline: [{show: $stimulus, for: 100 ms}, {until: response}]
procedure: {kind: constant, vary: level, levels: [1%, 4%], repeats: 4}
)");
  const auto fit = [&](const char* fine, const char* right, const char* wrong) {
    std::string csv = "shape,level,correct\n";
    for (int trial = 0; trial < 80; ++trial) {
      csv += fmt::format("{},{},{}\n", trial % 2 == 0 ? "coarse" : fine, trial < 40 ? 0.01 : 0.04,
                         trial < 40 && trial % 3 == 0 ? wrong : right);
    }
    folder.write("t.csv", csv);
    return dipper_output({"fit", "early-late", "t.csv", "--protocol", "p.yaml", "--json"}, folder);
  };
  CHECK(fit("Fine", "TRUE", "FALSE") == fit("fine", "1", "0"));
}

TEST_CASE("an export is fitted by condition, phase and level, as its study is") {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  folder.write("yes-no.yaml", R"(extends: small.yaml
task: {kind: yes_no, target: target, keys: [y, n]}
procedure: {repeats: 20}
phases: [{sessions: 2}, {sessions: 1, set: {tilt: 0 deg}}]
)");
  dipper_output(
      {"simulate", "yes-no.yaml", "--subject", "1", "--observer", small_observer, "--db", "s.db"},
      folder);
  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  const auto estimates = [&](Words words, const std::string& name) {
    words.emplace_back("--json");
    const std::string json = dipper_output(words, folder);
    std::vector<double> values(json_size(json, "/results"));
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = json_number(json, fmt::format("/results/{}/estimates/{}/value", i, name));
    return values;
  };
  const auto thresholds = estimates({"analyze", "s.db", "--analysis", "psychometric"}, "threshold");
  REQUIRE(thresholds.size() == 4);
  for (const char* counted : {"correct", "response=yes", "response=expected"})
    CHECK(estimates({"fit", "psychometric", "t.csv", "--task", "yes-no", "--correct", counted},
                    "threshold") == thresholds);

  const auto d_primes = estimates({"analyze", "s.db", "--analysis", "signal_detection"}, "d_prime");
  REQUIRE(d_primes.size() == 12);
  const Words detection{"fit",          "signal-detection", "t.csv",       "--signal",
                        "expected=yes", "--response",       "response=yes"};
  CHECK(estimates(detection, "d_prime") == d_primes);
  std::string renamed = folder.read("t.csv");
  folder.write("t.csv", renamed.replace(renamed.find(",level"), 6, ",depth"));
  CHECK(contains(run_dipper(detection, folder).err, "may be any of: phase, tilt, depth"));
}

}  // namespace dipper
