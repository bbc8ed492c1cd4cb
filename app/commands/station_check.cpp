#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/console.hpp"
#include "app/json.hpp"
#include "app/station_file.hpp"
#include "core/text.hpp"
#include "runner/card_screen.hpp"
#include "runner/real_rig.hpp"

namespace dipper {
namespace {

/// Names each press on the screen, with a tone, until Return.
Finding try_keys(const Station& station, const Rig& rig) {
  CardScreen screen(station, mid_grey(station), rig);
  std::vector<std::string> seen;
  for (std::string last;;) {
    screen.show(
        screen.patch(mid_grey(station)),
        "Press each response key or button, and listen for a tone. Return ends this.\n" + last);
    const Event press = screen.next_press();
    if (press.key == "return") break;
    rig.audio.play(Tone::right);
    last = press.key.empty() ? "(a key with no name)" : press.key;
    if (std::ranges::find(seen, last) == seen.end()) seen.push_back(last);
  }
  seen.emplace_back("return");
  return {"keys", Finding::Verdict::ok, "these arrived: " + join(seen, ", ")};
}

std::string findings_as_text(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += fmt::format("{:<13}{:<10}{}\n", finding.topic, to_text(finding.verdict), finding.text);
    if (!finding.remedy.empty()) text += fmt::format("{:23}{}.\n", "", finding.remedy);
  }
  return text;
}

std::string findings_as_json(const std::vector<Finding>& findings, Finding::Verdict worst) {
  Json checks = Json::array();
  for (const Finding& finding : findings) {
    checks.push_back({{"topic", finding.topic},
                      {"verdict", to_text(finding.verdict)},
                      {"finding", finding.text},
                      {"remedy", finding.remedy}});
  }
  return printed({{"verdict", to_text(worst)}, {"checks", checks}});
}

std::vector<Finding> examine_station(const Arguments& arguments) {
  const std::string path = station_path(arguments);
  const bool has_file = arguments.has("--station") || std::filesystem::exists(path);
  const Station station = has_file ? load_station(path) : found_station(1);
  if (!has_file) say("There is no station.yaml, so this checks the screen as it is found.");
  const auto real =
      open_real_rig({.station = station, .background = mid_grey(station), .pilot = true});
  std::vector<Finding> findings = real->examine();
  if (arguments.has("--keys")) findings.push_back(try_keys(station, real->rig()));
  return findings;
}

void check_station(const Arguments& arguments) {
  const std::vector<Finding> findings = examine_station(arguments);
  const Finding::Verdict worst = std::ranges::max(findings, {}, &Finding::verdict).verdict;
  print(arguments.has("--json") ? findings_as_json(findings, worst) : findings_as_text(findings));
  if (worst == Finding::Verdict::failed)
    throw std::runtime_error(
        "Verdict: not fit for subjects. Put right what failed; pilots may run.");
  if (arguments.has("--json")) return;
  print(worst == Finding::Verdict::ok
            ? "Verdict: fit for subjects, as far as software can tell.\n"
            : "Verdict: sessions may run, but see whether the doubts matter to your study.\n");
}

}  // namespace

Command station_check_command() {
  return {"station check",
          "Test the display, sound and input, and give a verdict with remedies.",
          {station_file_option(),
           {"--keys", "", "Then try keys and buttons by hand, each with a tone."},
           json_option()},
          check_station};
}

}  // namespace dipper
