#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/report_cache.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/support/monitor.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

/// The longest wait, over a session, from a trial's commit to the monitor serving it.
void bench_monitor_delay(const Folder& folder, const std::string& db) {
  VirtualVisit visit{
      {{"PROTOCOL", {"feature-reliability"}}, {"--db", {folder.path(db)}}, {"--subject", {"live"}}},
      "learner"};
  const Monitor monitor(folder, {db});
  double longest = 0;
  visit.on_saved = [&](const TrialRecord& record, VirtualRig& /*rig*/) {
    if (record.plan.trial % 10 != 0) return;
    const double start = steady_seconds();
    if (!monitor.comes_to_show("/progress", fmt::format(R"(value="{}")", record.plan.trial)))
      throw std::runtime_error("the monitor never showed a trial");
    longest = std::max(longest, steady_seconds() - start);
  };
  visit.attend();
  print_row({"Monitor of that study: longest delay in serving a trial (the page asks every 0.2 s)",
             longest, "under 0.8 s"});
}

void bench_large_report() {
  const Folder folder;
  for (int subject = 1; subject <= 20; ++subject) {
    dipper_output({"simulate", "feature-reliability", "--subject", std::to_string(subject),
                   "--observer", "learner", "--db", "s.db"},
                  folder);
  }
  std::vector<Outcome> cold;
  for (int i = 0; i < 3; ++i) {
    std::filesystem::remove(report_cache_path(folder.path("s.db")));
    cold.push_back(measured_command({"report", "s.db"}, folder));
  }
  std::ranges::sort(cold, {}, &Outcome::seconds);
  const std::string work = "Report on 20 subjects x 7,200 trials";
  print_row({work + ", from cold", cold[1].seconds, "under 10 s"});
  print_row({work + ", cached", command_seconds({"report", "s.db"}, folder), "under 1 s"});
  print_figure(work + ", its size", static_cast<double>(folder.read("s.html").size()) / 1e6,
               "under 10 MB", "MB");
  print_figure(work + ", peak memory", cold[1].megabytes, "", "MB");
  bench_monitor_delay(folder, "s.db");
}

void bench_plans() {
  const Folder folder;
  const auto bench = [&](const std::string& fit, Words words) {
    words.insert(words.end(), {"--runs", "1000", "--lengths", "300", "--setting",
                               "procedure.trials", "--set", "sessions=1"});
    const Outcome outcome = measured_command(words, folder);
    print_row({"Plan: 1,000 sessions of 300 trials, each with its " + fit, outcome.seconds,
               "under 10 s"});
  };
  folder.write("small.yaml", small_protocol());
  bench("psychometric fit, and a random phase on every trial",
        {"plan", "small.yaml", "--observer", small_observer, "--set", "analyses=[psychometric]",
         "--set", "conditions.cross.frequency=[2 cpd]", "--set",
         "procedure={kind: constant, vary: level, levels: [1%, 2%, 3%, 4%, 6%, 9%], trials: 6}"});
  bench("classification image", {"plan", "feature-learning", "--observer",
                                 "{kind: template, efficiency: 0.25, internal_noise: 1}"});
}

const BenchTopic report_topic("report", bench_large_report);
const BenchTopic plan_topic("plan", bench_plans);

}  // namespace
}  // namespace dipper
