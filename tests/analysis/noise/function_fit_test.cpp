#include <doctest/doctest.h>

#include "tests/analysis/noise/noise_study.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

const std::vector<NoiseCell>& small_study_cells() {
  static const std::vector<NoiseCell> cells = [] {
    const CheckedProtocol checked = protocol_from(noise_study::yaml());
    return candidate_cells(*checked.protocol, noise_settings_of(*checked.protocol).model);
  }();
  return cells;
}

TEST_CASE("Method II's derivatives are those of its likelihood") {
  const auto cells = noise_study::Truth{}.answer(small_study_cells(), 50, Key(1));
  const ScoringProblem problem =
      noise_problem(cells, {.known = {.alpha_early = 1, .alpha_late = 0.5}, .fit_decision = true});
  const Scored at{-1, 0.5, 0.03, 0.2, 0};
  for (std::size_t i = 0; i < most_scored; ++i) {
    Scored above = at;
    Scored below = at;
    above[i] += 1e-6;
    below[i] -= 1e-6;
    CHECK(problem.score(at).gradient[i] ==
          doctest::Approx((problem.score(above).cost - problem.score(below).cost) / 2e-6)
              .epsilon(1e-4));
  }
}

TEST_CASE("Method II recovers the betas, the lapse rate and the exponent") {
  const noise_study::Truth truth{{0.4, 2}, 0.03, 1.8};
  const Result result = noise_study::fit(truth.answer(small_study_cells(), 2000, Key(1)));
  CHECK(result.status == Status::ok);
  CHECK(result.interval("beta_early").value / 0.4 == doctest::Approx(1).epsilon(0.02));
  CHECK(result.interval("beta_late").value / 2 == doctest::Approx(1).epsilon(0.02));
  CHECK(result.interval("lapse").value == doctest::Approx(0.03).epsilon(0.002));
  CHECK(result.interval("exponent").value == doctest::Approx(1.8).epsilon(0.03));
  CHECK(contains(result.finding, "Neither alone"));
  CHECK(result.interval("deviance_early_only").value > result.interval("deviance").value + 100);
  CHECK(result.interval("deviance_late_only").value > result.interval("deviance").value + 100);
  CHECK(result.figures.size() == 3);

  // In detection early noise leads, on a pedestal late noise does, and the shares sum to 1.
  const auto share = [&](const std::string& noise, int condition) {
    return result.find(noise + "_share")->value.values[condition];
  };
  CHECK(share("early", 0) > share("late", 0));
  CHECK(share("late", 4) > share("early", 4));
  CHECK(share("early", 7) + share("late", 7) + share("external", 7) == doctest::Approx(1));
}

TEST_CASE("Method II's intervals cover, and its test of fit is seldom false") {
  constexpr int runs = 100;
  int covered = 0;
  int rejected = 0;
  for (int run = 0; run < runs; ++run) {
    const Result result = noise_study::fit(
        noise_study::Truth{{0.4, 2}, 0.02}.answer(small_study_cells(), 60, Key(run)));
    covered += noise_study::covers(result.interval("beta_early"), 0.4) ? 1 : 0;
    covered += noise_study::covers(result.interval("beta_late"), 2) ? 1 : 0;
    rejected += result.find("deviance")->more[1].second.values[0] < 0.05 ? 1 : 0;
  }
  CHECK(covered >= 182);
  CHECK(covered <= 198);
  CHECK(rejected <= 11);
}

TEST_CASE("Method II measures decision noise, and takes known alphas") {
  const InnerNoise noise{0.25, 2, 0.5, 0, 1.5};
  const Result result = noise_study::fit(
      noise_study::Truth{noise}.answer(small_study_cells(), 20'000, Key(1)),
      {.known = {.alpha_early = 0.5}, .fit_decision = true, .lapse = 0, .exponent = 1});
  CHECK(noise_study::covers(result.interval("decision_noise"), 1.5));
  CHECK(result.interval("decision_noise").low > 1);
  CHECK(noise_study::covers(result.interval("beta_late"), 2));
  CHECK(result.interval("exponent").value == 1);
}

TEST_CASE("Method II says when its model is wrong, and widens the intervals") {
  auto cells = noise_study::Truth{}.answer(small_study_cells(), 200, Key(1));
  const Interval narrow = noise_study::fit(cells).interval("beta_late");
  for (NoiseCell& cell : cells) cell.terms.signal *= cell.condition % 2 == 0 ? 1.6 : 1 / 1.6;
  const Result result = noise_study::fit(cells);
  REQUIRE(!result.warnings.empty());
  CHECK(contains(result.warnings.back(), "does not describe these data"));
  CHECK(result.interval("beta_late").high / result.interval("beta_late").low >
        narrow.high / narrow.low);
}

TEST_CASE("no number of detection trials makes beta_late determined") {
  std::vector<NoiseCell> cells = small_study_cells();
  cells.resize(16);
  const Result result = noise_study::fit(noise_study::Truth{}.answer(cells, 20'000, Key(1)));
  CHECK(result.interval("beta_late").low > 1);
  REQUIRE(result.status == Status::undetermined);
  CHECK(contains(result.warnings.front(), "Add a discrimination condition"));
}

TEST_CASE("Method II is undetermined when the answers say nothing") {
  const auto cause = [](double correct, double total) {
    std::vector<NoiseCell> cells = small_study_cells();
    cells.resize(total > 1 ? cells.size() : 10);
    for (NoiseCell& cell : cells) cell.count += {.successes = correct, .trials = total};
    const Result result = noise_study::fit(cells);
    return result.status == Status::undetermined ? result.warnings.front() : "";
  };
  CHECK(contains(cause(20, 20), "every answer was right"));
  CHECK(contains(cause(10, 20), "chance"));
  CHECK(contains(cause(1, 1), "only 10 trials"));
}

TEST_CASE("chosen trials give narrower intervals than twice as many constant ones") {
  const auto widths = [](const Result& result) {
    const auto width = [&](const char* name) {
      return std::log(result.interval(name).high / result.interval(name).low);
    };
    return std::hypot(width("beta_early"), width("beta_late"));
  };
  const noise_study::Truth truth;
  double constant = 0;
  double chosen = 0;
  for (int run = 0; run < 6; ++run) {
    constant += widths(noise_study::fit(truth.answer(small_study_cells(), 60, Key(run))));
    const auto chooser =
        noise_chooser(small_study_cells(), Unit::fraction, {}, Key(run) / "chooser");
    chosen +=
        widths(noise_study::fit(truth.answer(small_study_cells(), *chooser, 64 * 30, Key(run))));
  }
  CHECK(chosen < constant);
}

}  // namespace
}  // namespace dipper
