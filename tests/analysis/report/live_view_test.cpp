#include "analysis/report/live_view.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/analysis/report/sound_subject.hpp"

namespace dipper {

TEST_CASE("the pace of a run leaves out its breaks") {
  CHECK(pace_of({0, 2, 4, 6, 300, 302, 304}).value == doctest::Approx(2));
  CHECK(std::isnan(pace_of({0, 2}).value));
}

TEST_CASE("the live page gives the time left, and alarms for silence and a stuck key") {
  DataSet data = sound_subject();
  data.trials.resize(60);
  LiveSession session{.trials = data.trials,
                      .sitting = data.sittings[0],
                      .done = 60,
                      .planned = 300,
                      .save_times = {0, 2, 4, 6}};
  CHECK(contains(live_status_html(session, 7), "<b>8 min</b>"));
  CHECK_FALSE(contains(live_status_html(session, 7), "alarm"));
  CHECK(contains(live_status_html(session, 7), "<b>Running</b>"));
  CHECK(contains(live_status_html(session, 20), "<b>Idle</b>"));
  CHECK_FALSE(contains(live_status_html(session, 20), "Running"));
  CHECK(contains(live_status_html(session, 306), "No trial for 5 min"));
  for (Observation& trial : session.trials) answer_with(trial, "1");
  CHECK(contains(live_status_html(session, 7), "The last 20 answers were all"));
}

TEST_CASE("the live page's alarms, like its tiles, leave out practice") {
  DataSet data = sound_subject();
  data.trials.resize(10);
  for (int i = 0; i < 4; ++i) {
    data.trials[i].record.plan.role = TrialRole::practice;
    data.trials[i].record.late_frames = 1;
  }
  LiveSession session{.trials = data.trials,
                      .sitting = data.sittings[0],
                      .done = 6,
                      .planned = 300,
                      .save_times = {0, 2, 4, 6}};
  CHECK_FALSE(contains(live_status_html(session, 7), "alarm"));
  session.trials.back().record.late_frames = 1;
  CHECK(contains(live_status_html(session, 7), "1 of the last 6 trials"));
  CHECK(contains(live_status_html(session, 7), "<b>1</b>with a late frame"));
}

TEST_CASE("the live page's curve of accuracy, like its tiles, does not count a time-out as wrong") {
  DataSet data = sound_subject();
  data.trials.resize(10);
  for (Observation& trial : data.trials) answer_with(trial, trial.record.expected);
  data.trials[4].record.response.reset();
  data.trials[4].record.correct = false;
  const LiveSession session{
      .trials = data.trials, .sitting = data.sittings[0], .done = 10, .planned = 300};
  // Wilson's lower bound for 9 of 9 is 9 / (9 + 1.96^2).
  CHECK(contains(live_tracks_html(session), "100% (70.1% to 100%) at 10"));
}

}  // namespace dipper
