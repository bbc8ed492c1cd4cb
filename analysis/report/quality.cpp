#include "analysis/report/quality.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "analysis/classification/discrimination.hpp"
#include "analysis/report/trial_tally.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr double most_side_bias = 0.1;
constexpr double most_drift = 0.05;

std::string percent_label(double share) {
  return Measure{share, Unit::fraction}.label();
}

/// A difference between two shares, with its standard error.
struct ShareGap {
  double value = std::nan("");
  double error = 0;

  [[nodiscard]] Interval interval() const {
    return {value, value - z95 * error, value + z95 * error};
  }
  /// The test is at p = 0.001, so that a study of many sound subjects raises no alarm.
  [[nodiscard]] bool exceeds(double limit) const {
    constexpr double z999 = 3.29;
    return std::abs(value) > std::max(limit, z999 * error);
  }
};

/// The answer that was given most in excess of how often it was right. Each trial adds 1, 0 or -1
/// to the excess, which gives its error as in McNemar's test.
std::pair<std::string, ShareGap> favoured_answer(const DataSet& data) {
  const Task& task = data.protocol->task;
  std::vector<double> wrongly_given(task.alternatives.size());
  std::vector<double> missed(task.alternatives.size());
  for (const Observation& trial : data.trials) {
    const Task::Response* response = task.response_named(trial.record.response.value_or(""));
    const auto right = static_cast<std::size_t>(trial.record.plan.alternative);
    if (trial.record.correct || response == nullptr || right >= missed.size()) continue;
    ++wrongly_given[response->alternative];
    ++missed[right];
  }
  std::size_t most = 0;
  for (std::size_t i = 0; i < missed.size(); ++i) {
    if (wrongly_given[i] - missed[i] > wrongly_given[most] - missed[most]) most = i;
  }
  const auto n = static_cast<double>(data.trials.size());
  const double excess = (wrongly_given[most] - missed[most]) / n;
  const double variance = (wrongly_given[most] + missed[most]) / n - excess * excess;
  return {task.alternatives[most].name, {excess, std::sqrt(variance / n)}};
}

/// How far through its session each analysed trial came, from 0 to below 1.
std::vector<double> places_in_session(const DataSet& data) {
  std::map<int, double> lengths;
  for (const Observation& trial : data.trials) ++lengths[trial.session()];
  std::map<int, double> done;
  std::vector<double> places;
  places.reserve(data.trials.size());
  for (const Observation& trial : data.trials)
    places.push_back(done[trial.session()]++ / lengths[trial.session()]);
  return places;
}

/// Accuracy in the second halves of sessions minus that in the first. Like is compared with like
/// (phase, condition and level), with Mantel and Haenszel's weights, so that a staircase's descent
/// or a hard last block is no drift.
ShareGap drift_of(const DataSet& data) {
  struct Halves {
    std::array<double, 2> trials{};
    std::array<double, 2> correct{};
  };
  std::map<std::tuple<int, int, std::string_view>, Halves> strata;
  const std::vector<double> places = places_in_session(data);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Observation& trial = data.trials[i];
    const TrialPlan& plan = trial.record.plan;
    const Node* level = plan.variables.map().find(data.protocol->arrangement.vary);
    Halves& halves = strata[{trial.phase(), plan.condition,
                             level != nullptr ? level->text : std::string_view()}];
    const int half = places[i] < 0.5 ? 0 : 1;
    ++halves.trials[half];
    halves.correct[half] += trial.record.correct ? 1 : 0;
  }
  double sum = 0;
  double weights = 0;
  double variance = 0;
  for (const auto& [stratum, halves] : strata) {
    const auto [first, second] = halves.trials;
    if (first == 0 || second == 0) continue;
    const double n = first + second;
    const double weight = first * second / n;
    const double pooled = (halves.correct[0] + halves.correct[1]) / n;
    sum += weight * (halves.correct[1] / second - halves.correct[0] / first);
    weights += weight;
    variance += weight * pooled * (1 - pooled) * n / (n - 1);
  }
  return {sum / weights, std::sqrt(variance) / weights};
}

void add_calibration(const DataSet& data, Result& result) {
  double oldest = std::nan("");
  bool undated = false;
  for (const auto& sitting : data.sittings) {
    const std::optional<int> age = sitting->protocol->station.calibration.age_on(sitting->started);
    if (age) oldest = std::fmax(oldest, *age);
    undated = undated || !age;
  }
  result.estimates.push_back({"calibration_age", "calibration's age (days)", oldest});
  if (data.source != DataSource::human) return;
  if (oldest > calibration_lasts_days)
    result.warnings.push_back(fmt::format("the calibration was up to {} days old", oldest));
  if (undated) result.warnings.emplace_back("a station's calibration has no date");
}

void add_lapses(const TrialTally& tally, std::span<const Result> results, Result& quality) {
  std::vector<double> fitted;
  for (const Result& result : results) {
    const double lapse = result.interval("lapse").value;
    if (result.status == Status::ok && std::isfinite(lapse)) fitted.push_back(lapse);
  }
  Interval lapses{std::nan(""), std::nan(""), std::nan("")};
  if (tally.catch_trials > 0) {
    lapses = proportion(tally.catch_errors, tally.catch_trials);
  } else if (!fitted.empty()) {
    lapses.value = median(fitted);
    if (lapses.value > most_lapses)
      quality.warnings.push_back("the fitted lapse rate is " + percent_label(lapses.value));
  }
  quality.estimates.push_back(Estimate::of("lapses", "lapses", lapses, Unit::fraction));
}

void add_habits(const DataSet& data, Result& result) {
  const auto [answer, excess] = favoured_answer(data);
  const ShareGap drift = drift_of(data);
  result.estimates.push_back(
      Estimate::of("side_bias", "side bias", excess.interval(), Unit::fraction));
  result.estimates.push_back(Estimate::of("drift", "drift", drift.interval(), Unit::fraction));
  // Where the target is present or absent, an excess is the subject's criterion and no fault.
  if (excess.exceeds(most_side_bias) && !data.protocol->task.is_detection) {
    result.warnings.push_back(
        fmt::format("the answer {} was given on {} more of the trials than it was right",
                    quote(answer), percent_label(excess.value)));
  }
  if (drift.exceeds(most_drift)) {
    result.warnings.push_back(
        fmt::format("accuracy {} by {:.0f} percentage points from the first half of a session to "
                    "the second",
                    drift.value < 0 ? "fell" : "rose", 100 * std::abs(drift.value)));
  }
}

}  // namespace

Result data_quality(const DataSet& data, std::span<const Result> results) {
  const TrialTally tally = tally_of(data);
  Result result{.analysis = "data_quality",
                .group = {{"subject", data.subject}},
                .warnings = tally.alarms(),
                .estimates = {{"late_trials", "late frames", tally.late},
                              {"mistimed_trials", "mistimed", tally.mistimed},
                              {"left_out_trials", "left out", tally.left_out},
                              {"early_trials", "early presses", tally.early},
                              {"timed_out_trials", "timed out", tally.timed_out},
                              Estimate::of("clipping", "worst clipping",
                                           tally.worst_clipping.value_or(NAN), Unit::fraction),
                              Estimate::of("median_rt", "median response time",
                                           median(tally.response_times), Unit::seconds)}};
  add_habits(data, result);
  add_lapses(tally, results, result);
  add_calibration(data, result);
  return result;
}

TextTable sessions_table(const DataSet& data) {
  std::map<int, TrialTally> tallies;
  for (const auto* list : {&data.trials, &data.others}) {
    for (const Observation& trial : *list) tallies[trial.session()].add(trial.record);
  }
  std::map<int, std::string> correct;
  for (const Group& group : group_trials(data, {"session"}))
    correct[group.trials.front()->session()] =
        to_label(proportion_correct(group.trials), Unit::fraction);
  TextTable table{{"session", "began (UTC)", "station", "trials analysed", "correct",
                   "median response time", "late frames", "left out", "early presses", "notes"}};
  for (const auto& [session, tally] : tallies) {
    std::string began;
    std::set<std::string> stations;
    std::vector<std::string> notes;
    for (const auto& sitting : data.sittings) {
      if (sitting->id.number != session) continue;
      if (began.empty()) began = minute_of(sitting->started);
      stations.insert(sitting->protocol->station.name);
      notes.insert(notes.end(), sitting->notes.begin(), sitting->notes.end());
    }
    const auto whole = [](double count) { return std::to_string(std::lround(count)); };
    table.push_back({whole(session), began, join({stations.begin(), stations.end()}, ", "),
                     whole(tally.analysed), correct[session],
                     to_label({median(tally.response_times), std::nan("")}, Unit::seconds),
                     whole(tally.late), whole(tally.left_out), whole(tally.early),
                     join(notes, "; ")});
  }
  return tallies.empty() ? TextTable() : table;
}

std::vector<Figure> quality_figures(std::span<const DataSet> subjects) {
  constexpr std::size_t most_coloured = 6;
  constexpr int parts = 6;
  constexpr int quantiles = 50;
  const bool few = subjects.size() <= most_coloured;
  Plot times{{.label = "response time (s)", .logarithmic = true},
             {.label = "responses that were faster", .includes = {0, 1}, .percent = true}};
  Plot course{{.label = "place in the session", .includes = {0, 1}, .percent = true},
              {.label = "correct", .includes = {1}, .percent = true}};
  for (const DataSet& data : subjects) {
    if (data.trials.empty()) continue;
    const std::vector<double> places = places_in_session(data);
    std::vector<double> sorted;
    std::array<double, parts> trials{};
    std::array<double, parts> correct{};
    for (std::size_t i = 0; i < places.size(); ++i) {
      const auto part = static_cast<int>(parts * places[i]);
      ++trials[part];
      correct[part] += data.trials[i].record.correct ? 1 : 0;
      sorted.push_back(data.trials[i].record.rt);
    }
    std::ranges::sort(sorted);
    const Series blank{subjects.size() > 1 ? data.subject : "",
                       few ? Series::Style::line : Series::Style::faint};
    Series& cumulative = times.series.emplace_back(blank);
    for (int i = 0; i < quantiles; ++i) {
      const double share = (i + 0.5) / quantiles;
      cumulative.add(sorted[static_cast<std::size_t>(share * static_cast<double>(sorted.size()))],
                     share);
    }
    Series& accuracy = course.series.emplace_back(blank);
    for (int i = 0; i < parts; ++i) {
      const Interval share = proportion(correct[i], trials[i]);
      few ? accuracy.add((i + 0.5) / parts, share) : accuracy.add((i + 0.5) / parts, share.value);
    }
  }
  if (times.series.empty()) return {};
  return {{"Response times", "From the stimulus's last onset. Each line is a subject.", times},
          {"Accuracy through a session",
           std::string("Each line is a subject, over all sessions and levels.") +
               (few ? " Bands are 95% intervals." : ""),
           course}};
}

}  // namespace dipper
