#include <doctest/doctest.h>

#include <numeric>

#include "analysis/fits/regression.hpp"
#include "analysis/fits/template_efficiency.hpp"
#include "tests/analysis/classification/known_observers.hpp"
#include "tests/analysis/classification/studies.hpp"
#include "tests/support/process.hpp"

namespace dipper {

TEST_CASE("a template observer's efficiencies and d' are recovered") {
  const Result result =
      simulated_results(feature_study("sessions: 1\nprocedure: {kind: constant, trials: 6000}",
                                      "classification_image"),
                        "{kind: template, efficiency: 0.25, internal_noise: 1.3}")
          .at(0);
  const double ideal = 2 * std::sqrt(20) / 1.5;
  const double share = 1 / (1 + 1.3 * 1.3);
  CHECK(result.status == Status::ok);
  CHECK(result.interval("ideal_d_prime").value == doctest::Approx(ideal).epsilon(1e-4));
  CHECK(std::abs(result.interval("d_prime").value - ideal * std::sqrt(0.25 * share)) < 0.11);
  CHECK(std::abs(result.interval("discrimination_efficiency").value - 0.25 * share) < 0.012);
  CHECK(std::abs(result.interval("template_efficiency").value - 0.25) < 0.04);
  CHECK(std::abs(result.interval("plain_template_efficiency").value - 0.25) < 0.04);
}

TEST_CASE("a known template is recovered, and its standard errors are honest") {
  std::vector<double> truth = template_of(0.1, Key(1));
  const Regression fit = fit_regression(feature_trials(8000, 1, Key(2), [&](int) { return truth; }),
                                        {.link = Link::probit});
  double chi_square = 0;  // the probit's weights are the template over the internal noise, 1.5
  for (int j = 0; j < 20; ++j)
    chi_square += std::pow((fit.weights()[j] - truth[j] / 1.5) / fit.standard_error(j + 1), 2);
  CHECK(cosine(fit.weights(), truth) > 0.99);
  CHECK(chi_square > 6);
  CHECK(chi_square < 45);
}

TEST_CASE("every estimate is finite for the ideal observer, whose intervals reach 1") {
  const std::vector<Result> results = simulated_results(
      feature_study("sessions: 4", "{kind: classification_image, by: session}"), "ideal");
  for (int session = 0; session < 4; ++session) {
    const Result& result = results.at(session);
    CHECK(result.status == Status::ok);
    for (const Estimate& estimate : result.estimates) {
      for (const Numbers* numbers : {&estimate.value, &estimate.low, &estimate.high})
        CHECK(std::ranges::all_of(numbers->values, [](double x) { return std::isfinite(x); }));
    }
    CHECK(result.interval("template_efficiency").value > 0.85);
    CHECK(result.interval("template_efficiency").high == 1);
  }
  const Result plain =
      simulated_results(feature_study("sessions: 1", "{kind: classification_image, method: mle}"),
                        "ideal")
          .at(0);
  CHECK(plain.status == Status::undetermined);
  CHECK(contains(plain.warnings.at(0), "separable"));
}

TEST_CASE("template efficiency is unbiased at 300 trials, where the plain figure is not") {
  constexpr int runs = 60;
  const std::vector<double> ideal(20, 1);
  double mean = 0;
  double plain = 0;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    std::vector<double> truth = template_of(0.49, Key(run) / "template");
    const BinaryData data = feature_trials(300, 1, Key(run), [&](int) { return truth; });
    const Interval found = template_efficiency(data, ideal);
    mean += found.value / runs;
    plain += std::pow(cosine(fit_regression(data, {}).weights(), ideal), 2) / runs;
    covered += found.low <= 0.49 && 0.49 <= found.high ? 1 : 0;
  }
  CHECK(std::abs(mean - 0.49) < 0.04);
  CHECK(plain < 0.38);
  CHECK(covered >= 0.9 * runs);
}

TEST_CASE("template efficiency covers an observer who errs most on the features with least noise") {
  constexpr int runs = 30;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    // This observer's errors are even in size until the last ten features are made 5 times as loud.
    std::vector<double> truth = template_of(0.3, Key(run) / "template");
    BinaryData data = feature_trials(300, 1, Key(run), [&](int) { return truth; });
    std::vector<double> ideal(20, 1);
    for (int j = 10; j < 20; ++j) {
      for (double& value : data.x.column(j)) value *= 5;
      truth[j] /= 5;
      ideal[j] /= 5;
    }
    const Interval found = template_efficiency(data, ideal);
    const double efficiency = 1 - template_error(truth, ideal);
    covered += found.low <= efficiency && efficiency <= found.high ? 1 : 0;
  }
  CHECK(covered >= 0.9 * runs);
}

TEST_CASE(
    "in uneven noise, the learner's efficiency by session agrees with that of a whole phase") {
  const std::vector<Result> results = simulated_results(
      feature_study(
          "", "{kind: classification_image, by: phase}, {kind: classification_image, by: session}",
          "feature-reliability"),
      "learner");
  // From 3,600 trials the plain figure has little bias, and it shares no prior with the other.
  const double whole = results.at(0).interval("plain_template_efficiency").value;
  std::vector<double> sessions;
  for (const Result& result : results) {
    if (result.analysis == "classification_image" && result.group.at(0).name == "session")
      sessions.push_back(result.interval("template_efficiency").value);
  }
  REQUIRE(sessions.size() == 24);
  CHECK(std::abs(std::accumulate(sessions.begin(), sessions.begin() + 12, 0.0) / 12 - whole) <
        0.15);
}

TEST_CASE("the learner improves over 12 sessions, and only with feedback") {
  const std::string analysis = "{kind: classification_image, by: session}";
  const std::vector<Result> results = simulated_results(feature_study("", analysis), "learner");
  REQUIRE(results.size() == 13);
  CHECK(results[0].interval("proportion_correct").value < 0.72);
  CHECK(results[11].interval("proportion_correct").value > 0.82);
  CHECK(results[11].interval("template_efficiency").low >
        results[0].interval("template_efficiency").high);
  CHECK(results[12].interval("d_prime_trials_correlation").value > 0.6);
  CHECK(results[12].interval("efficiency_correlation").value > 0.7);

  const std::vector<Result> untold =
      simulated_results(feature_study("feedback: {each_trial: none}", analysis), "learner");
  CHECK(untold.at(11).interval("d_prime").low < untold[0].interval("d_prime").high);
}

TEST_CASE("with two intervals, the ideal observer's d' is that of one interval") {
  const Result result =
      simulated_results(feature_study("sessions: 1\nprocedure: {kind: constant, trials: 3000}\n"
                                      "task: {kind: forced_choice, target: A}\n"
                                      "stimuli: {A: {rms: 2%, constant_rms: 0}}",
                                      "classification_image"),
                        "ideal")
          .at(0);
  const double ideal = std::sqrt(20) * 2 / 7.5;
  CHECK(result.interval("ideal_d_prime").value == doctest::Approx(ideal).epsilon(1e-4));
  CHECK(std::abs(result.interval("d_prime").value - ideal) < 0.11);
  CHECK(result.interval("plain_template_efficiency").value > 0.99);
}

TEST_CASE("in uneven noise, the ideal observer reads high, and a template of 0.6 near that") {
  const CheckedProtocol study =
      feature_study("sessions: 2\nphases: [{sessions: 2, set: {inside: 5, outside: 1}}]",
                    "{kind: classification_image, by: session}", "feature-reliability");
  CHECK(simulated_results(study, "ideal").at(0).interval("template_efficiency").value > 0.8);
  constexpr int subjects = 12;
  double mean = 0;
  for (int seed = 0; seed < subjects; ++seed) {
    mean += simulated_results(study, "{kind: template, efficiency: 0.6}", seed)
                .at(0)
                .interval("template_efficiency")
                .value /
            subjects;
  }
  CHECK(std::abs(mean - 0.6) < 0.12);
}

TEST_CASE("the learning curves mark where a phase begins") {
  const std::vector<Result> results =
      simulated_results(feature_study("sessions: 3\nphases: [{sessions: 2}, {sessions: 1}]",
                                      "{kind: classification_image, by: session}"),
                        "learner");
  const std::vector<Guide>& guides = std::get<Plot>(results.at(3).figures.at(0).content).guides;
  REQUIRE(guides.size() == 1);
  CHECK(guides[0].value == 600.5);
  CHECK(guides[0].name == "phase 2 begins");
}

}  // namespace dipper
