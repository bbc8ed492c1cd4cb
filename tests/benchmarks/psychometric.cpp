#include <fmt/core.h>

#include <numeric>

#include "tests/analysis/psychometric/simulated_counts.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/protocols/small_study.hpp"

namespace dipper {
namespace {

std::string counts_csv(const std::vector<Count>& counts, const std::string& suffix = "") {
  std::string csv;
  for (const auto& [level, successes, trials] : counts)
    csv += fmt::format("{},{},{}{}\n", level, successes, trials, suffix);
  return csv;
}

void bench_one_psychometric_fit(bool yes_no) {
  const PsychometricModel model{.guess = yes_no ? std::nullopt : std::optional(0.5)};
  const auto counts = simulated_counts(model, {4.6, 4.6, 0.01, yes_no ? 0.05 : 0.5},
                                       even_levels(1, 10, 13), 90, Key(1));
  const Folder folder;
  folder.write("counts.csv", "level,correct,total\n" + counts_csv(counts));
  const std::string task = yes_no ? "yes/no" : "2AFC";
  const Words command{"fit", "psychometric", "counts.csv", "--task", yes_no ? "yes-no" : "2afc"};
  const auto peer =
      python_peer("psignifit_fit.py", {"counts.csv", task, yes_no ? "1" : "5"}, folder);
  print_row({fmt::format("Psychometric fit, {}, 13 levels", task),
             median_seconds([&] { fit_psychometric(counts, model); }, 21),
             yes_no ? "100 times" : "40 times", "psignifit", peer});
  print_row(
      {"The same, as a whole command", command_seconds(command, folder), "", "psignifit", peer});
  if (!yes_no) return;
  print_row({"Its memory", measured_command(command, folder).megabytes, "under 50 MB", "psignifit",
             python_peer("psignifit_fit.py", {"counts.csv", task, "0"}, folder), "MB"});
}

void bench_psychometric_files() {
  const PsychometricModel model{.guess = 0.5};
  const Folder folder;
  std::string groups = "level,correct,total,group\n";
  for (int group = 0; group < 126; ++group)
    groups +=
        counts_csv(simulated_counts(model, {3, 3, 0.02, 0.5}, even_levels(1, 5, 5), 40, Key(group)),
                   fmt::format(",{}", group));
  folder.write("groups.csv", groups);
  print_row({"126 psychometric functions of 5 levels, whole command",
             command_seconds(
                 {"fit", "psychometric", "groups.csv", "--task", "2afc", "--by", "group"}, folder),
             "under 2 s"});
  folder.write("trials.csv", "level,correct,total\n" + counts_csv(simulated_counts(
                                                           model, {3, 3, 0.02, 0.5},
                                                           even_levels(0, 6, 100'000), 1, Key(1))));
  print_row({"Psychometric fit of 100,000 trials, each at its own level, whole command",
             command_seconds({"fit", "psychometric", "trials.csv", "--task", "2afc"}, folder, 3)});
}

/// The sizes are those that peers/questplus_step.py takes.
void bench_quest_step(int contrasts, int frequencies, int floors, int rises,
                      const std::string& target) {
  const std::string levels =
      fmt::format("levels: {{from: -50 dB, to: 0 dB, count: {}}}, trials: 99", contrasts);
  const CheckedProtocol checked = small_study(
      frequencies == 1
          ? fmt::format("procedure: {{kind: quest_plus, {}, slope: [2, 3, 4, 5], lapse: {{from: 0, "
                        "to: 4%, count: 5}}}}",
                        levels)
          : fmt::format(
                "conditions: {{cross: {{f: {{from: 0, to: 40 cpd, count: {1}}}, w: {{from: 0, to: "
                "40 Hz, count: {1}}}}}}}\n"
                "procedure: {{kind: quest_linear_csf, {0}, frequency: $f, temporal_frequency: $w, "
                "floor: {{from: -50 dB, to: -30 dB, count: {2}}}, intercept: {{from: -60 dB, to: "
                "-40 dB, count: {2}}}, "
                "per_cpd: {{from: 0.8 dB, to: 1.6 dB, count: {3}}}, per_hz: {{from: 0.8 dB, to: "
                "1.6 dB, count: {3}}}}}",
                levels, frequencies, floors, rises));
  const Protocol& protocol = *checked.protocol;
  const auto chooser = protocol.procedures.front()->start_chooser({protocol});
  std::vector<int> all(protocol.conditions.size());
  std::iota(all.begin(), all.end(), 0);
  int trial = 0;
  const double seconds = median_seconds(
      [&] {
        const Chooser::Choice choice = chooser->choose(all);
        chooser->tell({1, choice.condition, choice.level.value, trial++ % 5 != 4});
      },
      15);
  print_row(
      {fmt::format("QUEST+ step, {} stimuli x {} cells", contrasts * frequencies * frequencies,
                   frequencies == 1 ? contrasts * 20 : floors * floors * rises * rises),
       seconds, target, "questplus",
       python_peer("questplus_step.py",
                   {std::to_string(contrasts), std::to_string(frequencies), std::to_string(floors),
                    std::to_string(rises)},
                   Folder())});
}

void bench_psychometric() {
  bench_one_psychometric_fit(false);
  bench_one_psychometric_fit(true);
  bench_psychometric_files();
  bench_quest_step(41, 1, 0, 0, "10 times");
  bench_quest_step(11, 9, 5, 5, "10 times");
  bench_quest_step(26, 9, 11, 5, "25 times");
}

const BenchTopic psychometric_topic("psychometric", bench_psychometric);

}  // namespace
}  // namespace dipper
