#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "analysis/cone/experiments.hpp"
#include "analysis/cone/light.hpp"

namespace dipper {
namespace {

using ConeModel = ConeSettings::Model;
using ConeUpdate = ConeSettings::Update;

double mean_of_last(const std::vector<double>& values, int count) {
  return std::accumulate(values.end() - count, values.end(), 0.0) / count;
}

double negative_binomial_log_likelihood(double light, double mean, double r) {
  return std::log(std::tgamma(light + r) / std::tgamma(light + 1) / std::tgamma(r)) +
         r * std::log(r / (r + mean)) + light * std::log(mean / (r + mean));
}

std::vector<double> light_step(double from, double to, int before, int after) {
  std::vector light(before, from);
  light.insert(light.end(), after, to);
  return light;
}

TEST_CASE("the negative binomial's scores match their check values, and its likelihood's slopes") {
  const NegativeBinomialScore score(7, 4, 2.5);
  CHECK(negative_binomial_log_likelihood(7, 4, 2.5) == doctest::Approx(-2.907844134).epsilon(1e-9));
  CHECK(score.by_mean == doctest::Approx(0.288461538).epsilon(1e-9));
  CHECK(score.by_dispersion == doctest::Approx(0.077531329).epsilon(1e-9));
  const double rise = negative_binomial_log_likelihood(30, 12, 5.0001) -
                      negative_binomial_log_likelihood(30, 12, 4.9999);
  CHECK(NegativeBinomialScore(30, 12, 5).by_dispersion ==
        doctest::Approx(rise / 2e-4).epsilon(1e-6));
}

TEST_CASE("the published updates are the text's") {
  Cone gaussian({ConeModel::gaussian, ConeUpdate::published, 0.1}, 9);  // variance 18
  gaussian.learn(15);
  CHECK(gaussian.mean() == doctest::Approx(9 + 0.1 * 6 / 18));
  CHECK(std::sqrt(gaussian.variance()) ==
        doctest::Approx(std::sqrt(18) * std::exp(0.1 * (36.0 / 18 - 1))));

  Cone counting({ConeModel::negative_binomial, ConeUpdate::published, 0.1}, 4);
  CHECK(counting.prediction_error(7) == doctest::Approx(7.0 / 4 - (7.0 + 9) / (9 + 4)));
  counting.learn(7);
  CHECK(counting.mean() == doctest::Approx(4 + 0.1 * (7.0 / 4 - 16.0 / 13)));
}

TEST_CASE("photon counts have the mean and the variance asked for") {
  for (const double mean : {0.3, 20.0, 500.0}) {
    const std::vector counts = photon_counts(std::vector(40'000, mean), 0.1, Key(1));
    const double found = mean_of_last(counts, 40'000);
    const double variance =
        std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0) / 40'000 -
        found * found;
    CHECK(found / mean == doctest::Approx(1).epsilon(0.015));
    CHECK(variance / (mean + 0.01 * mean * mean) == doctest::Approx(1).epsilon(0.02));
  }
}

TEST_CASE("on a step from 10 to 1000 the published update overflows, and the stable ones track") {
  const std::vector light = photon_counts(light_step(10, 1000, 1000, 4000), 0.2, Key(1));
  const ConeTrace published = run_cone({ConeModel::gaussian, ConeUpdate::published}, light);
  CHECK(published.mean.size() == 1001);
  CHECK(describe_trace(published, {}, light, "").status == Status::failed);
  for (const ConeModel model : {ConeModel::gaussian, ConeModel::negative_binomial}) {
    const ConeTrace trace = run_cone({model}, light);
    REQUIRE(trace.complete());
    CHECK(mean_of_last(trace.mean, 2000) == doctest::Approx(1000).epsilon(0.03));
    CHECK(mean_of_last(trace.sd, 2000) == doctest::Approx(std::sqrt(1000 + 40'000)).epsilon(0.1));
  }
}

TEST_CASE("the stable updates stay in range through darkness, glare and noiseless light") {
  for (const ConeModel model : {ConeModel::gaussian, ConeModel::negative_binomial}) {
    for (const double rate : {0.01, 0.5}) {
      for (const auto& [from, to] : {std::pair{0.0, 1e9}, {1e9, 0.0}, {5.0, 6.0}}) {
        const ConeTrace trace =
            run_cone({model, ConeUpdate::stable, rate}, light_step(from, to, 5000, 20'000));
        REQUIRE(trace.complete());
        if (to > 0) CHECK(trace.mean.back() == doctest::Approx(to).epsilon(0.01));
      }
    }
  }
}

TEST_CASE("increment threshold passes from the square-root law to Weber's") {
  for (const ConeModel model : {ConeModel::gaussian, ConeModel::negative_binomial}) {
    const Result result = describe_adaptation({model}, 0.1, Key(1));
    CHECK(std::abs(result.interval("slope_dim").value - 0.5) < 0.05);
    CHECK(std::abs(result.interval("slope_bright").value - 1) < 0.05);
    // Light without fluctuation of its own has only photon noise.
    CHECK(std::abs(describe_adaptation({model}, 0, Key(1)).interval("slope_bright").value - 0.5) <
          0.06);
  }
}

TEST_CASE("the negative binomial cone adapts faster in bright light") {
  const Result result = describe_adaptation({}, 0.1, Key(1));
  const std::vector<Series>& steps = std::get<Plot>(result.figures[1].content).series;
  for (std::size_t i = 1; i < steps.size(); ++i) CHECK(steps[i].y[3] < steps[i - 1].y[3]);
}

}  // namespace
}  // namespace dipper
