#include <doctest/doctest.h>

#include <filesystem>

#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

long files_in(const Folder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("bad input gets its place and a remedy, and changes nothing on disk") {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  folder.write("broken.yaml", "extends: small.yaml\nstimuli:\n  mask: {rsm: 10%}\n");
  const std::vector<std::pair<Words, std::string>> cases{
      {{"simulate", "broken.yaml", "--subject", "1", "--observer", "ideal"}, "broken.yaml:3: "},
      {{"run", "broken.yaml", "--subject", "1"}, "Did you mean 'rms'?"},
      {{"run", "small.yaml", "--subject", "1"}, "display"},
      {{"simulate", "small.yaml", "--subject", "1", "--observer", "idael"},
       "Did you mean 'ideal'?"},
      {{"simulate", "small.yaml", "--subject", " 1", "--observer", "ideal"},
       "cannot be a subject ID"},
      {{"simulate", "small.yaml", "--subject", "1", "--observer", "ideal", "--sessions", "0"},
       "--sessions: "},
      {{"simulate", "small.yaml", "--subject", "1", "--observer", "ideal", "--db", "no/such/s.db"},
       "cannot be made"},
      {{"simulate", "small.yaml", "--subjet", "1"}, "Did you mean '--subject'?"},
      {{"analyse", "s.db"}, "Did you mean 'analyze'?"},
      {{"analyze", "absent.db"}, "there is no study file here"},
      {{"status"}, "dipper status: DB is needed. Write it like 'dipper status DB'"},
      {{"status", "a.db", "b.db"}, "'b.db' is one word too many"},
      {{"monitor", "a.db", "--port", "1", "--port", "2"}, "--port is given twice"},
      {{"run", "small.yaml", "--subject", "1", "--accept-change=no"}, "accept-change"},
      {{"vision", "--beta-late", "x"}, "--beta-late: 'x' is not a number"},
      {{"export", "absent.db", "-o", "pixels.npy"}, "Give --format npy"},
      {{"fit", "psychometrik"}, "dipper fit: 'psychometrik' is not a command"},
      {{"fit"}, "classification"}};
  for (const auto& [words, expected] : cases) {
    const Outcome outcome = run_dipper(words, folder);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_MESSAGE(outcome.err.find(expected) != std::string::npos, outcome.err);
  }
  CHECK(files_in(folder) == 2);
}

TEST_CASE("the demo simulates a study and writes its report, and can be run again") {
  const Folder folder;
  for (int time = 0; time < 2; ++time)
    CHECK(contains(dipper_output({"demo"}, folder), "dipper-demo/report.html"));
  CHECK(contains(folder.read("dipper-demo/report.html"), "model3"));
  CHECK(sql_rows(folder.path("dipper-demo/simulated.db"), "SELECT count(*) FROM trials").front() ==
        "10800");
}

TEST_CASE("a study file is named by its position or by --db") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  dipper_output({"note", "--db", "s.db", "--subject", "1", "--session", "1", "a hum"}, folder);
  const std::string status = dipper_output({"status", "s.db"}, folder);
  CHECK(contains(status, "a hum"));
  CHECK(dipper_output({"status", "--db", "s.db"}, folder) == status);
  CHECK(contains(dipper_output({"merge", "--db", "s.db", "--into", "t.db"}, folder), "84 trials"));
}

TEST_CASE("a page is written only under a page's name, and so never over a table or a protocol") {
  const Folder folder;
  const std::string counts = "level,correct,total\n1,20,40\n2,30,40\n3,40,40\n";
  folder.write("t.csv", counts);
  simulate_small(folder, "s.db", "1");
  CHECK(run_dipper({"fit", "psychometric", "t.csv", "--task", "2afc", "-o", "t.csv"}, folder)
            .status == 2);
  CHECK(run_dipper({"report", "s.db", "-o", "small.yaml"}, folder).status == 2);
  CHECK(folder.read("t.csv") == counts);
  CHECK(folder.read("small.yaml") == small_protocol());
  dipper_output({"analyze", "s.db", "-o", "results.html"}, folder);
  CHECK(contains(folder.read("results.html"), "<svg"));
}

TEST_CASE("levels that are written in arcseconds are shown in them") {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  folder.write("fine.yaml", R"(extends: small.yaml
stimuli:
  target: {contrast: 5%, x: $level}
procedure: {levels: [10 arcsec, 40 arcsec]}
)");
  CHECK(contains(dipper_output({"check", "fine.yaml"}, folder), "from 10 arcsec to 40 arcsec"));
  folder.write("t.csv",
               "level,correct,total\n0,20,40\n10 arcsec,27,40\n20 arcsec,35,40\n40 arcsec,40,40\n");
  CHECK(contains(dipper_output({"fit", "psychometric", "t.csv", "--task", "2afc"}, folder),
                 "arcsec"));
}

}  // namespace dipper
