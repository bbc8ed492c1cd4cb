#include "analysis/report/trial_tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/prose.hpp"
#include "protocols/check.hpp"

namespace dipper {
namespace {

constexpr Seconds hasty_response{0.15};

}  // namespace

void TrialTally::add(const TrialRecord& record) {
  if (record.plan.role == TrialRole::practice) return;
  const auto count = [](double& sum, bool fact) { sum += fact ? 1 : 0; };
  ++shown;
  count(late, record.late_frames > 0);
  count(mistimed, record.mistimed);
  count(left_out, record.fate != Fate::kept);
  count(early, record.early_presses > 0);
  count(timed_out, !record.response);
  count(hasty, record.response && record.rt < hasty_response.value);
  count(clipped, record.clipped.value_or(0) > most_clipping);
  if (record.clipped) worst_clipping = std::max(worst_clipping.value_or(0), *record.clipped);
  if (record.fate != Fate::kept || !record.response) return;
  if (record.plan.role == TrialRole::catch_trial) {
    ++catch_trials;
    count(catch_errors, !record.correct);
    return;
  }
  ++analysed;
  count(correct, record.correct);
  response_times.push_back(record.rt);
}

std::vector<std::string> TrialTally::alarms() const {
  std::vector<std::string> texts;
  const auto check = [&](double count, double limit, std::string_view what) {
    if (count > limit * shown)
      texts.push_back(fmt::format("{} of {} {}", count, counted_in_prose(shown, "trial"), what));
  };
  check(mistimed, 0.01, "had a stimulus that ran too long or too short");
  check(late, 0.02, "had a late frame");
  check(clipped, 0.01, fmt::format("had over {:g}% of their pixels clipped", 100 * most_clipping));
  check(early, 0.05, "had a press before the response was due");
  check(hasty, 0.05, fmt::format("were answered within {} ms", 1000 * hasty_response.value));
  check(timed_out, 0.05, "were not answered in time");
  if (catch_trials > 0 && proportion(catch_errors, catch_trials).low > most_lapses)
    texts.push_back(fmt::format("{} of {} were answered wrongly", catch_errors,
                                counted_in_prose(catch_trials, "catch trial")));
  return texts;
}

TrialTally tally_of(const DataSet& data) {
  TrialTally tally;
  for (const Observation& trial : data.trials) tally.add(trial.record);
  for (const Observation& trial : data.others) tally.add(trial.record);
  return tally;
}

}  // namespace dipper
