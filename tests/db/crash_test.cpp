#include <doctest/doctest.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "core/random.hpp"
#include "core/text.hpp"
#include "db/sqlite.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

Words virtual_run(const std::string& db) {
  const std::string program =
      std::filesystem::path(dipper_with({}).front()).replace_filename("virtual_run");
  return {program, "long.yaml", db, small_observer};
}

void write_long_protocol(const Folder& folder, int sessions) {
  folder.write("small.yaml", small_protocol());
  folder.write("long.yaml", "extends: small.yaml\nsessions: " + std::to_string(sessions) + "\n");
}

long lines_in(const std::string& text) {
  return std::ranges::count(text, '\n');
}

std::vector<std::string> unbroken_facts(const Folder& folder, long sessions) {
  dipper_output({"simulate", "long.yaml", "--db", "unbroken.db", "--subject", "1", "--observer",
                 small_observer, "--sessions", std::to_string(sessions)},
                folder);
  return trial_facts(folder.path("unbroken.db"));
}

}  // namespace

// DIPPER_KILLS=1000 gives the long form.
TEST_CASE("kills at random moments lose no saved trial, duplicate none and corrupt nothing") {
  const char* asked = std::getenv("DIPPER_KILLS");
  const int kills = static_cast<int>(parse_number(asked != nullptr ? asked : "").value_or(100));
  const Folder folder;
  write_long_protocol(folder, 10'000);
  const std::string db = folder.path("killed.db");
  long stored = 0;
  for (int kill = 0; kill < kills; ++kill) {
    Process run(virtual_run("killed.db"), folder);
    // One kill in five comes during start-up, and the rest among the trials.
    if (kill % 5 != 0) REQUIRE(eventually([&] { return !run.out().empty() || !run.running(); }));
    std::this_thread::sleep_for(std::chrono::microseconds(Key(5).below(20'000, kill)));
    run.signal(SIGKILL);
    const Outcome outcome = run.wait();
    REQUIRE_MESSAGE(outcome.status == 128 + SIGKILL, outcome.err);
    if (stored + lines_in(outcome.out) == 0) continue;
    const long now = std::stol(sql_rows(db, "SELECT count(*) FROM all_trials").front());
    // One trial may have been saved just before it could be announced.
    REQUIRE(now >= stored + lines_in(outcome.out));
    REQUIRE(now <= stored + lines_in(outcome.out) + 1 + (stored == 0 ? kill : 0));
    stored = now;
  }
  CHECK(sql_rows(db, "PRAGMA integrity_check") == std::vector<std::string>{"ok"});
  CHECK(sql_rows(db, "SELECT sum(records) FROM runs").front() == std::to_string(stored));
  CHECK(sql_rows(db, "SELECT max(showing) > 1 FROM trials").front() == "1");
  std::vector<std::string> unbroken = unbroken_facts(folder, stored / 28 + 1);
  unbroken.resize(stored);
  CHECK(trial_facts(db) == unbroken);
}

TEST_CASE(
    "a full disk pauses the run between trials, says why, and the run goes on when there is room") {
  const Folder folder;
  write_long_protocol(folder, 12);
  Words words = virtual_run("full.db");
  words.insert(words.begin(), {"/usr/bin/prlimit", "--fsize=120000:unlimited"});
  Process run(words, folder);
  REQUIRE(eventually([&] {
    return contains(run.err(), "Paused: full.db cannot be written") ||
           contains(run.err(), "is full");
  }));
  CHECK(run.running());
  CHECK(lines_in(run.out()) < 12 * 28);
  const rlimit room{RLIM_INFINITY, RLIM_INFINITY};
  REQUIRE(prlimit(run.id(), RLIMIT_FSIZE, &room, nullptr) == 0);
  const Outcome outcome = run.wait();
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "Saving works again"));
  CHECK(trial_facts(folder.path("full.db")) == unbroken_facts(folder, 12));
}

TEST_CASE("a reader that keeps its lock pauses the run and costs no trial") {
  const Folder folder;
  write_long_protocol(folder, 2);
  dipper_output({"simulate", "long.yaml", "--db", "locked.db", "--subject", "1", "--observer",
                 small_observer, "--sessions", "1"},
                folder);
  std::optional<Process> run;
  {
    const Database reader(folder.path("locked.db"), false);
    reader.wait_for_locks(30'000);
    Statement rows = reader.prepare("SELECT * FROM trial_records");
    REQUIRE(rows.next());
    run.emplace(virtual_run("locked.db"), folder);
    REQUIRE(eventually([&] { return contains(run->err(), "locked by another program"); }));
  }
  const Outcome outcome = run->wait();
  CHECK(outcome.status == 0);
  CHECK(trial_facts(folder.path("locked.db")) == unbroken_facts(folder, 2));
}

TEST_CASE(
    "two programs cannot run one subject, but can run two, and a backup can be made meanwhile") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.on_saved = [&](const TrialRecord& record, VirtualRig& /*rig*/) {
    if (record.plan.trial != 10) return;
    const Outcome same = simulate_small(folder, "s.db", "1");
    CHECK(same.status == 2);
    CHECK(contains(same.err, "another dipper is running subject '1'"));
    CHECK(simulate_small(folder, "s.db", "2", {"--sessions", "1"}).status == 0);
    dipper_output({"backup", "s.db", "-o", "copy.db"}, folder);
  };
  visit.attend();
  const std::string counts = "SELECT subject, count(*) FROM trials GROUP BY subject";
  CHECK(sql_rows(folder.path("s.db"), counts) == std::vector<std::string>{"1|28", "2|28"});
  CHECK(sql_rows(folder.path("copy.db"), counts) == std::vector<std::string>{"1|12", "2|28"});
  CHECK(run_dipper({"backup", "s.db", "-o", "copy.db"}, folder).status == 2);
  dipper_output({"merge", "s.db", "--into", "copy.db"}, folder);
  CHECK(trial_facts(folder.path("copy.db")) == trial_facts(folder.path("s.db")));
}

}  // namespace dipper
