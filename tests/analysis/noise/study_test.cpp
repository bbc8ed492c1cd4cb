#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>

#include "analysis/noise/fitter.hpp"
#include "analysis/vision/metric.hpp"
#include "tests/analysis/noise/noise_study.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

Result noise_result(const std::string& yaml, const std::string& observer, int sessions = 1) {
  const CheckedProtocol checked = protocol_from(yaml);
  const std::vector data{simulated_data(checked, observer, sessions)};
  return run_analyses(checked.analyses, data).at(0);
}

void check_recovery(const Result& result, double early, double late) {
  INFO(to_label(result.interval("beta_early")), "; ", to_label(result.interval("beta_late")));
  CHECK(result.status == Status::ok);
  CHECK(result.warnings.empty());
  CHECK(noise_study::covers(result.interval("beta_early"), early));
  CHECK(noise_study::covers(result.interval("beta_late"), late));
}

TEST_CASE("the analysis recovers the early_late observer from a study") {
  check_recovery(noise_result(noise_study::yaml(), noise_study::observer), 0.4, 2);
  check_recovery(
      noise_result(noise_study::yaml(),
                   "{kind: early_late, beta_early: 0.4, beta_late: 2, lapse: 3%, exponent: 2}"),
      0.4, 2);
}

TEST_CASE("the analysis recovers the observer from a choice between two positions") {
  const std::string yaml = noise_study::yaml(
      noise_study::both_pedestals, noise_study::constant_stimuli,
      "{kind: early_late_noise, grid: 32}",
      "{kind: forced_choice, target: increment, positions: [[0, 0], [0, 0.5 deg]]}");
  check_recovery(noise_result(yaml, "{kind: early_late, beta_early: 0.3, beta_late: 1.5}"), 0.3,
                 1.5);
}

TEST_CASE("the linear and gain-control models recover their own observers") {
  check_recovery(
      noise_result(noise_study::yaml("{pedestal: [0], noise: [0, 2%], frequency: [3 cpd, 13 cpd]}",
                                     noise_study::constant_stimuli,
                                     "{kind: early_late_noise, grid: 32, model: linear}"),
                   "{kind: early_late, beta_early: 0.6, beta_late: 2}"),
      0.6, 2);
  check_recovery(
      noise_result(noise_study::yaml("{pedestal: [0, 3%, 30%], noise: [0], frequency: [4 cpd]}",
                                     "{kind: constant, levels: {from: 0.3%, to: 20%, count: 10, "
                                     "spacing: log}, repeats: 100}",
                                     "{kind: early_late_noise, grid: 32, model: gain_control}"),
                   "{kind: early_late, beta_early: 1, beta_late: 0.2}"),
      1, 0.2);
}

TEST_CASE("a design that cannot separate the noises is undetermined, and says what to add") {
  const auto advice = [](const std::string& cross) {
    const Result result = noise_result(noise_study::yaml(cross), noise_study::observer);
    return result.status == Status::undetermined ? result.warnings.front() : "";
  };
  CHECK(contains(advice("{pedestal: [0], noise: [0], frequency: [4 cpd, 8 cpd]}"),
                 "Add a discrimination condition"));
  CHECK(contains(advice("{pedestal: [20%], noise: [0], frequency: [4 cpd, 8 cpd]}"),
                 "Add a detection condition"));
}

TEST_CASE("the early_late observer answers from the noise that was shown") {
  const auto agreement = [](const std::string& noise, const std::string& observer) {
    const CheckedProtocol checked = protocol_from(
        noise_study::yaml("{pedestal: [0], noise: [" + noise + "], frequency: [4 cpd]}",
                          "{kind: constant, levels: [0.5%], trials: 300, double_pass: true}"));
    const DataSet data = simulated_data(checked, observer);
    int same = 0;
    for (int i = 0; i < 300; ++i)
      same += data.trials[i].record.response == data.trials[i + 300].record.response ? 1 : 0;
    return same / 300.0;
  };
  CHECK(agreement("20%", "{kind: early_late, beta_early: 0, beta_late: 0}") == 1);
  CHECK(agreement("0", "early_late") < 0.62);
}

TEST_CASE("the variance of external noise is that of the layers as they are drawn") {
  const CheckedProtocol checked =
      protocol_from(noise_study::yaml("{pedestal: [0], noise: [10%], frequency: [4 cpd]}",
                                      "{kind: constant, levels: [1%], trials: 1}"));
  const Protocol& protocol = *checked.protocol;
  const Eye eye(protocol, noise_settings_of(protocol).model);
  Viewer viewer(eye.aim, protocol.station.scale());
  SceneBuilder builder(protocol);
  const Trial trial(builder, {}, {.variables = variables_at(protocol, 0, 0.01)});
  const StimulusPair pair = viewer.pair(trial.scene());
  const Readout readout = read_out(eye.model, pair);

  constexpr int draws = 1500;
  const Layer& pink = *trial.scene().steps[0].layers[0].back();
  double along = 0;
  double energy = 0;
  for (int i = 0; i < draws; ++i) {
    Image noise = resample(pink.picture(0, Key(i)), 32);
    noise *= 30;
    along += std::pow(dot(noise.pixels(), readout.weights[0].pixels()), 2) / draws;
    const Responses drives = eye.model.filters().apply(noise);
    const auto fine = std::span(drives).first(eye.model.filters().band_starts()[9]);
    energy += dot(fine, fine) / draws;
  }
  CHECK(along == doctest::Approx(readout.spread[0].external).epsilon(0.11));
  const Responses& variances = pair.noise[0]->drive_variances(eye.model.filters());
  const Responses ones(eye.model.filters().band_starts()[9], 1);
  CHECK(energy == doctest::Approx(dot(ones, variances)).epsilon(0.1));
}

TEST_CASE("what the model sees does not depend on the station") {
  Station far = assumed_station();
  far.distance.value *= 1.7;
  const auto cells = [](const Station& station) {
    const CheckedProtocol checked = protocol_from(noise_study::yaml(), station);
    return candidate_cells(*checked.protocol, noise_settings_of(*checked.protocol).model);
  };
  const auto here = cells(assumed_station());
  const auto there = cells(far);
  for (const int i : {3, 35, 43})  // without external noise, whose spectrum does
    CHECK(there[i].terms.d_prime({0.4, 2}) / here[i].terms.d_prime({0.4, 2}) ==
          doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("the grid and the pyramid's depth follow the targets") {
  const auto retina = [](const std::string& frequency, const std::string& size) {
    const CheckedProtocol checked = protocol_from(
        "dipper: 1\ntask: {kind: forced_choice, target: {kind: grating, contrast: $level, window: "
        "hann, "
        "x: 1 deg, frequency: " +
        frequency + ", size: " + size +
        "}}\n"
        "timeline: [{show: $stimulus, for: 50 ms}, {until: response}]\n"
        "procedure: {kind: constant, levels: [1%], trials: 1}\n");
    const Eye eye(*checked.protocol, noise_settings_of(*checked.protocol).model);
    return std::pair(eye.aim.retina.grid, eye.aim.retina.scales);
  };
  CHECK(retina("2.09 cpd", "3.8 deg") == std::pair(128, 4));
  CHECK(retina("1 cpd", "3.8 deg") == std::pair(128, 5));
  CHECK(retina("20 cpd", "3.8 deg") == std::pair(256, 4));
}

TEST_CASE("the observer and the procedure take the first analysis's settings, even its defaults") {
  const auto grid = [](const std::string& analyses) {
    const CheckedProtocol checked = protocol_from(
        noise_study::yaml(noise_study::both_pedestals, noise_study::constant_stimuli, analyses));
    return noise_settings_of(*checked.protocol).model.grid.value_or(0);
  };
  CHECK(grid("{kind: early_late_noise, grid: 64}, early_late_noise") == 64);
  CHECK(grid("early_late_noise, {kind: early_late_noise, grid: 64}") == 0);
}

TEST_CASE("a protocol that the models cannot see is refused when it is checked") {
  const auto complaint = [](const std::string& yaml) {
    return complaint_of([&] { protocol_from(yaml); });
  };
  const auto with_analysis = [&](const std::string& analysis) {
    return complaint(
        noise_study::yaml(noise_study::both_pedestals, noise_study::constant_stimuli, analysis));
  };
  CHECK(contains(with_analysis("{kind: early_late_noise, grid: 100}"), "multiple of 32"));
  CHECK(contains(with_analysis("{kind: early_late_noise, distortions: 9}"), "no condition 9"));
  CHECK(contains(with_analysis("{kind: early_late_noise, lapse: often}"), "lapse"));
  CHECK(contains(with_analysis("{kind: early_late_noise, method: thresholds, decision_noise: fit}"),
                 "third noise"));
  CHECK(contains(with_analysis("{kind: equivalent_noise, noise: mask}"),
                 "not one of the protocol's variables"));
  CHECK(contains(
      complaint(noise_study::yaml(noise_study::both_pedestals, noise_study::constant_stimuli,
                                  "early_late_noise", "{kind: yes_no, target: increment}")),
      "a choice between two"));
  std::string moving = noise_study::yaml();
  moving.replace(moving.find("exponent: 1"), 11, "fresh_every: 1 frames");
  CHECK(contains(complaint(moving), "still images"));
}

/// The thresholds of Eq. 10's own observer, each moved by a draw of `log_sd`.
Result fit_of_metric_thresholds(const std::string& analysis, const InnerNoise& truth,
                                double log_sd) {
  const CheckedProtocol checked = protocol_from(
      noise_study::yaml(noise_study::both_pedestals, noise_study::constant_stimuli, analysis));
  const Protocol& protocol = *checked.protocol;
  const NoiseFitSettings settings = noise_settings_of(protocol);
  const Eye eye(protocol, settings.model);
  SceneBuilder builder(protocol);
  std::vector<MeasuredThreshold> thresholds;
  for (int c = 0; c < 8; ++c) {
    const StimulusPair pair = Viewer(eye.aim, protocol.station.scale())
                                  .pair(*builder.build(variables_at(protocol, c, 1)));
    const double distance =
        std::sqrt(Metric(eye.model, pair, truth).solve(pair.increment, 1, 200).squared_distance());
    thresholds.push_back({c, 0, d_prime_at(0.8) / distance * std::exp(log_sd * Key(3).normal(c))});
  }
  std::atomic<int> steps = 0;
  std::atomic<int> left = 0;
  const NoiseFitter fitter(checked.protocol, settings, [&](int foreseen, int done) {
    steps += done;
    left += foreseen - done;
  });
  Result result = fitter.fit_thresholds(thresholds, 0.8);
  CHECK(steps > 8);
  CHECK(left == 0);
  return result;
}

TEST_CASE("a threshold that shows no target is undetermined, in a result that has its name") {
  const CheckedProtocol checked = protocol_from(noise_study::yaml());
  const Result result = NoiseFitter(checked.protocol, noise_settings_of(*checked.protocol))
                            .fit_thresholds(std::vector<MeasuredThreshold>(4), 0.75);
  CHECK(result.status == Status::undetermined);
  CHECK(result.analysis == "early_late_noise");
}

TEST_CASE("Method I recovers the betas from the thresholds of Eq. 10") {
  const std::string analysis = "{kind: early_late_noise, grid: 32, method: thresholds";
  const Result exact = fit_of_metric_thresholds(analysis + "}", {0.4, 2}, 0);
  CHECK(exact.interval("beta_early").value / 0.4 == doctest::Approx(1).epsilon(0.01));
  CHECK(exact.interval("beta_late").value / 2 == doctest::Approx(1).epsilon(0.01));
  CHECK(exact.interval("correlation").value > 0.999);
  check_recovery(fit_of_metric_thresholds(analysis + "}", {0.4, 2}, 0.05), 0.4, 2);

  const Result decided =
      fit_of_metric_thresholds(analysis + ", decision_noise: 1}", {0.4, 2, 0, 0, 1}, 0);
  CHECK(decided.interval("beta_late").value / 2 == doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("Method I as published gives its correlation surface, and no false certainty") {
  const Result result = fit_of_metric_thresholds(
      "{kind: early_late_noise, grid: 32, method: as_published}", {0.4, 2}, 0.05);
  CHECK(result.status == Status::undetermined);
  const HeatMap& map = *std::get<Plot>(result.figures.at(0).content).heat_map;
  CHECK(std::ranges::max(map.values) == result.interval("correlation").value);
}

TEST_CASE("Method I on a study recovers the observer of Eq. 10, and finds its distortions") {
  const Result result = noise_result(
      noise_study::yaml(noise_study::both_pedestals, noise_study::constant_stimuli,
                        "{kind: early_late_noise, grid: 32, method: thresholds, distortions: 5}"),
      "{kind: early_late, beta_early: 0.4, beta_late: 2, readout: mahalanobis}");
  check_recovery(result, 0.4, 2);
  CHECK(result.interval("least_visible_5").value > 2 * result.interval("most_visible_5").value);
}

TEST_CASE("the early_late procedure carries what it has learnt from session to session") {
  const std::string procedure =
      "{kind: early_late, levels: {from: 0.2%, to: 8%, count: 8, spacing: log}, trials: ";
  for (const std::string& rest :
       {procedure + "60}\nsessions: 3", procedure + "180}\nsessions: {split: 3}"}) {
    const CheckedProtocol checked =
        protocol_from(noise_study::yaml(noise_study::both_pedestals, rest));
    const std::vector data{simulated_data(checked, noise_study::observer, 3)};
    REQUIRE(data[0].trials.size() == 1440);
    check_recovery(run_analyses(checked.analyses, data).at(0), 0.4, 2);

    const auto opening = [&](int first) {
      std::string stimuli;
      for (int i = 0; i < 30; ++i)
        stimuli += data[0].trials[first + i].record.plan.variables.json();
      return stimuli;
    };
    const auto noisy = std::ranges::count_if(data[0].trials, [](const Observation& trial) {
      return trial.record.plan.variables.map().find("noise")->text != "0";
    });
    CHECK(noisy < 1440 / 4);
    CHECK(opening(0) != opening(960));
  }
}

TEST_CASE("the equivalent noise of a linear observer is where the two variances are equal") {
  const std::string yaml = noise_study::yaml(
      "{pedestal: [0], noise: [0, 3%, 8%, 20%], frequency: [4 cpd]}",
      "{kind: constant, levels: {from: 0.2%, to: 10%, count: 10, spacing: log}, repeats: 100}",
      "equivalent_noise, {kind: early_late_noise, grid: 32}");
  const CheckedProtocol checked = protocol_from(yaml);
  const Spread in_noise =
      candidate_cells(*checked.protocol, noise_settings_of(*checked.protocol).model)
          .back()
          .terms.spread;
  const double expected = 0.2 * std::sqrt(in_noise.early_variance({0.4}) / in_noise.external);
  const Result result = noise_result(yaml, "{kind: early_late, beta_early: 0.4, beta_late: 0}");
  INFO(to_label(result.interval("equivalent_noise")), " against ", expected);
  CHECK(result.status == Status::ok);
  CHECK(noise_study::covers(result.interval("equivalent_noise"), expected));
}

TEST_CASE("levels and noises in decibels give the fits that their contrasts give") {
  const auto results = [](const std::string& noises, const std::string& levels) {
    const CheckedProtocol checked = protocol_from(noise_study::yaml(
        "{pedestal: [0, 20%], noise: [0, " + noises + "], frequency: [4 cpd]}",
        "{kind: constant, levels: {" + levels + ", count: 9}, repeats: 60}",
        "equivalent_noise, {kind: early_late_noise, grid: 32, method: thresholds}"));
    const std::vector data{simulated_data(checked, noise_study::observer)};
    return run_analyses(checked.analyses, data);
  };
  const auto plain = results("1%, 10%", "from: 0.1%, to: 10%, spacing: log");
  const auto decibels = results("-40 dB, -20 dB", "from: -60 dB, to: -20 dB");
  const auto ratio = [&](int result, const char* name) {
    return decibels.at(result).interval(name).value / plain.at(result).interval(name).value;
  };
  CHECK(ratio(0, "equivalent_noise") == doctest::Approx(1).epsilon(0.01));
  CHECK(ratio(0, "threshold_without_noise") == doctest::Approx(1).epsilon(0.01));
  CHECK(ratio(2, "beta_early") == doctest::Approx(1).epsilon(0.01));
}

}  // namespace
}  // namespace dipper
