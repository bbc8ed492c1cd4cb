// `virtual_run PROTOCOL DB OBSERVER` does subject 1's sessions as `dipper run` would, but on the
// virtual rig, for tests that kill or starve it. It prints a line for each trial that it has saved.

#include <fmt/core.h>

#include <csignal>

#include "app/console.hpp"
#include "tests/support/visits.hpp"

int main(int /*count*/, char** words) try {
  (void)std::signal(SIGXFSZ, SIG_IGN);
  dipper::VirtualVisit visit{{{"PROTOCOL", {words[1]}}, {"--db", {words[2]}}, {"--subject", {"1"}}},
                             words[3]};
  visit.on_saved = [](const dipper::TrialRecord& record, dipper::VirtualRig& /*rig*/) {
    dipper::print(fmt::format("{}\n", record.plan.trial));
  };
  while (visit.attend()) {
  }
} catch (const std::exception& error) {
  dipper::say(error.what());
  return 1;
}
