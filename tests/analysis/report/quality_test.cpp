#include "analysis/report/quality.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/text.hpp"
#include "tests/analysis/report/sound_subject.hpp"

namespace dipper {
namespace {

std::string quality_warnings(const DataSet& data) {
  return join(data_quality(data, {}).warnings, "\n");
}

}  // namespace

TEST_CASE("sound subjects raise no alarm, and their intervals for drift hold 0") {
  int held = 0;
  for (int seed = 0; seed < 40; ++seed) {
    const Result quality = data_quality(sound_subject(seed), {});
    CHECK(quality.warnings.empty());
    held += quality.interval("drift").low < 0 && quality.interval("drift").high > 0 ? 1 : 0;
  }
  CHECK(held >= 35);
}

TEST_CASE("faults in the trials are counted, and those past their limits need attention") {
  DataSet data = sound_subject();
  for (int i = 0; i < 40; ++i) data.trials[i].record.late_frames = 2;
  for (int i = 0; i < 3; ++i) data.trials[i].record.early_presses = 1;
  for (int i = 0; i < 60; ++i) data.trials[i].record.rt = 0.05;
  for (int i = 0; i < 10; ++i) data.trials[i].record.clipped = 0.2;
  const Result quality = data_quality(data, {});
  CHECK(quality.interval("late_trials").value == 40);
  CHECK(quality.interval("early_trials").value == 3);
  CHECK(quality.interval("clipping").value == 0.2);
  CHECK(quality.warnings ==
        std::vector<std::string>{"40 of 600 trials had a late frame",
                                 "10 of 600 trials had over 1% of their pixels clipped",
                                 "60 of 600 trials were answered within 150 ms"});
}

TEST_CASE("side bias is the excess of the favourite answer over how often it was right") {
  DataSet data = sound_subject();
  double excess = 0;
  for (std::size_t i = 0; i < data.trials.size(); ++i) {
    if (i % 2 == 0) answer_with(data.trials[i], "2");
    const TrialRecord& record = data.trials[i].record;
    excess += (record.response == "2" ? 1 : 0) - (record.expected == "2" ? 1 : 0);
  }
  CHECK(data_quality(data, {}).interval("side_bias").value == doctest::Approx(excess / 600));
  CHECK(contains(quality_warnings(data), "the answer '2' was given"));
}

TEST_CASE("a subject who tires has drift, and one whose trials grow harder has none") {
  DataSet tired = sound_subject();
  for (Observation& trial : tired.trials) {
    if (trial.record.plan.trial > 150) answer_with(trial, trial.record.plan.trial % 2 ? "1" : "2");
  }
  CHECK(contains(quality_warnings(tired), "accuracy fell"));

  DataSet sorted = sound_subject();
  std::ranges::stable_sort(sorted.trials, {}, [](const Observation& trial) {
    return std::pair(trial.session(), -trial.level().value_or(0));
  });
  CHECK(quality_warnings(sorted) == "");
}

TEST_CASE("the calibration's age is that on the day of the session") {
  Station station = assumed_station();
  station.calibration.date = "2027-12-31";
  DataSet data = sound_subject(0, station);
  data.source = DataSource::human;
  Sitting later = *data.sittings.back();
  later.started = "2028-04-01T09:30:00.000Z";
  data.sittings = {std::make_shared<const Sitting>(later)};
  CHECK(data_quality(data, {}).interval("calibration_age").value == 31 + 29 + 31 + 1);
  CHECK(quality_warnings(data) == "the calibration was up to 92 days old");
}

}  // namespace dipper
