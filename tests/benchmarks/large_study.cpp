#include <fmt/core.h>

#include <filesystem>

#include "app/enrolment.hpp"
#include "app/simulation.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

/// Each subject does 12,500 trials of feature-learning, in 25 sessions of the 30.
Words large_study_simulation(const std::string& db, int subject, int sessions) {
  return {"simulate",   "feature-learning",          "--db",       db,
          "--subject",  fmt::format("s{}", subject), "--observer", "ideal",
          "--set",      "procedure.trials=500",      "--set",      "sessions=30",
          "--sessions", std::to_string(sessions)};
}

double merge_seconds(const Folder& folder) {
  std::filesystem::remove(folder.path("merged.db"));
  return measured_command({"merge", "large.db", "--into", "merged.db"}, folder).seconds;
}

void bench_million_trials() {
  const Folder folder;
  double tenth = 0;
  for (int subject = 1; subject <= 80; ++subject) {
    dipper_output(large_study_simulation("large.db", subject, 25), folder);
    if (subject == 8) tenth = merge_seconds(folder);
  }
  print_row({"Open a study of a million trials, and simulate a subject's next session",
             command_seconds(large_study_simulation("large.db", 1, 1), folder, 3), "under 0.5 s"});
  print_row({"`status` on a million trials", command_seconds({"status", "large.db"}, folder),
             "under 0.5 s"});
  const Outcome exported = measured_command({"export", "large.db", "-o", "large.csv"}, folder);
  print_row(
      {"Export a million trials, each with 20 coefficients", exported.seconds, "under 3.3 s"});
  print_figure("The same, memory", exported.megabytes, "under 200 MB", "MB");
  std::filesystem::remove(folder.path("large.csv"));
  print_row({"Merge 100,000 trials", tenth});
  print_row({"Merge a million trials", merge_seconds(folder), "10 times that"});
}

void bench_saving() {
  const Folder folder;
  const Database bare(folder.path("bare.db"), true);
  bare.execute("CREATE TABLE t (x)");
  const double commit =
      median_seconds([&] { bare.execute("INSERT INTO t VALUES (randomblob(400))"); }, 301);

  const Arguments arguments(
      {{"PROTOCOL", {"feature-learning"}}, {"--db", {folder.path("s.db")}}, {"--subject", {"1"}}});
  Enrolment enrolment(arguments, assumed_station(), DataSource::simulated);
  enrolment.open();
  const TrialRecord record =
      simulate_subject(enrolment.checked().protocol, read_observer_spec("ideal"), enrolment.id(), 1)
          .trials.front()
          .record;
  StudyRecorder recorder = enrolment.recorder("ideal", "virtual", Saving::each_trial);
  const double trial = median_seconds(
      [&] {
        recorder.begin(record.plan);
        recorder.commit(record);
      },
      301);
  print_row({"Save one trial: its start and its result", trial, "no slower",
             "three bare SQLite commits", 3 * commit});
}

const BenchTopic large_study_topic("large_study", [] {
  bench_saving();
  bench_million_trials();
});

}  // namespace
}  // namespace dipper
