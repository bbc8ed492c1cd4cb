#include <doctest/doctest.h>

#include "analysis/psychometric/fit_result.hpp"
#include "tests/analysis/psychometric/simulated_counts.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

const PsychometricModel two_choices{.guess = 0.5};

std::vector<Count> counts_of_fifty(const std::vector<double>& successes) {
  std::vector<Count> counts;
  counts.reserve(successes.size());
  for (const double one : successes)
    counts.push_back({static_cast<double>(counts.size() + 1), one, 50});
  return counts;
}

std::string cause_for(const std::vector<double>& successes,
                      const PsychometricModel& model = two_choices) {
  return fit_psychometric(counts_of_fifty(successes), model).undetermined;
}

bool within_three_sd(const Interval& interval, double truth) {
  return std::abs(interval.value - truth) < 3 * (interval.high - interval.low) / (2 * z95);
}

}  // namespace

TEST_CASE("data that cannot fix a threshold say why") {
  CHECK(contains(cause_for({}), "no trials"));
  CHECK(contains(cause_for({38}), "single level"));
  CHECK(contains(cause_for({50, 50, 50, 50}), "all answers are correct"));
  CHECK(contains(cause_for({0, 0, 0}), "no answer is correct"));
  CHECK(contains(cause_for({0, 0, 0}, {}), "all answers are the same"));
  CHECK(contains(cause_for({24, 27, 22, 26, 25}), "above chance"));
  CHECK(contains(cause_for({24, 27, 22, 26, 25}, {.equal_asymptotes = true}),
                 "no more than by chance"));
  CHECK(contains(cause_for({47, 48, 47, 49, 48}), "below the lowest level"));
  CHECK(contains(cause_for({1, 0, 2, 5, 12}, {}), "above the highest level"));
  CHECK(contains(cause_for({50, 48, 40, 30, 25}), "fall as the level rises"));
  CHECK(contains(cause_for({25, 30, 40, 48, 50}, {.decreasing = true, .guess = 0.5}),
                 "rise with the level"));
  CHECK(cause_for({38, 37, 38, 37, 38, 37}) != "");
  CHECK(cause_for({25, 30, 40, 48, 50}) == "");
  const std::vector<Count> negative{{-1, 25, 50}, {1, 40, 50}, {2, 50, 50}};
  CHECK(
      contains(fit_psychometric(negative, {.sigmoid = Sigmoid::weibull}).undetermined, "below 0"));
}

TEST_CASE("counts of yes that are fitted as a forced choice get no threshold") {
  CHECK(contains(cause_for({1, 5, 17, 34, 46, 50}), "--task yes-no"));
  CHECK(contains(cause_for({50, 46, 34, 17, 5, 1}, {.decreasing = true, .guess = 0.5}),
                 "--task yes-no"));
  CHECK(cause_for({1, 5, 17, 34, 46, 50}, {}) == "");
  CHECK(cause_for({17, 26, 33, 42, 48, 50}) == "");
}

TEST_CASE("an interval that reaches 0 among positive levels points to the Weibull") {
  const auto advised = [](const std::vector<double>& successes, double shift,
                          const PsychometricModel& model) {
    std::vector<Count> counts = counts_of_fifty(successes);
    for (Count& count : counts) count.level += shift;
    int found = 0;
    for (const std::string& warning : fit_group({}, counts, model, {}, {}).result.warnings)
      found += contains(warning, "--sigmoid weibull") ? 1 : 0;
    return found == 1;
  };
  CHECK(advised({34, 43, 47, 49, 50}, -0.9, two_choices));
  CHECK(advised({44, 47, 48, 49, 50}, -0.9, two_choices));
  CHECK(!advised({34, 43, 47, 49, 50}, -2, two_choices));
  CHECK(!advised({34, 43, 47, 49, 50}, 10, two_choices));
  CHECK(!advised({34, 43, 47, 49, 50}, -0.9, {.sigmoid = Sigmoid::weibull, .guess = 0.5}));
}

TEST_CASE("an observer who only guesses is hardly ever given a threshold") {
  int given = 0;
  for (int run = 0; run < 300; ++run) {
    const auto counts =
        simulated_counts(two_choices, {100, 1, 0, 0.5}, even_levels(1, 6, 6), 20, Key(run));
    given += fit_psychometric(counts, two_choices).undetermined.empty() ? 1 : 0;
  }
  CHECK(given <= 6);
}

TEST_CASE(
    "flat answers at an adaptive run's levels get no point of equality, and a staircase does") {
  const PsychometricModel model{.equal_asymptotes = true, .adaptive = true};
  int flat_given = 0;
  int tracked = 0;
  for (int run = 0; run < 100; ++run) {
    const auto flat = simulated_counts({}, {100, 1, 0, 0.5}, even_levels(1, 10, 10), 40, Key(run));
    flat_given += fit_psychometric(flat, model).undetermined.empty() ? 1 : 0;
    std::vector<Count> track;
    for (double level = 2; track.size() < 40; level += 0.5 - track.back().successes) {
      const auto trial = static_cast<std::uint32_t>(track.size());
      track.push_back({level, Key(run).normal(trial) < level ? 1.0 : 0, 1});
    }
    tracked += fit_psychometric(track, model).undetermined.empty() ? 1 : 0;
  }
  CHECK(flat_given <= 6);
  CHECK(tracked >= 97);
}

TEST_CASE("each sigmoid recovers its own observer, rising or falling, in each task") {
  for (int i = 0; i < 6; ++i) {
    for (PsychometricModel model :
         {PsychometricModel{.guess = 0.25}, {.equal_asymptotes = true}, {}}) {
      model.sigmoid = static_cast<Sigmoid>(i);
      model.decreasing = model.equal_asymptotes == (i % 2 == 0);
      CAPTURE(i);
      const Curve truth{model.x_of(5), model.logarithmic() ? 1.0 : 4, 0.03,
                        model.guess.value_or(model.equal_asymptotes ? 0.03 : 0.1)};
      const PsychometricFit fit = fit_psychometric(
          simulated_counts(model, truth, even_levels(0, 12, 17), 2000, Key(i)), model);
      REQUIRE(fit.undetermined == "");
      CHECK(std::abs(fit.threshold.value - 5) < 0.1);
      CHECK(within_three_sd(fit.width, truth.width));
      CHECK(std::abs(fit.lapse.value - 0.03) < 0.012);
      CHECK(std::abs(fit.guess.value - truth.guess) < 0.02);
      const double at_criterion = fit.threshold_at(0.8).value;
      CHECK(std::abs(model.psi(truth, model.x_of(at_criterion)) - 0.8) < 0.02);
    }
  }
}

TEST_CASE(
    "the fit follows a change of the levels' unit, origin or direction, and ignores their order") {
  const std::vector<Count> counts = counts_of_fifty({24, 29, 35, 46, 49, 50});
  const PsychometricFit plain = fit_psychometric(counts, two_choices);
  for (const double factor : {1e-9, 1e9, -3.0}) {
    std::vector<Count> moved(counts.rbegin(), counts.rend());
    for (Count& count : moved) count.level = factor * (count.level + 100);
    const PsychometricFit fit = fit_psychometric(moved, {.decreasing = factor < 0, .guess = 0.5});
    const double low = (factor < 0 ? fit.threshold.high : fit.threshold.low) / factor - 100;
    CHECK(low == doctest::Approx(plain.threshold.low).epsilon(1e-4));
    CHECK(fit.width.high / std::abs(factor) == doctest::Approx(plain.width.high).epsilon(1e-4));
  }
  CHECK(fit_psychometric(counts, two_choices).threshold.low == plain.threshold.low);
}

TEST_CASE("single trials are pooled by level, and thousands of distinct levels are no obstacle") {
  const std::vector<Count> counts = counts_of_fifty({24, 29, 35, 46, 49, 50});
  std::vector<Count> singles;
  for (int trial = 0; trial < 50; ++trial) {
    for (const Count& count : counts)
      singles.push_back({count.level, trial < count.successes ? 1.0 : 0, 1});
  }
  CHECK(fit_psychometric(singles, two_choices).threshold.high ==
        fit_psychometric(counts, two_choices).threshold.high);

  const auto many =
      simulated_counts(two_choices, {5, 4, 0.02, 0.5}, even_levels(0, 10, 20'000), 1, Key(1));
  const PsychometricFit fit = fit_psychometric(many, two_choices);
  CHECK(fit.levels.size() <= 2 * most_distinct_levels);
  CHECK(within_three_sd(fit.threshold, 5));
  CHECK(within_three_sd(fit.width, 4));
  CHECK(fit.threshold.high - fit.threshold.low < 0.35);
}

TEST_CASE("a criterion at the halfway point gives the threshold itself") {
  const PsychometricFit fit =
      fit_psychometric(counts_of_fifty({24, 29, 35, 46, 49, 50}), {.guess = 0.5, .lapse = 0.02});
  const PosteriorSummary at = fit.threshold_at(0.74);
  const double tolerance = 0.01 * (fit.threshold.high - fit.threshold.low);
  CHECK(std::abs(at.low - fit.threshold.low) < tolerance);
  CHECK(std::abs(at.high - fit.threshold.high) < tolerance);
  CHECK(fit.lapse.low == 0.02);
  CHECK(fit.lapse.high == 0.02);
  CHECK(std::isinf(fit.threshold_at(0.99).value));
}

TEST_CASE("intervals cover observers whose lapses and overdispersion are as the model expects") {
  constexpr int runs = 600;
  int covered = 0;
  int fitted = 0;
  for (int run = 0; run < runs; ++run) {
    const Key key = Key(7) / run;
    const Curve truth{3.5 + 3 * key.uniform(0), 2 + 5 * key.uniform(1),
                      simulated_rate(key.uniform(2), 0.5), 0.5};
    const PsychometricFit fit =
        fit_psychometric(simulated_counts(two_choices, truth, even_levels(1, 9, 9), 60,
                                          key / "trials", simulated_rate(key.uniform(3), 1)),
                         two_choices);
    if (!fit.undetermined.empty()) continue;
    ++fitted;
    covered += covers_value(fit.threshold, truth.threshold) ? 1 : 0;
  }
  CHECK(fitted > 0.85 * runs);
  CHECK(std::abs(1.0 * covered / fitted - 0.955) < 0.028);
}

TEST_CASE("the goodness of fit passes a binomial observer, and catches an unstable one") {
  constexpr int runs = 200;
  int false_alarms = 0;
  int caught = 0;
  int median = 0;
  for (int run = 0; run < runs; ++run) {
    const auto p_for = [&](double overdispersion) {
      const auto counts = simulated_counts(two_choices, {5, 5, 0.02, 0.5}, even_levels(1, 9, 16),
                                           60, Key(run), overdispersion);
      return fit_psychometric(counts, two_choices).deviance.p;
    };
    const double p = p_for(0);
    false_alarms += p < 0.05 ? 1 : 0;
    median += p < 0.5 ? 1 : 0;
    caught += run < 40 && p_for(0.25) < 0.05 ? 1 : 0;
  }
  CHECK(false_alarms <= 0.09 * runs);
  CHECK(std::abs(median - runs / 2) < 0.13 * runs);
  CHECK(caught >= 32);
}

TEST_CASE("the difference of two Gaussian posteriors has their summed variance") {
  const auto group = [](const char* name, double mean, double sd) {
    FittedGroup fitted{
        {.group = {{"eye", name}},
         .estimates = {Estimate::of("threshold", "", {mean, mean, mean}), {"width", "", 1.0}}}};
    for (int i = 0; i < 4096; ++i)
      fitted.thresholds.push_back(mean + sd * normal_quantile((i + 0.5) / 4096));
    fitted.widths = fitted.thresholds;
    return fitted;
  };
  const auto results =
      compare_groups(std::vector{group("left", 10, 0.3), group("right", 10.5, 0.4)}, "eye");
  REQUIRE(results.size() == 1);
  const Interval difference = results[0].interval("threshold_difference");
  CHECK(std::abs(difference.value - 0.5) < 0.01);
  CHECK(std::abs(difference.low - (0.5 - z95 * 0.5)) < 0.015);
  CHECK(std::abs(difference.high - (0.5 + z95 * 0.5)) < 0.015);
  CHECK(std::abs(results[0].find("threshold_difference")->more[0].second.values[0] -
                 normal_cdf(1)) < 0.005);
  CHECK(std::abs(results[0].interval("threshold_ratio").value - 1.05) < 0.002);
}

}  // namespace dipper
