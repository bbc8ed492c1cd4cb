#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <filesystem>

#include "tests/support/json.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

/// Attends once for each of `frames`, pressing Escape after that many, and then to the end.
std::vector<std::string> facts_after_interruptions(const std::string& protocol,
                                                   const std::string& observer,
                                                   const std::vector<int>& frames) {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  folder.write("study.yaml", protocol);
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.given["PROTOCOL"] = {folder.path("study.yaml")};
  visit.observer = observer;
  for (const int count : frames) {
    VirtualVisit stopped = visit;
    stopped.prepare = [&](VirtualRig& rig) {
      rig.events.push_back({.kind = Event::Kind::stop, .time = {count / 60.0}});
    };
    stopped.attend();
  }
  dipper_output(
      {"simulate", "study.yaml", "--db", "s.db", "--subject", "1", "--observer", observer}, folder);
  return trial_facts(folder.path("s.db"));
}

void check_interruptions_change_nothing(const std::string& protocol, const std::string& observer) {
  const std::vector<std::string> unbroken = facts_after_interruptions(protocol, observer, {});
  REQUIRE(unbroken.size() > 20);
  for (int size = 0; size < 4; ++size) {
    const auto frames =
        rc::gen::container<std::vector<int>>(2 + 2 * size, rc::gen::inRange(0, 600))(
            rc::Random(size), rc::kNominalSize)
            .value();
    CAPTURE(rc::toString(frames));
    CHECK(facts_after_interruptions(protocol, observer, frames) == unbroken);
  }
}

}  // namespace

TEST_CASE("any sequence of interruptions gives the same trials as none") {
  const std::string base = "extends: small.yaml\n";
  SUBCASE("constant stimuli") {
    check_interruptions_change_nothing(base, small_observer);
  }
  SUBCASE("a double pass") {
    check_interruptions_change_nothing(base + "procedure: {double_pass: true}\nsessions: 1",
                                       small_observer);
  }
  SUBCASE("a split pass") {
    check_interruptions_change_nothing(base + "sessions: {split: 3}", small_observer);
  }
  SUBCASE("interleaved staircases") {
    check_interruptions_change_nothing(base +
                                           "procedure: {kind: staircase, vary: level, start: 8%, "
                                           "steps: [4 dB, 2 dB], limits: [0.1%, 30%], trials: 15}",
                                       small_observer);
  }
  SUBCASE("an observer that learns") {
    check_interruptions_change_nothing(
        "extends: feature-learning\nprocedure: {trials: 20}\nsessions: 2", "learner");
  }
}

TEST_CASE("Escape after trial 137 leaves 137 rows, and the trial that it cut short is marked") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.given["--set"] = {"procedure.repeats=30", "practice.trials=0"};
  stopping_after(137, visit).attend();
  CHECK(sql_rows(folder.path("s.db"), "SELECT count(*), max(trial) FROM trials").front() ==
        "137|137");
  CHECK(contains(dipper_output({"status", "s.db"}, folder), "1, from trial 138"));
  visit.attend();
  CHECK(sql_rows(folder.path("s.db"), "SELECT trial, showing FROM trials WHERE showing > 1") ==
        std::vector<std::string>{"138|2"});
  CHECK(
      sql_rows(folder.path("s.db"), "SELECT count(*), count(DISTINCT trial) FROM trials").front() ==
      "182|182");
}

TEST_CASE("a restarted block is done again in full, and its first try is kept") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.given["--set"] = {"catch.trials=0"};
  stopping_after(10, visit).attend();
  stopping_after(11, visit).attend();
  visit.given["--restart-block"] = {"true"};
  visit.attend();
  const std::string db = folder.path("s.db");
  CHECK(sql_rows(db, "SELECT trial FROM trials WHERE fate = 'redone'") ==
        std::vector<std::string>{"9", "10", "11"});
  CHECK(
      sql_rows(
          db, "SELECT count(*) FROM trials WHERE fate = 'kept' AND role = 'main' GROUP BY block") ==
      std::vector<std::string>(3, "8"));
  CHECK(sql_rows(db,
                 "SELECT count(*) FROM trials WHERE fate = 'kept' AND role = 'main' GROUP BY "
                 "condition, variables ->> 'level'") == std::vector<std::string>(6, "4"));
  CHECK(json_number(dipper_output({"analyze", "s.db", "--json"}, folder),
                    "/results/0/estimates/trials/value") == 24);
  CHECK(json_number(dipper_output({"status", "s.db", "--json"}, folder), "/subjects/0/trials") ==
        24);
  CHECK(contains(complaint_of([&] { visit.attend(); }), "has no unfinished session"));
}

TEST_CASE("an abandoned session keeps its trials, and the next one begins") {
  const Folder folder;
  stopping_after(5, small_visit(folder, "s.db", "1")).attend();
  dipper_output({"abandon", "s.db", "--subject", "1", "--session", "1"}, folder);
  CHECK(simulate_small(folder, "s.db", "1").status == 0);
  CHECK(sql_rows(folder.path("s.db"), "SELECT count(*) FROM trials GROUP BY session") ==
        std::vector<std::string>{"7", "28", "28"});
  CHECK(json_text(dipper_output({"status", "s.db", "--json"}, folder),
                  "/subjects/0/sessions/0/state") == "abandoned");
}

TEST_CASE("a crash just after a session's last trial costs nothing") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.on_saved = [](const TrialRecord& record, VirtualRig& /*rig*/) {
    if (record.plan.trial == 26) throw std::runtime_error("a power cut");
  };
  CHECK_THROWS(visit.attend());
  simulate_small(folder, "s.db", "1");
  CHECK(json_number(dipper_output({"status", "s.db", "--json"}, folder),
                    "/subjects/0/sessions_finished") == 3);
  CHECK(trial_facts(folder.path("s.db")).size() == 84);
}

TEST_CASE("an excluded session does not set where the next staircase starts") {
  const Folder folder;
  const Words carry{"--set",
                    "procedure={kind: staircase, start: 8%, steps: 4 dB, limits: [0.1%, 30%], "
                    "trials: 10, carry_over: true}",
                    "--sessions", "1"};
  const auto second_start = [&](const std::string& db, bool exclude) {
    simulate_small(folder, db, "1", carry);
    if (exclude)
      dipper_output({"exclude", db, "--subject", "1", "--session", "1", "--reason", "keys swapped"},
                    folder);
    simulate_small(folder, db, "1", carry);
    return std::stod(
        sql_rows(folder.path(db),
                 "SELECT variables ->> 'level' FROM trials WHERE session = 2 AND role = 'main'")
            .at(0));
  };
  CHECK(second_start("a.db", true) == doctest::Approx(0.08));
  CHECK(second_start("b.db", false) != doctest::Approx(0.08));

  // A session that is done again from its start begins after the exclusion too.
  const std::string run = sql_rows(folder.path("b.db"), "SELECT run FROM trials").back();
  dipper_output({"exclude", "b.db", "--subject", "1", "--session", "1", "--reason", "keys swapped"},
                folder);
  dipper_output({"exclude", "b.db", "--subject", "1", "--session", "2", "--run", run, "--reason",
                 "a bad start"},
                folder);
  simulate_small(folder, "b.db", "1", carry);
  CHECK(
      std::stod(
          sql_rows(folder.path("b.db"),
                   "SELECT variables ->> 'level' FROM trials WHERE role = 'main' AND NOT excluded")
              .at(0)) == doctest::Approx(0.08));
}

TEST_CASE("a slow disk delays no frame") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.on_saved = [](const TrialRecord& /*record*/, VirtualRig& rig) { rig.wait(30); };
  visit.attend();
  CHECK(sql_rows(folder.path("s.db"), "SELECT count(*), sum(late_frames) FROM trials").front() ==
        "28|0");
  CHECK(sql_rows(folder.path("s.db"), "SELECT DISTINCT duration FROM steps WHERE frames > 0") ==
        std::vector<std::string>{"0.05"});
}

}  // namespace dipper
