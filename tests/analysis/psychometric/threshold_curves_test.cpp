#include "analysis/psychometric/threshold_curves.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "analysis/psychometric/curve_posterior.hpp"
#include "core/files.hpp"
#include "core/table.hpp"
#include "tests/analysis/psychometric/simulated_counts.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

ThresholdPoint point_within(double at, double threshold, double log_sd) {
  return {at, {threshold, threshold * std::exp(-z95 * log_sd), threshold * std::exp(z95 * log_sd)}};
}

}  // namespace

TEST_CASE("the ensemble samples a correlated Gaussian") {
  const ParameterDraws draws = sample_ensemble(
      [](const double* at) {
        return -(std::pow((at[0] - 3) / 0.01, 2) + std::pow((at[1] - 100 * at[0]) / 0.1, 2) +
                 at[2] * at[2]) /
               2;
      },
      {{0, 10}, {-1000, 1000}, {-20, 20}});
  const Interval first = over_draws(draws, [](const double* at) { return (at[0] - 3) / 0.01; });
  CHECK(std::abs(first.value) < 0.1);
  CHECK(std::abs(first.low + z95) < 0.2);
  CHECK(std::abs(first.high - z95) < 0.2);
}

TEST_CASE("a contrast sensitivity function is recovered from thresholds") {
  std::vector<ThresholdPoint> points;
  for (const double octave : even_levels(-2, 5, 15)) {
    // Half height is 1.5 octaves from the peak at 2 cpd, and the plateau is a quarter of the peak.
    const double share =
        std::max(std::pow(0.5, std::pow((octave - 1) / 1.5, 2)), octave < 1 ? 0.25 : 0);
    points.push_back(point_within(std::exp2(octave), 1 / (200 * share), 0.03));
  }
  const Result result = fit_contrast_sensitivity(points);
  CHECK(result.interval("peak_sensitivity").value == doctest::Approx(200).epsilon(0.01));
  CHECK(result.interval("peak_frequency").value == doctest::Approx(2).epsilon(0.01));
  CHECK(result.interval("bandwidth").value == doctest::Approx(3).epsilon(0.01));
  CHECK(result.interval("truncation").value == doctest::Approx(std::log10(4)).epsilon(0.01));
  CHECK(covers_value(result.interval("cutoff_frequency"),
                     2 * std::exp2(1.5 * std::sqrt(std::log2(200)))));
  CHECK(result.figures.size() == 1);
  CHECK(contains(result.finding, "falls to 1"));
  const Result to_4_cpd = fit_contrast_sensitivity(std::span(points).first(9));
  CHECK(!contains(to_4_cpd.finding, "falls to 1"));
  CHECK(contains(to_4_cpd.warnings.at(0), "the cut-off"));
  CHECK(fit_contrast_sensitivity(std::span(points).first(3)).status == Status::undetermined);
}

TEST_CASE("ModelFest's ten Gabors give the usual contrast sensitivity function") {
  const auto path = shared_path("data/noise/modelfest_thresholds.csv");
  if (!path) return;
  const Table table(read_file(*path), Place(*path), {"stimulus_index"});
  const std::vector<double> frequencies{1.12, 2, 2.83, 4, 5.66, 8, 11.3, 16, 22.6, 30};
  std::vector<double> sums(10);
  std::vector<double> counts(10);
  for (int row = 0; row < table.rows(); ++row) {
    const auto stimulus = static_cast<int>(table.number(row, 1)) - 1;
    if (stimulus >= 10) continue;
    sums[stimulus] += table.number(row, 4);
    ++counts[stimulus];
  }
  std::vector<ThresholdPoint> points;
  points.reserve(10);
  for (int i = 0; i < 10; ++i)
    points.push_back(point_within(frequencies[i], std::pow(10, -sums[i] / counts[i]), 0));
  const Result result = fit_contrast_sensitivity(points);
  CHECK(std::abs(result.interval("peak_frequency").value - 3.4) < 0.6);
  CHECK(std::abs(result.interval("peak_sensitivity").value - 120) < 20);
  CHECK(result.interval("rms_error").value < 1);
}

TEST_CASE("a dipper function is recovered from Legge and Foley's transducer") {
  const auto response = [](double c) { return 40 * std::pow(c, 2.4) / (c * c + 0.01 * 0.01); };
  const auto threshold_on = [&](double pedestal) {
    double increment = 1e-4;
    while (response(pedestal + increment) - response(pedestal) < 1) increment *= 1.001;
    return increment;
  };
  std::vector<ThresholdPoint> points{point_within(0, threshold_on(0), 0.02)};
  double lowest = 1;
  for (const double octave : even_levels(-10, -1, 19)) {
    points.push_back(point_within(std::exp2(octave), threshold_on(std::exp2(octave)), 0.02));
    lowest = std::min(lowest, points.back().threshold.value);
  }
  const Result result = fit_threshold_vs_pedestal(points, Unit::fraction);
  CHECK(std::abs(result.interval("detection_threshold").value / threshold_on(0) - 1) < 0.02);
  CHECK(std::abs(result.interval("facilitation").value -
                 20 * std::log10(threshold_on(0) / lowest)) < 0.2);
  CHECK(std::abs(threshold_on(result.interval("dip_pedestal").value) / lowest - 1) < 0.02);
  CHECK(covers_value(result.interval("p"), 2.4));
  CHECK(covers_value(result.interval("q"), 2));
  CHECK(covers_value(result.interval("z"), 0.01));
  CHECK(covers_value(result.interval("handle_exponent"), 0.6));
  CHECK(result.interval("rms_error").value < 0.1);
  CHECK(result.warnings.empty());
}

TEST_CASE("thresholds that are flat, or only rise, are hardly ever given a dip") {
  constexpr double log_sd = 0.2;
  int dips = 0;
  std::uint32_t drawn = 0;
  for (int run = 0; run < 24; ++run) {
    std::vector<ThresholdPoint> points;
    for (const double pedestal : {0.0, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32}) {
      const double truth = 0.01 * std::pow(1 + pedestal / 0.03, run % 2 == 0 ? 0 : 0.6);
      const double error = log_sd * normal_quantile(Key(run).uniform(drawn++));
      points.push_back(point_within(pedestal, truth * std::exp(error), run < 12 ? log_sd : 0));
    }
    const Result result = fit_threshold_vs_pedestal(points, Unit::fraction);
    const bool dip = result.find("dip_pedestal") != nullptr;
    CHECK(dip == (result.finding.find("no clear dip") == std::string::npos));
    dips += dip ? 1 : 0;
  }
  CHECK(dips <= 2);
}

}  // namespace dipper
