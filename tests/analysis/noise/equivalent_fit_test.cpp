#include "analysis/noise/equivalent_fit.hpp"

#include <doctest/doctest.h>

#include "tests/analysis/noise/noise_study.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

/// A threshold of 0.01 without noise, and an equivalent RMS contrast of 0.04.
std::vector<ThresholdInNoise> thresholds_in(const std::vector<double>& noises, double log_sd = 0,
                                            Key key = {}) {
  std::vector<ThresholdInNoise> points;
  for (const double rms : noises) {
    const double error = log_sd * key.normal(static_cast<std::uint32_t>(points.size()));
    points.push_back({rms, 0.01 * std::hypot(1, rms / 0.04) * std::exp(error)});
  }
  return points;
}

TEST_CASE("equivalent noise is found in RMS contrast or in variance, and the two are told apart") {
  auto points = thresholds_in({0, 0.01, 0.04, 0.1, 0.2});
  for (const double expected : {0.04, 0.0016}) {
    for (const NoiseMeasure measure :
         {expected == 0.04 ? NoiseMeasure::rms : NoiseMeasure::variance, NoiseMeasure::either}) {
      const Result result = fit_equivalent_noise(points, measure);
      CHECK(result.status == Status::ok);
      CHECK(result.interval("equivalent_noise").value / expected ==
            doctest::Approx(1).epsilon(1e-3));
      CHECK(result.interval("threshold_without_noise").value / 0.01 ==
            doctest::Approx(1).epsilon(1e-3));
      CHECK(result.interval("k").value == doctest::Approx(1e-4 / 0.0016).epsilon(1e-3));
      CHECK(result.warnings.empty() == (measure != NoiseMeasure::either));
    }
    for (ThresholdInNoise& point : points) point.noise *= point.noise;
  }
}

TEST_CASE("the interval for equivalent noise covers") {
  int covered = 0;
  for (int run = 0; run < 400; ++run) {
    const auto points = thresholds_in({0, 0.01, 0.02, 0.05, 0.1, 0.2}, 0.1, Key(run));
    covered +=
        noise_study::covers(
            fit_equivalent_noise(points, NoiseMeasure::rms).interval("equivalent_noise"), 0.04)
            ? 1
            : 0;
  }
  CHECK(covered >= 368);
  CHECK(covered <= 392);
}

TEST_CASE("equivalent noise is undetermined without both limbs of the curve") {
  const auto cause = [](const std::vector<double>& noises) {
    const Result result =
        fit_equivalent_noise(thresholds_in(noises, 0.05, Key(1)), NoiseMeasure::rms);
    return result.status == Status::undetermined ? result.warnings.front() : "";
  };
  CHECK(contains(cause({0, 0.0005, 0.001, 0.002}), "stronger noise"));
  CHECK(contains(cause({0.5, 0.7, 0.8, 1}), "without noise"));
  CHECK(contains(cause({0.1, 0.1}), "two strengths"));
  CHECK(cause({0, 0.1}).empty());
}

}  // namespace
}  // namespace dipper
