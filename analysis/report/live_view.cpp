#include "analysis/report/live_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/level_unit.hpp"
#include "analysis/report/html.hpp"
#include "analysis/report/trial_tally.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr std::size_t recent_trials = 20;
constexpr double longest_silence = 60;  // seconds

std::string live_tile(const std::string& value, const std::string& meaning) {
  return fmt::format("<div><b>{}</b>{}</div>", escape_markup(value), escape_markup(meaning));
}

/// The last `count` trials that are not practice, latest first. Tiles and alarms both count these.
std::vector<const TrialRecord*> last_records(const LiveSession& session, std::size_t count) {
  std::vector<const TrialRecord*> records;
  for (std::size_t i = session.trials.size(); i > 0 && records.size() < count; --i) {
    const TrialRecord& record = session.trials[i - 1].record;
    if (record.plan.role != TrialRole::practice) records.push_back(&record);
  }
  return records;
}

TrialTally tally_of_last(const LiveSession& session, std::size_t count) {
  TrialTally tally;
  for (const TrialRecord* record : last_records(session, count)) tally.add(*record);
  return tally;
}

/// The study file records no pause or break, so only a recent trial shows that a run goes on.
std::string state_in_words(const LiveSession& session, double silence) {
  constexpr std::array<std::string_view, 4> states{"Running", "Stopped", "Finished", "Abandoned"};
  constexpr double trials_missed = 3;
  constexpr double least_silence = 10;
  const double usual = std::fmax(least_silence, trials_missed * pace_of(session.save_times).value);
  if (session.state == LiveSession::State::running && silence > std::min(usual, longest_silence))
    return "Idle";
  return std::string(states[static_cast<int>(session.state)]);
}

std::string state_tile(const LiveSession& session, double silence) {
  const std::string_view event = session.trials.empty() ? "began"
                                 : session.done == 0    ? "last practice trial"
                                                        : "last trial";
  return live_tile(state_in_words(session, silence),
                   fmt::format("{} {} ago", event, span_of_time({silence})));
}

/// The trials done, and the time left.
std::string progress_tiles(const LiveSession& session) {
  const bool over = session.state == LiveSession::State::finished ||
                    session.state == LiveSession::State::abandoned;
  const std::string_view bound =
      session.sitting->protocol->procedures.front()->traits().ends_early ? "at most " : "";
  const double left =
      pace_of(session.save_times).value * std::max(session.planned - session.done, 0);
  return live_tile(std::to_string(session.done),
                   fmt::format("of {}{} trials", bound, session.planned)) +
         live_tile(over || std::isnan(left) ? "-" : span_of_time({left}),
                   fmt::format("left {}without breaks", bound));
}

std::string accuracy_tile(const TrialTally& tally, const std::string& which) {
  return live_tile(
      tally.analysed > 0 ? fmt::format("{:.0f}%", 100 * tally.correct / tally.analysed) : "-",
      "correct in " + which);
}

std::vector<std::string> live_alarms(const LiveSession& session, const TrialTally& whole,
                                     double silence) {
  constexpr double enough_to_judge = 30;
  std::vector<std::string> alarms;
  if (session.state == LiveSession::State::running && silence > longest_silence) {
    alarms.push_back(fmt::format(
        "no trial for {}: the run is paused, the subject is resting, or the run has died",
        span_of_time({silence})));
  }
  const std::vector<const TrialRecord*> recent = last_records(session, recent_trials);
  const auto late = std::ranges::count_if(recent, [](const TrialRecord* record) {
    return record->late_frames > 0 || record->mistimed;
  });
  if (late > 0)
    alarms.push_back(
        fmt::format("timing: {} of the last {} had a late frame or a mistimed stimulus", late,
                    count_of(std::ssize(recent), "trial")));
  const bool stuck = recent.size() == recent_trials && recent.front()->response &&
                     std::ranges::all_of(recent, [&](const TrialRecord* record) {
                       return record->response == recent.front()->response;
                     });
  if (stuck)
    alarms.push_back(fmt::format("the last {} answers were all {}", recent_trials,
                                 quote(recent.front()->response.value_or(""))));
  if (whole.shown >= enough_to_judge) {
    for (const std::string& alarm : whole.alarms()) alarms.push_back("in this session, " + alarm);
  }
  for (std::string& alarm : alarms) alarm = as_sentence(alarm);
  return alarms;
}

Axis session_axis(const LiveSession& session) {
  return {.label = "trial", .whole_numbers = true, .includes = {0, 1.0 * session.planned}};
}

Figure running_accuracy(const LiveSession& session) {
  Series accuracy{.style = Series::Style::line};
  TrialTally tally;
  std::vector<double> correct_so_far{0};
  for (const Observation& trial : session.trials) {
    const double before = tally.analysed;
    tally.add(trial.record);
    if (tally.analysed == before) continue;
    correct_so_far.push_back(tally.correct);
    const std::size_t window = std::min(recent_trials, correct_so_far.size() - 1);
    accuracy.add(trial.record.plan.trial,
                 proportion(correct_so_far.back() - correct_so_far.rbegin()[window],
                            static_cast<double>(window)));
  }
  double chance = 0;
  for (const Task::Alternative& alternative : session.sitting->protocol->task.alternatives)
    chance = std::max(chance, alternative.probability);
  return {"Recent accuracy",
          fmt::format("Over the last {} trials, with its 95% interval.", recent_trials),
          Plot{session_axis(session),
               {.label = "correct", .includes = {0, 1}, .percent = true},
               {accuracy},
               {{Guide::At::y, chance, "chance"}}}};
}

Figure response_times(const LiveSession& session) {
  Series times{.style = Series::Style::dots};
  for (const Observation& trial : session.trials) {
    if (trial.record.plan.role == TrialRole::main && trial.record.response)
      times.add(trial.record.plan.trial, trial.record.rt);
  }
  return {
      "Response times", "From the stimulus's last onset.",
      Plot{session_axis(session), {.label = "response time (s)", .logarithmic = true}, {times}}};
}

/// A panel for each of the conditions that were shown last.
std::optional<Figure> staircase_tracks(const LiveSession& session) {
  constexpr std::size_t most_panels = 12;
  const Protocol& protocol = *session.sitting->protocol;
  const Procedure& procedure = *protocol.procedures.front();
  if (!procedure.traits().adaptive || procedure.levels().empty()) return std::nullopt;
  const Plot blank{
      {.label = "trial of this condition", .whole_numbers = true},
      Axis::of(protocol.arrangement.vary, level_unit(protocol), procedure.traits().logarithmic),
      {{"", Series::Style::faint},
       {"right", Series::Style::points, 0},
       {"wrong", Series::Style::hollow, 1}}};
  std::map<int, Plot> plots;
  for (auto trial = session.trials.rbegin(); trial != session.trials.rend(); ++trial) {
    if (plots.size() < most_panels && trial->record.plan.role == TrialRole::main)
      plots.try_emplace(trial->record.plan.condition, blank);
  }
  for (const Observation& trial : session.trials) {
    const auto plot = plots.find(trial.record.plan.condition);
    const std::optional<double> level = trial.level();
    if (plot == plots.end() || trial.record.plan.role != TrialRole::main ||
        !trial.record.response || !level)
      continue;
    std::vector<Series>& series = plot->second.series;
    const auto place = static_cast<double>(series[0].x.size() + 1);
    series[0].add(place, *level);
    series[trial.record.correct ? 1 : 2].add(place, *level);
  }
  if (protocol.conditions.size() == 1 && !plots.empty())
    return Figure{"Staircase", "The level of each trial.", plots.begin()->second};
  Panels panels;
  for (auto& [condition, plot] : plots) {
    std::vector<std::string> values;
    for (const Node& value : protocol.conditions.at(condition - 1).items)
      values.push_back(value.key + " " + to_label(value));
    panels.panels.push_back({join(values, ", "), std::move(plot)});
  }
  return Figure{"Staircases", "The level of each trial.", panels};
}

}  // namespace

Seconds pace_of(const std::vector<double>& save_times) {
  constexpr double longest_trial = 5;  // in medians; anything longer was a break
  constexpr std::size_t fewest = 4;
  if (save_times.size() < fewest) return {std::nan("")};
  std::vector<double> gaps;
  for (std::size_t i = 1; i < save_times.size(); ++i)
    gaps.push_back(std::max(save_times[i] - save_times[i - 1], 0.0));
  const double limit = longest_trial * median(gaps);
  std::erase_if(gaps, [&](double gap) { return gap > limit; });
  return {std::reduce(gaps.begin(), gaps.end()) / static_cast<double>(gaps.size())};
}

std::string live_status_html(const LiveSession& session, double now) {
  const Sitting& sitting = *session.sitting;
  const TrialTally whole = tally_of_last(session, session.trials.size());
  const double silence = now - session.save_times.back();
  // A procedure may finish before the trials that were planned.
  const int all = session.state == LiveSession::State::finished ? session.done : session.planned;
  return html_element("h1", fmt::format("Subject {}, session {} of {}", sitting.id.subject,
                                        sitting.id.number, sitting.protocol->sessions)) +
         html_source_banner(sitting.id.source) +
         fmt::format(R"(<progress max="{}" value="{}"></progress><div class="tiles">)",
                     std::max(all, 1), session.done) +
         state_tile(session, silence) + progress_tiles(session) +
         accuracy_tile(tally_of_last(session, recent_trials),
                       fmt::format("the last {}", recent_trials)) +
         accuracy_tile(whole, "this session") +
         live_tile(with_commas(whole.late), "with a late frame") + "</div>\n" +
         html_list(live_alarms(session, whole, silence), R"(class="alarm")");
}

std::string live_tracks_html(const LiveSession& session) {
  if (session.done == 0) return "";
  std::vector<Figure> figures{running_accuracy(session), response_times(session)};
  if (std::optional<Figure> tracks = staircase_tracks(session)) figures.push_back(*tracks);
  return html_figures(figures);
}

std::string live_fit_html(const Cohort& cohort) {
  const DataSet& data = cohort.subjects.front();
  if (data.trials.empty()) return "";
  return html_element("h2", fmt::format("Fits to subject {}'s {} so far", data.subject,
                                        counted_in_prose(static_cast<double>(data.trials.size()),
                                                         "trial"))) +
         html_sections(cohort.results);
}

std::string live_alarm_html(const std::string& text) {
  return html_list({text}, R"(class="alarm")");
}

std::string live_page(const std::string& title, const std::string& progress_html,
                      const std::string& fit_html) {
  return html_page(
      title,
      fmt::format(R"(<main><p id="lost" class="alarm" hidden>The monitor does not answer, so this )"
                  R"(page is out of date. The run does not depend on it.</p>)"
                  R"(<div id="progress">{}</div><div id="fit">{}</div></main>)"
                  "\n",
                  progress_html, fit_html),
      "<script src=\"live.js\" defer></script>\n");
}

}  // namespace dipper
