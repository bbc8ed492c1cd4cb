#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>

#include "tests/support/json.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

std::vector<std::string> whole_study(const std::string& path) {
  std::vector<std::string> all;
  for (const char* query :
       {"SELECT * FROM all_trials", "SELECT * FROM runs ORDER BY id",
        "SELECT * FROM events ORDER BY id", "SELECT * FROM protocols ORDER BY id",
        "SELECT * FROM protocol_files ORDER BY 1, 2", "SELECT * FROM files ORDER BY 1"}) {
    std::ranges::move(sql_rows(path, query), std::back_inserter(all));
  }
  return all;
}

}  // namespace

TEST_CASE("merging in any order, any number of times, gives the same study") {
  const Folder folder;
  // b is a copy of a from the middle of a run, which then goes on at b's station.
  VirtualVisit visit = stopping_after(12, small_visit(folder, "a.db", "1"));
  visit.on_saved = [&, stop = visit.on_saved](const TrialRecord& record, VirtualRig& rig) {
    if (record.plan.trial == 5)
      std::filesystem::copy_file(folder.path("a.db"), folder.path("early.db"));
    stop(record, rig);
  };
  visit.attend();
  std::filesystem::copy_file(folder.path("a.db"), folder.path("b.db"));
  simulate_small(folder, "b.db", "1");
  simulate_small(folder, "a.db", "2");
  dipper_output({"note", "a.db", "--subject", "1", "--session", "1", "tired"}, folder);

  Words files{"a.db", "b.db", "early.db"};
  std::vector<std::string> first;
  do {
    const std::string into = "all-" + files[0] + files[1];
    for (const std::string& file : files)
      CHECK_FALSE(contains(dipper_output({"merge", file, "--into", into}, folder), "Conflict"));
    CHECK(contains(
        dipper_output({"merge", files[0], files[1], files[2], into, "--into", into}, folder),
        "Added 0 trials"));
    if (first.empty()) first = whole_study(folder.path(into));
    CHECK(whole_study(folder.path(into)) == first);
  } while (std::ranges::next_permutation(files).found);

  simulate_small(folder, "one.db", "1");
  simulate_small(folder, "one.db", "2");
  CHECK(trial_facts(folder.path("all-a.dbb.db")) == trial_facts(folder.path("one.db")));
}

TEST_CASE("a subject who moves to a station with its own file keeps their variables and order") {
  const Folder folder;
  simulate_small(folder, "a.db", "007", {"--sessions", "1"});
  simulate_small(folder, "b.db", "007", {"--session", "2"});
  CHECK_FALSE(contains(dipper_output({"merge", "b.db", "--into", "a.db"}, folder), "Conflict"));
  simulate_small(folder, "one.db", "007");
  CHECK(trial_facts(folder.path("a.db")) == trial_facts(folder.path("one.db")));
}

TEST_CASE(
    "a session that was run twice is reported, kept, and analysed only once a side is chosen") {
  const Folder folder;
  simulate_small(folder, "a.db", "1", {"--sessions", "2"});
  simulate_small(folder, "b.db", "1", {"--sessions", "1"});
  CHECK(contains(dipper_output({"merge", "a.db", "b.db", "--into", "all.db"}, folder),
                 "Conflict: simulated session 1 of subject '1' was run twice"));
  CHECK(trial_facts(folder.path("all.db")).size() == 84);
  const auto sessions_analysed = [&] {
    return json_size(dipper_output({"analyze", "all.db", "--json"}, folder), "/results");
  };
  CHECK(sessions_analysed() == 1);
  CHECK(sql_rows(folder.path("all.db"), "SELECT DISTINCT session FROM trials WHERE NOT excluded") ==
        std::vector<std::string>{"2"});

  const Words replay{"replay", "all.db",  "--subject", "1",  "--session",
                     "1",      "--trial", "1",         "-o", "t.npy"};
  CHECK(contains(run_dipper(replay, folder).err, "--run"));
  const std::string run = sql_rows(folder.path("b.db"), "SELECT run FROM trials").front();
  dipper_output({"exclude", "all.db", "--subject", "1", "--session", "1", "--run", run, "--reason",
                 "the wrong booth"},
                folder);
  CHECK(sessions_analysed() == 2);
  CHECK(json_number(dipper_output({"analyze", "all.db", "--json"}, folder),
                    "/results/0/estimates/trials/value") == 24);
  CHECK(run_dipper(replay, folder).status == 0);
}

TEST_CASE("dropping a run drops those that resumed it, so two sittings are never spliced") {
  const Folder folder;
  stopping_after(5, small_visit(folder, "a.db", "1")).attend();
  simulate_small(folder, "a.db", "1", {"--sessions", "1"});
  stopping_after(2, small_visit(folder, "b.db", "1")).attend();
  const std::string first = sql_rows(folder.path("a.db"), "SELECT run FROM trials").front();
  CHECK(
      contains(dipper_output({"merge", "b.db", "--into", "a.db"}, folder), "it resumes " + first));
  dipper_output({"exclude", "a.db", "--subject", "1", "--session", "1", "--run", first, "--reason",
                 "a mistake"},
                folder);
  const std::string standing =
      "SELECT count(*), max(trial) FROM trials WHERE session = 1 AND NOT excluded AND role != "
      "'practice'";
  CHECK(sql_rows(folder.path("a.db"), standing).front() == "2|2");
  simulate_small(folder, "a.db", "1", {"--sessions", "1"});
  CHECK(sql_rows(folder.path("a.db"), standing).front() == "26|26");

  // Excluding and including the session leaves that choice as it was.
  dipper_output({"exclude", "a.db", "--subject", "1", "--session", "1", "--reason", "doubts"},
                folder);
  dipper_output({"include", "a.db", "--subject", "1", "--session", "1"}, folder);
  CHECK(sql_rows(folder.path("a.db"), standing).front() == "26|26");
}

TEST_CASE("a session's exclusion covers runs that a later merge brings") {
  const Folder folder;
  stopping_after(5, small_visit(folder, "a.db", "1")).attend();
  std::filesystem::copy_file(folder.path("a.db"), folder.path("b.db"));
  simulate_small(folder, "b.db", "1", {"--sessions", "1"});
  dipper_output({"exclude", "a.db", "--subject", "1", "--session", "1", "--reason", "ill"}, folder);
  dipper_output({"merge", "b.db", "--into", "a.db"}, folder);
  CHECK(sql_rows(folder.path("a.db"), "SELECT count(*), min(excluded) FROM trials").front() ==
        "28|1");
}

TEST_CASE(
    "seeds and positions that do not agree are reported, and a new subject takes a free position") {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  const Words balanced{"--set", "variables.tilt={kind: counterbalanced, values: [0 deg, 90 deg]}",
                       "--sessions", "1"};
  const auto simulate = [&](const char* db, const char* subject, Words more) {
    more.insert(more.end(), balanced.begin(), balanced.end());
    return simulate_small(folder, db, subject, more);
  };
  simulate("a.db", "x", {"--position", "2"});
  simulate("a.db", "y", {});
  CHECK(sql_rows(folder.path("a.db"), "SELECT position FROM runs WHERE subject = 'y'").front() ==
        "1");
  simulate("b.db", "z", {});
  CHECK(contains(simulate("b.db", "x", {"--session", "2"}).err, "--position"));
  simulate("b.db", "x", {"--session", "2", "--position", "2", "--seed", "9"});
  const std::string said = dipper_output({"merge", "b.db", "--into", "a.db"}, folder);
  CHECK(contains(said, "subjects 'y' and 'z' both have position 1"));
  CHECK(contains(said, "session 2 of subject 'x' has seed 9"));
}

TEST_CASE("different protocols under one name are reported, and kept apart") {
  const Folder folder;
  simulate_small(folder, "a.db", "1");
  simulate_small(folder, "b.db", "2", {"--set", "stimuli.mask.rms=5%"});
  const std::string said = dipper_output({"merge", "b.db", "--into", "a.db"}, folder);
  CHECK(contains(said, "Conflict"));
  CHECK(contains(said, "stimuli.mask.rms: 10% -> 5%"));
  const std::string json = dipper_output({"analyze", "a.db", "--json", "--by", "none"}, folder);
  REQUIRE(json_size(json, "/results") == 2);
  CHECK(json_text(json, "/results/0/design") != json_text(json, "/results/1/design"));
}

TEST_CASE("a merge with another study, or with a file that is none, changes nothing") {
  const Folder folder;
  simulate_small(folder, "a.db", "1");
  simulate_small(folder, "b.db", "2");
  simulate_small(folder, "other.db", "1", {"--set", "name=other"});
  const std::string before = folder.read("a.db");
  for (const char* bad : {"other.db", "small.yaml", "absent.db"}) {
    CHECK(run_dipper({"merge", "b.db", bad, "--into", "a.db"}, folder).status == 2);
    CHECK(run_dipper({"merge", "b.db", bad, "--into", "new.db"}, folder).status == 2);
  }
  CHECK(folder.read("a.db") == before);
  CHECK_FALSE(folder.has("new.db"));
}

TEST_CASE("a subject's position matters though neighbours share a counterbalanced value") {
  const Folder folder;
  const Outcome moved = simulate_small(
      folder, "s.db", "1",
      {"--set", "variables.tilt={kind: counterbalanced, values: [0 deg, 90 deg], every: 2}",
       "--session", "2"});
  CHECK(moved.status == 2);
  CHECK(contains(moved.err, "--position"));
}

}  // namespace dipper
