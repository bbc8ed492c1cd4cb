// What a busy monitor costs a run in a real window. Runs with and without it alternate, because a
// software display on a shared machine has some late frames of its own.
#include <fmt/core.h>

#include <optional>

#include "tests/benchmarks/bench.hpp"
#include "tests/support/monitor.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"
#include "tests/support/xvfb.hpp"

namespace dipper {
namespace {

void bench_monitored_run() {
  constexpr int rounds = 2;
  constexpr int trials = 16;
  const Xvfb screen;
  const Folder folder;
  folder.write("station.yaml", to_yaml(screen.station()));
  folder.write("quick.yaml", fmt::format(R"(dipper: 1
name: quick
background: 30 cd/m2
stimuli:
  target: {{kind: grating, frequency: 1 cpd, contrast: $level, size: 8 deg, window: hann}}
task: {{kind: forced_choice, intervals: 2, target: target, keys: [1, 2]}}
timeline:
  - {{show: $stimulus, for: 100 ms, gap: 50 ms}}
  - {{until: response}}
procedure: {{kind: constant, vary: level, levels: [1%, 2%, 4%, 8%], trials: {}}}
sessions: 500
analyses: [{{kind: psychometric, by: session}}]
)",
                                         trials));
  const Words common{"quick.yaml", "--station",  "station.yaml", "--subject",
                     "1",          "--observer", small_observer};
  const auto dipper = [&](Words words) {
    words.insert(words.begin() + 1, common.begin(), common.end());
    const Outcome outcome = run_dipper(words, folder, screen.environment());
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
  };
  constexpr int earlier = 40;  // sessions, so that the monitor always has fits to do
  dipper({"simulate", "--sessions", std::to_string(earlier)});

  long requests = 0;
  for (int i = 0; i < 2 * rounds; ++i) {
    std::optional<Monitor> monitor;
    std::optional<MonitorCrowd> crowd;
    if (i % 2 == 1) crowd.emplace(monitor.emplace(folder, Words{"quick.db"}), 1);
    dipper({"run"});
    requests += crowd ? crowd->answered() : 0;
  }
  const auto sum = [&](const char* what, int parity) {
    return std::stod(
        sql_rows(folder.path("quick.db"),
                 fmt::format("SELECT total({}) FROM trials WHERE session > {} AND session % 2 = {}",
                             what, earlier, parity))
            .at(0));
  };
  const std::string work = fmt::format(
      "{} trials in a window, beside a monitor that served {} pages", rounds * trials, requests);
  print_row({.work = work + ": trials lost",
             .ours = rounds * trials - sum("1", 0),
             .target = "none",
             .unit = "trials"});
  print_row({.work = work + ": late frames",
             .ours = sum("late_frames", 0),
             .target = fmt::format("no more than without it: {}", sum("late_frames", 1)),
             .unit = "frames"});
}

const BenchTopic monitor_topic("monitor", bench_monitored_run);

}  // namespace
}  // namespace dipper
