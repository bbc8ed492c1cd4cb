#include "app/protocol_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/level_unit.hpp"
#include "analysis/report/prose.hpp"
#include "analysis/report/text_view.hpp"
#include "app/json.hpp"
#include "core/text.hpp"
#include "protocols/sequencer.hpp"
#include "protocols/substitution.hpp"
#include "protocols/twin_stimuli.hpp"

namespace dipper {
namespace {

constexpr double megabyte = 1 << 20;

struct Workload {
  int least = 0;  ///< trials in a session, after practice
  int most = 0;
  long total = 0;
  bool ends_early = false;
  Seconds longest_session;
};

Workload workload_of(const CheckedProtocol& checked) {
  const Protocol& protocol = *checked.protocol;
  Workload work{.least = session_trials(protocol, 1)};
  for (int session = 1; session <= protocol.sessions; ++session) {
    const int trials = session_trials(protocol, session);
    work.least = std::min(work.least, trials);
    work.most = std::max(work.most, trials);
    work.total += trials;
  }
  work.ends_early = std::ranges::any_of(
      protocol.procedures, [](const auto& procedure) { return procedure->traits().ends_early; });
  work.longest_session = {checked.survey.trial_length.value *
                          (work.most + protocol.practice.trials)};
  return work;
}

/// "5", or "5 to 9".
std::string span_text(double least, double most) {
  const auto number = [](double value) {
    return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
  };
  return least == most ? number(most) : number(least) + " to " + number(most);
}

std::vector<std::string> step_row(const Survey::StepLength& step, const Scale& scale) {
  const std::string name =
      fmt::format("{}{}", step.name, step.plays > 1 ? fmt::format(" (x {})", step.plays) : "");
  const std::string number = step.number > 0 ? std::to_string(step.number) : "";
  if (step.frames_most == 0) return {number, name, "until the response", "", ""};
  return {number, name,
          fmt::format("{}{} ms", step.until_response ? "at most " : "",
                      span_text(1000 * step.asked_least.value, 1000 * step.asked_most.value)),
          span_text(step.frames_least, step.frames_most) +
              (step.frames_most == 1 ? " frame" : " frames"),
          span_text(1000 * scale.duration(step.frames_least).value,
                    1000 * scale.duration(step.frames_most).value) +
              " ms"};
}

std::string levels_text(const Protocol& protocol) {
  std::vector<Measure> ends;
  for (const auto& procedure : protocol.procedures) {
    const std::vector<Measure> levels = procedure->levels();
    if (!levels.empty()) ends.insert(ends.end(), {levels.front(), levels.back()});
  }
  if (ends.empty()) return "";
  const auto [low, high] = std::ranges::minmax(ends, {}, &Measure::value);
  const Unit unit = level_unit(protocol);
  return fmt::format(", with {} from {} to {}", protocol.arrangement.vary,
                     Measure{low.value, unit}.label(), Measure{high.value, unit}.label());
}

/// What is allowed, and yet may not be what the writer meant.
std::vector<std::string> remarks_on(const CheckedProtocol& checked) {
  constexpr double long_session = 2 * 3600;
  const Protocol& protocol = *checked.protocol;
  std::vector<std::string> remarks;
  const std::set<std::string> used = names_used(protocol.source.tree);
  for (const std::string& name : protocol.variable_names()) {
    if (!used.contains(name))
      remarks.push_back(fmt::format("Nothing uses ${}, so it only labels the trials.", name));
  }
  if (workload_of(checked).longest_session.value > long_session)
    remarks.emplace_back("A session takes over two hours; `sessions: {split: 4}` cuts it in four.");
  if (has_twin_stimuli(protocol)) {
    remarks.emplace_back(
        "Two of the task's alternatives look the same at the easiest level, so a subject can only "
        "guess between them.");
  }
  return remarks;
}

}  // namespace

std::string summary_text(const CheckedProtocol& checked) {
  const Protocol& protocol = *checked.protocol;
  const Survey& survey = checked.survey;
  const Station& station = protocol.station;
  const Scale scale = station.scale();
  const Workload work = workload_of(checked);

  TextTable steps{{"step", "name", "asked", "shown", "lasts"}};
  for (const Survey::StepLength& step : survey.steps) steps.push_back(step_row(step, scale));
  std::string text = to_text(steps) + "\n";
  const auto line = [&](std::string_view topic, const std::string& words) {
    text += fmt::format("{:<11}{}\n", topic, words);
  };
  line("Station",
       fmt::format("{}: {} x {} pixels, {:.3g} pixels a degree, {:g} Hz, {:g} to {:g} cd/m2",
                   station.name, station.width, station.height, scale.pixels_per_degree,
                   scale.refresh, station.calibration.min.value, station.calibration.max.value));
  line("Design", count_of(std::ssize(protocol.conditions), "condition") + levels_text(protocol));
  const std::string at_most = work.ends_early ? "at most " : "";
  line("Trials", fmt::format("{}{} trials a session{}", at_most, span_text(work.least, work.most),
                             protocol.practice.trials > 0
                                 ? fmt::format(", after {} of practice", protocol.practice.trials)
                                 : ""));
  line("Sessions", fmt::format("{}, with {}{} in all", count_of(protocol.sessions, "session"),
                               at_most, count_of(work.total, "trial")));
  line("Length",
       fmt::format("about {} a session, with {} s for each response and no breaks",
                   span_of_time(work.longest_session), Survey::assumed_response_time.value));
  const ContrastRange range = station.range_about(protocol.background);
  line("Contrast",
       fmt::format("{:.3g}% to +{:.3g}%{}, and the station shows {:.3g}% to +{:.3g}%",
                   100 * survey.contrast.low, 100 * survey.contrast.high,
                   survey.has_noise ? " before noise" : "", 100 * range.low, 100 * range.high));
  if (survey.has_noise) {
    line("Clipping",
         fmt::format("{} of the noise's pixels are expected to be clipped, and the limit is {:g}%",
                     survey.clipping < 1e-6 ? "under 0.0001%"
                                            : fmt::format("{:.2g}%", 100 * survey.clipping),
                     100 * most_clipping));
  }
  if (const double megabytes = survey.picture_bytes / megabyte; megabytes >= 8) {
    line("Memory",
         fmt::format("{:.0f} MB for the pictures of one trial, and the limit is {:.0f} MB",
                     megabytes, picture_budget_bytes / megabyte));
  }
  for (const std::string& remark : remarks_on(checked)) line("Note", remark);
  return text;
}

std::string summary_json(const CheckedProtocol& checked) {
  const Protocol& protocol = *checked.protocol;
  const Survey& survey = checked.survey;
  const Workload work = workload_of(checked);
  Json steps = Json::array();
  for (const Survey::StepLength& step : survey.steps) {
    steps.push_back({{"name", step.name},
                     {"asked", {step.asked_least.value, step.asked_most.value}},
                     {"frames", {step.frames_least, step.frames_most}},
                     {"until_response", step.until_response},
                     {"plays", step.plays}});
  }
  const Json summary{{"name", protocol.name},
                     {"design", protocol.record().design},
                     {"station", protocol.station.name},
                     {"steps", steps},
                     {"conditions", protocol.conditions.size()},
                     {"sessions", protocol.sessions},
                     {"session_trials", work.most},
                     {"practice_trials", protocol.practice.trials},
                     {"trials", work.total},
                     {"session_seconds", work.longest_session.value},
                     {"contrast", {survey.contrast.low, survey.contrast.high}},
                     {"clipping", survey.clipping},
                     {"picture_bytes", survey.picture_bytes},
                     {"notes", remarks_on(checked)}};
  return printed(summary);
}

}  // namespace dipper
