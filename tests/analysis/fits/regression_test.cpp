#include "analysis/fits/regression.hpp"

#include <doctest/doctest.h>

#include "tests/analysis/classification/known_observers.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

/// One predictor of 0 or 1, with these counts of each response at each.
BinaryData two_by_two(int no_at_0, int yes_at_0, int no_at_1, int yes_at_1) {
  BinaryData data(no_at_0 + yes_at_0 + no_at_1 + yes_at_1, 1);
  for (int t = 0; t < data.trials(); ++t) {
    const bool at_1 = t >= no_at_0 + yes_at_0;
    data.x(t, 0) = at_1 ? 1 : 0;
    data.y[t] = t >= (at_1 ? data.trials() - yes_at_1 : no_at_0) ? 1 : 0;
  }
  return data;
}

/// The largest element of the logit's score, with Firth's term h (1/2 - p) if asked for.
double largest_score(const BinaryData& data, const Regression& fit, bool firth) {
  std::vector<double> score(fit.coefficients.size());
  for (int t = 0; t < data.trials(); ++t) {
    std::vector<double> row{1};
    for (int j = 0; j < data.predictors(); ++j) row.push_back(data.x(t, j));
    const double p = 1 / (1 + std::exp(-inner(row, fit.coefficients)));
    const double leverage = firth ? p * (1 - p) * inner(row, product(fit.covariance, row)) : 0;
    add_times(score, data.y[t] - p + leverage * (0.5 - p), row);
  }
  return std::sqrt(inner(score, score));
}

}  // namespace

TEST_CASE("a regression on a 2 x 2 table gives the log odds ratio and Woolf's standard error") {
  const Regression fit =
      fit_regression(two_by_two(30, 10, 7, 21), {.method = RegressionMethod::mle});
  CHECK(fit.coefficients[0] == doctest::Approx(std::log(10.0 / 30)).epsilon(1e-10));
  CHECK(fit.coefficients[1] == doctest::Approx(std::log(9.0)).epsilon(1e-10));
  CHECK(fit.standard_error(1) ==
        doctest::Approx(std::sqrt(1.0 / 30 + 1.0 / 10 + 1.0 / 7 + 1.0 / 21)).epsilon(1e-6));
}

TEST_CASE("Firth's fit adds half a trial to each cell, where maximum likelihood has no answer") {
  for (const int wrong : {0, 5}) {  // wholly separable, and separable at one value
    const BinaryData data = two_by_two(20, wrong, 0, 12);
    CHECK(fit_regression(data, {}).coefficients.at(1) ==
          doctest::Approx(std::log(20.5 * 12.5 / (0.5 * (wrong + 0.5)))).epsilon(1e-5));
    for (const Link link : {Link::logit, Link::probit}) {
      CHECK(contains(fit_regression(data, {link, RegressionMethod::mle}).failure, "separable"));
    }
  }
}

TEST_CASE("regressions solve their score equations with many correlated predictors in any units") {
  std::vector<double> truth = template_of(0.05, Key(1), 90);
  BinaryData data = feature_trials(900, 1.5, Key(2), [&](int) { return truth; });
  for (int j = 1; j < data.predictors(); ++j)
    add_times(data.x.column(j), 0.98, data.x.column(j - 1));
  for (double& value : data.x.column(3)) value = 1000 + value / 50;
  const Regression plain = fit_regression(data, {.method = RegressionMethod::mle});
  const Regression firth = fit_regression(data, {});
  REQUIRE((plain.usable() && firth.usable()));
  CHECK(largest_score(data, plain, false) < 1e-5);
  for (double& value : data.x.column(3)) value -= 1000;
  CHECK(largest_score(data, fit_regression(data, {}), true) < 0.01);
  CHECK(fit_regression(data, {}).coefficients[4] == doctest::Approx(firth.coefficients[4]));
}

TEST_CASE("Firth's fit is finite for observers who are all but perfect") {
  for (int seed = 0; seed < 20; ++seed) {
    std::vector<double> truth = template_of(seed % 2 == 0 ? 0.81 : 1, Key(seed));
    const BinaryData data = feature_trials(300, 0, Key(seed) / 1, [&](int) { return truth; });
    for (const Link link : {Link::logit, Link::probit}) {
      const Regression fit = fit_regression(data, {link});
      REQUIRE(fit.failure == "");
      CHECK(cosine(fit.weights(), truth) > 0.5);
      CHECK(std::isfinite(fit.standard_error(1)));
    }
  }
}

TEST_CASE("a regression says why it has no answer") {
  const auto truth = [](int) { return template_of(0.1, Key(1), 3); };
  BinaryData data = feature_trials(100, 1, Key(2), truth);
  std::ranges::copy(data.x.column(0), data.x.column(2).begin());
  add_times(data.x.column(2), 2, data.x.column(1));
  CHECK(contains(fit_regression(data, {}).failure, "weighted sum"));
  CHECK(contains(fit_regression(data, {.method = RegressionMethod::mle}).failure, "weighted sum"));
  std::ranges::fill(data.x.column(1), 0.1);
  CHECK(contains(fit_regression(data, {}).failure, "predictor 2 has the same value"));
  std::ranges::fill(data.y, 1);
  CHECK(contains(fit_regression(data, {}).failure, "every response"));
  CHECK(contains(fit_regression(feature_trials(4, 1, Key(2), truth), {}).failure, "too few"));
}

}  // namespace dipper
