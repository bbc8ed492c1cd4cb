#include <doctest/doctest.h>

#include "tests/support/json.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

void edit_small(const Folder& folder, const std::string& from, const std::string& to) {
  std::string text = folder.read("small.yaml");
  folder.write("small.yaml", text.replace(text.find(from), from.size(), to));
}

}  // namespace

TEST_CASE("new wording is accepted, and a new design needs a flag and is kept apart") {
  const Folder folder;
  simulate_small(folder, "s.db", "1", {"--sessions", "1"});
  edit_small(folder, "Which interval", "# a comment\n  Say which interval");
  const Outcome reworded = simulate_small(folder, "s.db", "1", {"--sessions", "1"});
  CHECK(reworded.status == 0);
  CHECK(contains(reworded.err, "instructions"));

  edit_small(folder, "rms: 10%", "rms: 12%");
  const std::string before = folder.read("s.db");
  for (const char* subject : {"1", "2"}) {
    const Outcome refused = simulate_small(folder, "s.db", subject);
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, "stimuli.mask.rms: 10% -> 12%"));
  }
  CHECK(folder.read("s.db") == before);

  CHECK(simulate_small(folder, "s.db", "1", {"--accept-change"}).status == 0);
  CHECK(contains(
      sql_rows(folder.path("s.db"), "SELECT text FROM events WHERE kind = 'design changed'").at(0),
      "10% -> 12%"));
  const std::string apart = dipper_output({"analyze", "s.db", "--json", "--by", "none"}, folder);
  CHECK(json_number(apart, "/results/0/estimates/trials/value") == 48);
  CHECK(json_number(apart, "/results/1/estimates/trials/value") == 24);
  CHECK(json_number(
            dipper_output({"analyze", "s.db", "--json", "--by", "none", "--pool-designs"}, folder),
            "/results/0/estimates/trials/value") == 72);
  CHECK(simulate_small(folder, "s.db", "2").status == 0);
}

TEST_CASE("once a change is accepted, a stale copy of the protocol cannot undo it") {
  const Folder folder;
  for (const char* subject : {"a", "b"})
    simulate_small(folder, "s.db", subject, {"--sessions", "1"});
  simulate_small(folder, "s.db", "a",
                 {"--sessions", "1", "--set", "procedure.repeats=3", "--accept-change"});
  for (const char* subject : {"a", "b", "c"})
    CHECK(simulate_small(folder, "s.db", subject).status == 2);
  const Outcome follows = simulate_small(folder, "s.db", "b", {"--set", "procedure.repeats=3"});
  CHECK(follows.status == 0);
  CHECK(contains(follows.err, "procedure.repeats: 4 -> 3"));
}

TEST_CASE("a changed station and a session that was passed over are pointed out") {
  const Folder folder;
  Station station = assumed_station();
  station.distance = {57};
  folder.write("near.yaml", to_yaml(station));
  simulate_small(folder, "s.db", "1", {"--sessions", "1"});
  const Outcome outcome =
      simulate_small(folder, "s.db", "1", {"--station", "near.yaml", "--session", "3"});
  CHECK(contains(outcome.err, "screen.distance: 100 cm -> 57 cm"));
  CHECK(contains(outcome.err, "does not have session 2"));
  CHECK(contains(dipper_output({"status", "s.db"}, folder),
                 "passed over these sessions in this file: 2"));
}

TEST_CASE("a change of design never splices a session") {
  const Folder folder;
  stopping_after(5, small_visit(folder, "s.db", "1")).attend();
  edit_small(folder, "[2 cpd, 4 cpd]", "[3 cpd]");
  CHECK(contains(simulate_small(folder, "s.db", "1").err,
                 "the unfinished session would be abandoned"));
  CHECK(simulate_small(folder, "s.db", "1", {"--accept-change"}).status == 0);
  CHECK(
      sql_rows(folder.path("s.db"), "SELECT count(DISTINCT design) FROM trials GROUP BY session") ==
      std::vector<std::string>(3, "1"));
}

TEST_CASE("a session can carry a note, and be excluded and included again") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  dipper_output(
      {"note", "s.db", "--subject", "1", "--session", "2", "it's \"noisy\"; DROP TABLE runs"},
      folder);
  dipper_output({"exclude", "s.db", "--subject", "1", "--session", "2", "--reason", "a fire drill"},
                folder);
  const std::string status = dipper_output({"status", "s.db", "--json"}, folder);
  CHECK(json_text(status, "/subjects/0/sessions/1/notes/0") == "it's \"noisy\"; DROP TABLE runs");
  CHECK(json_text(status, "/subjects/0/sessions/1/state") == "excluded");
  CHECK(json_number(status, "/subjects/0/trials") == 52);
  const Outcome analysed = run_dipper({"analyze", "s.db", "--json"}, folder);
  CHECK(json_size(analysed.out, "/results") == 2);
  CHECK(contains(analysed.err, "a fire drill"));
  CHECK(trial_facts(folder.path("s.db")).size() == 84);
  dipper_output({"include", "s.db", "--subject", "1", "--session", "2"}, folder);
  CHECK(json_size(dipper_output({"analyze", "s.db", "--json"}, folder), "/results") == 3);
}

TEST_CASE("status agrees with the trials") {
  const Folder folder;
  simulate_small(folder, "s.db", "1", {"--sessions", "2"});
  const std::string status = dipper_output({"status", "s.db", "--json"}, folder);
  const std::string mean =
      sql_rows(folder.path("s.db"), "SELECT avg(correct) FROM trials WHERE role != 'practice'")
          .front();
  CHECK(json_number(status, "/subjects/0/proportion_correct") == doctest::Approx(std::stod(mean)));
  CHECK(json_number(status, "/subjects/0/next_session") == 3);
  CHECK(contains(dipper_output({"status", "s.db"}, folder), "2 of 3"));
}

TEST_CASE("007, 010 and 7 are three subjects, and 7 gets a warning") {
  const Folder folder;
  CHECK(simulate_small(folder, "s.db", "007").err.empty());
  CHECK(simulate_small(folder, "s.db", "010").err.empty());
  CHECK(contains(simulate_small(folder, "s.db", "7").err, "'7' resembles '007'"));
  CHECK(sql_rows(folder.path("s.db"), "SELECT DISTINCT subject FROM trials") ==
        std::vector<std::string>{"007", "010", "7"});
}

TEST_CASE("a subject's seed is fixed by their first session") {
  const Folder folder;
  simulate_small(folder, "a.db", "1", {"--seed", "010", "--sessions", "1"});
  CHECK(contains(simulate_small(folder, "a.db", "1", {"--seed", "8"}).err, "began with 10"));
  simulate_small(folder, "a.db", "1");
  simulate_small(folder, "b.db", "1", {"--seed", "10"});
  simulate_small(folder, "c.db", "1", {"--seed", "11"});
  CHECK(trial_facts(folder.path("a.db")) == trial_facts(folder.path("b.db")));
  CHECK(trial_facts(folder.path("a.db")) != trial_facts(folder.path("c.db")));
}

TEST_CASE("the report gives a session's notes, though it or the run that took them is left out") {
  const Folder folder;
  stopping_after(5, small_visit(folder, "s.db", "1")).attend();
  simulate_small(folder, "s.db", "1", {"--sessions", "2"});
  const std::string resumed =
      sql_rows(folder.path("s.db"), "SELECT run FROM trials WHERE session = 1").back();
  dipper_output({"note", "s.db", "--subject", "1", "--session", "1", "a hum"}, folder);
  dipper_output({"note", "s.db", "--subject", "1", "--session", "2", "a cough"}, folder);
  dipper_output(
      {"exclude", "s.db", "--subject", "1", "--session", "1", "--run", resumed, "--reason", "late"},
      folder);
  dipper_output({"exclude", "s.db", "--subject", "1", "--session", "2", "--reason", "ill"}, folder);
  dipper_output({"report", "s.db"}, folder);
  CHECK(contains(folder.read("s.html"), "a hum"));
  CHECK(contains(folder.read("s.html"), "a cough"));
}

TEST_CASE("one subject's status counts the sessions that the study now has") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  simulate_small(folder, "s.db", "2", {"--set", "sessions=5"});
  CHECK(contains(dipper_output({"status", "s.db", "--subject", "1"}, folder), "3 of 5"));
}

TEST_CASE("designs whose levels differ in unit are not pooled") {
  const Folder folder;
  simulate_small(folder, "s.db", "1", {"--sessions", "1"});
  REQUIRE(simulate_small(folder, "s.db", "1",
                         {"--set", "procedure.levels=[-34 dB, -28 dB]", "--accept-change"})
              .status == 0);
  const Outcome pooled = run_dipper({"analyze", "s.db", "--pool-designs"}, folder);
  CHECK(pooled.status == 2);
  CHECK(contains(pooled.err, "differ in name or in unit"));
}

TEST_CASE("a staircase carries over a change of design that leaves its levels as they were") {
  const Folder folder;
  const auto session = [&](const std::string& db, const std::string& fields) {
    const Outcome outcome = simulate_small(
        folder, db, "1",
        {"--set", "procedure={kind: staircase, steps: 4 dB, carry_over: true, " + fields + "}",
         "--sessions", "1", "--accept-change"});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.err;
  };
  const auto second_start = [&](const std::string& db) {
    return sql_rows(folder.path(db),
                    "SELECT variables ->> 'level' FROM trials WHERE session = 2 AND role = 'main' "
                    "AND condition = 1")
        .at(0);
  };
  const std::string percent = "start: 30%, limits: [0.1%, 30%], trials: ";
  for (const char* db : {"same.db", "longer.db", "decibels.db"}) session(db, percent + "30");
  session("same.db", percent + "30");
  session("longer.db", percent + "31");
  CHECK(std::stod(second_start("same.db")) < 0.25);
  CHECK(second_start("longer.db") == second_start("same.db"));
  CHECK(contains(session("decibels.db", "start: -12 dB, limits: [-60 dB, -10 dB], trials: 30"),
                 "starts afresh"));
  CHECK(second_start("decibels.db") == "-12 dB");
}

}  // namespace dipper
