#include "db/format.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "core/npy.hpp"
#include "db/study_file.hpp"
#include "tests/support/json.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

void check_refused_and_untouched(const Folder& folder, const std::string& name,
                                 const std::string& cause) {
  const std::string before = folder.read(name);
  for (const Outcome& outcome :
       {simulate_small(folder, name, "2"), run_dipper({"status", name}, folder),
        run_dipper({"analyze", name}, folder),
        run_dipper({"export", name, "-o", "out.csv"}, folder),
        run_dipper({"merge", name, "--into", "new.db"}, folder)}) {
    CHECK(outcome.status == 2);
    CHECK(outcome.err.starts_with(name + ": "));
    CHECK_MESSAGE(contains(outcome.err, cause), outcome.err);
  }
  CHECK(folder.read(name) == before);
  CHECK_FALSE(folder.has("out.csv"));
  CHECK_FALSE(folder.has("new.db"));
}

}  // namespace

TEST_CASE("a newer, damaged or foreign file is refused and left untouched") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  const std::string bytes = folder.read("s.db");
  folder.write("cut.db", bytes.substr(0, bytes.size() / 2));
  check_refused_and_untouched(folder, "cut.db", "damaged");
  folder.write("holed.db", std::string(bytes).replace(bytes.size() - 8192, 4096, 4096, '\xff'));
  check_refused_and_untouched(folder, "holed.db", "damaged");
  Database(folder.path("s.db"), false).execute("PRAGMA user_version = 99");
  check_refused_and_untouched(folder, "s.db", "newer dipper");
  Database(folder.path("foreign.db"), true).execute("CREATE TABLE trials (x)");
  check_refused_and_untouched(folder, "foreign.db", "not a dipper study");
  folder.write("notes.txt", std::string(500, 'a'));
  check_refused_and_untouched(folder, "notes.txt", "not a dipper study");
}

TEST_CASE("a migration is made whole or not at all") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  const std::vector<std::string> facts = trial_facts(folder.path("s.db"));
  const Database database(folder.path("s.db"), false);
  std::vector<std::string_view> steps(format_steps().begin(), format_steps().end());
  steps.insert(steps.end(), {"ALTER TABLE runs ADD COLUMN room TEXT", "not SQL"});
  CHECK_THROWS(open_format(database, false, steps));
  CHECK(database.integer("PRAGMA user_version") == std::ssize(format_steps()));
  CHECK_THROWS(database.execute("SELECT room FROM runs"));

  steps.back() = "UPDATE runs SET room = 'B12'";
  open_format(database, false, steps);
  CHECK(database.integer("PRAGMA user_version") == std::ssize(steps));
  CHECK(sql_rows(folder.path("s.db"), "SELECT DISTINCT room FROM runs").front() == "B12");
  CHECK(trial_facts(folder.path("s.db")) == facts);
}

TEST_CASE("trials cannot be changed or deleted") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  const Database database(folder.path("s.db"), false);
  CHECK_THROWS(database.execute("DELETE FROM trial_records"));
  CHECK_THROWS(database.execute("UPDATE trial_records SET correct = 1"));
}

// tests/data holds a file of each format, with what the program that wrote it exported and
// replayed. None of them is ever written again.
TEST_CASE("a study file of format 1 opens whole") {
  const Folder folder;
  std::filesystem::copy(source_path("tests/data/format-1"), folder.path());
  dipper_output({"export", "study.db", "-o", "now.csv"}, folder);
  CHECK(folder.read("now.csv") == folder.read("trials.csv"));
  const std::string status = dipper_output({"status", "study.db"}, folder);
  CHECK(contains(status, "the door was open"));
  CHECK(contains(status, "excluded (asleep)"));
  CHECK(json_text(dipper_output({"analyze", "study.db", "--json"}, folder), "/results/0/status") ==
        "ok");
  dipper_output({"report", "study.db", "-o", "report.html"}, folder);

  dipper_output(
      {"replay", "study.db", "--subject", "007", "--session", "1", "--trial", "3", "-o", "now.npy"},
      folder);
  const std::vector<Image> then = read_npy(folder.read("trial-3.npy"), {});
  std::vector<Image> now = read_npy(folder.read("now.npy"), {});
  REQUIRE(now.size() == then.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    const Box box{0, 0, then[i].width(), then[i].height()};
    REQUIRE(now[i].pixels().size() == then[i].pixels().size());
    add(now[i], box, then[i], box, -1);
    CHECK(peak(now[i]) < 1e-5);
  }

  // The unfinished session goes on as it would have then.
  dipper_output({"simulate", "study.yaml", "--db", "study.db", "--subject", "010", "--observer",
                 "{kind: scripted, correct: [true]}"},
                folder);
  CHECK(sql_rows(folder.path("study.db"),
                 "SELECT count(DISTINCT design), count(*) FROM trials WHERE subject = '010'")
            .front() == "1|24");
}

}  // namespace dipper
