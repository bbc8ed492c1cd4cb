#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "app/console.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "runner/real_rig.hpp"

namespace dipper {
namespace {

constexpr const char* demo_protocol = "feature-learning";

/// Shows a command as it would be typed, and does it.
void demonstrate(const std::string& name,
                 const std::vector<std::pair<std::string, std::string>>& options) {
  std::string typed = "\n$ dipper " + name;
  Arguments::Given given;
  for (const auto& [option, value] : options) {
    typed += (option.starts_with('-') ? " " + option : "") + " " + value;
    given[option].push_back(value);
  }
  say(typed);
  const std::vector<Command> all = commands();
  std::ranges::find(all, name, &Command::name)->run(Arguments(std::move(given)));
}

bool person_wants_trials() {
  Mistakes no_display;
  no_display.collect([] { find_screen(); });
  if (!no_display.empty() || isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return false;
  say("Do 15 trials yourself first? They take the whole screen for about a minute; Escape ends "
      "them. [Y/n]");
  std::string answer;
  return std::getline(std::cin, answer) && !lower(trim(answer)).starts_with('n');
}

void run_demo(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("-o", "dipper-demo");
  make_folder(folder);
  say("The demo is Michel and Jacobs's (2008) experiment 1: learning to tell two patterns apart in "
      "noise.");
  if (person_wants_trials()) {
    try {
      demonstrate("run", {{"PROTOCOL", demo_protocol},
                          {"--subject", "you"},
                          {"--set", "procedure.trials=15"},
                          {"--set", "sessions=1000"},
                          {"--db", folder / "you.db"}});
    } catch (const BadInput& refusal) {
      say(refusal.what());
    }
  }
  const std::string study = folder / "simulated.db";
  const std::string page = folder / "report.html";
  for (const char* subject : {"model1", "model2", "model3"})
    demonstrate("simulate", {{"PROTOCOL", demo_protocol},
                             {"--subject", subject},
                             {"--observer", "learner"},
                             {"--db", study}});
  demonstrate("status", {{"DB", study}});
  demonstrate("report", {{"DB", study}, {"-o", page}});
  print(
      fmt::format("\nOpen the report in a browser: {}\nTo start a study of your own: dipper new "
                  "gabor-detection mine.yaml\n",
                  std::filesystem::absolute(page).string()));
}

}  // namespace

Command demo_command() {
  return {"demo",
          "Do the whole job on a shipped protocol: a few trials, a simulated study and its report.",
          {{"-o", "FOLDER", "Where the files go. Default: dipper-demo."}},
          run_demo};
}

}  // namespace dipper
