#include "analysis/noise/function_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/fits/log_scale.hpp"
#include "analysis/psychometric/deviance.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

namespace scored = noise_parameter;

/// The best point of a coarse grid over the betas that are free, so that the search starts near the
/// deepest optimum.
Optimum fit_from_grid(const ScoringProblem& problem, const Scored& typical) {
  const auto tries = [&](std::size_t index) {
    std::vector<double> values{problem.low[index]};
    if (problem.low[index] == problem.high[index]) return values;
    values.clear();
    for (int step = -5; step <= 2; ++step) values.push_back(typical[index] + step);
    return values;
  };
  Scored at = typical;
  at[scored::decision] -= 2;
  at[scored::lapse] = 0.02;
  for (std::size_t i = 0; i < most_scored; ++i)
    at[i] = std::clamp(at[i], problem.low[i], problem.high[i]);
  Scored start = at;
  double least = INFINITY;
  for (const double early : tries(scored::early)) {
    for (const double late : tries(scored::late)) {
      at[scored::early] = early;
      at[scored::late] = late;
      const double cost = problem.score(at).cost;
      if (cost < least) start = at;
      least = std::min(least, cost);
    }
  }
  return minimise(problem, start);
}

Deviance goodness_of_fit(std::span<const NoiseCell> cells, const NoisyObserver& observer,
                         int fitted) {
  std::vector<Level> levels;
  std::vector<double> predicted;
  for (const NoiseCell& cell : cells) {
    const auto [level, correct, trials] = cell.count;
    levels.push_back({level, correct, trials, {{correct, trials}}});
    predicted.push_back(1 - observer.predict(cell.terms).wrong);
  }
  return deviance_of(levels, predicted, fitted);
}

/// Why the answers to the targets cannot measure any noise; empty if they may.
std::string flaw_in_answers(const Count& answers) {
  constexpr double least_trials = 40;
  if (answers.trials < least_trials) {
    return fmt::format("only {} showed a target. The fit needs at least {}.",
                       count_of(std::lround(answers.trials), "trial"), least_trials);
  }
  if (answers.successes == answers.trials)
    return "every answer was right, so no noise shows. Add lower levels.";
  if (proportion(answers.successes, answers.trials).low <= 0.5)
    return "the answers were no better than chance. Add higher levels.";
  return "";
}

/// The p value of leaving out a noise. Its size then lies on a limit, which halves the usual tail.
double p_without(const Optimum& fewer, const Optimum& both, double dispersion) {
  return normal_cdf(
      -std::sqrt(std::max(0.0, 2 * (fewer.score.cost - both.score.cost)) / dispersion));
}

void add_nuisances(Result& result, const ScoringProblem& problem, const Optimum& best,
                   double rise) {
  const auto interval = [&](std::size_t index) -> Interval {
    if (problem.low[index] == problem.high[index]) return {best.at[index], NAN, NAN};
    const Interval found = profile(problem, best, index, rise);
    if (index == scored::decision) return found;
    return {found.value, std::max(found.low, problem.low[index]),
            std::min(found.high, problem.high[index])};
  };
  const auto add = [&](const char* name, const char* label, const Interval& value, Unit unit) {
    result.estimates.push_back(std::isnan(value.low)
                                   ? Estimate{.name = name, .value = value.value, .unit = unit}
                                   : Estimate::of(name, label, value, unit));
  };
  if (best.at[scored::decision] > scored::absent)
    add("decision_noise", "decision noise", exponential(interval(scored::decision)), Unit::none);
  add("lapse", "lapse", interval(scored::lapse), Unit::fraction);
  add("exponent", "d' exponent", exponential(interval(scored::exponent)), Unit::none);
}

/// A target makes a little late noise of its own, so many trials of detection can give beta_late a
/// narrow interval. That rests on the transducer's toe, which is the model's least known part.
void doubt_detection_alone(Result& result, std::span<const NoiseCondition> conditions) {
  const bool early_leads =
      std::ranges::equal(result.find("early_share")->value.values,
                         result.find("late_share")->value.values, std::greater());
  if (!early_leads || std::ranges::any_of(conditions, &NoiseCondition::pedestal)) return;
  result.undetermined(fmt::format(
      "these data do not separate the two noises: early noise leads in every condition, so "
      "beta_late rests only on the shape of the functions. {}.",
      add_pedestal_advice));
}

std::string noise_finding(const Result& result, double p_early_only, double p_late_only) {
  constexpr double significant = 0.05;
  const bool needs_late = p_early_only < significant;
  const bool needs_early = p_late_only < significant;
  return fmt::format("Early noise has a beta of {}, and late noise of {}. {}",
                     to_label(result.interval("beta_early")),
                     to_label(result.interval("beta_late")),
                     needs_early && needs_late ? "Neither alone accounts for the data."
                     : needs_early             ? "Early noise alone accounts for the data as well."
                     : needs_late              ? "Late noise alone accounts for the data as well."
                                               : "Either alone accounts for the data as well.");
}

}  // namespace

Result fit_noise_to_functions(std::span<const NoiseCell> cells,
                              std::span<const NoiseCondition> conditions,
                              const NoiseFitSettings& settings, const Axis& level) {
  Result result;
  Count answers;
  for (const NoiseCell& cell : cells) {
    if (cell.terms.signal > 0) answers += cell.count;
  }
  if (const std::string flaw = flaw_in_answers(answers); !flaw.empty())
    return result.undetermined(flaw);

  const ScoringProblem problem = noise_problem(cells, settings);
  const Scored typical = typical_noise(cells);
  const Optimum early_only = fit_from_grid(problem.holding(scored::late, scored::absent), typical);
  const Optimum late_only = fit_from_grid(problem.holding(scored::early, scored::absent), typical);
  Optimum best = fit_from_grid(problem, typical);
  for (const Optimum* rival : {&early_only, &late_only}) {
    if (rival->score.cost < best.score.cost - 1e-3) best = minimise(problem, rival->at);
  }
  const RivalObservers fits{
      {best.at, settings.known}, {early_only.at, settings.known}, {late_only.at, settings.known}};

  int fitted = 0;
  for (std::size_t i = 0; i < most_scored; ++i) fitted += problem.low[i] < problem.high[i] ? 1 : 0;
  const Deviance fit = goodness_of_fit(cells, fits.both, fitted);
  const double dispersion = fit.p < 0.01 ? fit.value / fit.expected : 1;
  if (dispersion > 1) {
    result.warnings.push_back(fmt::format(
        "the {} model does not describe these data: the deviance is {:.0f} where {:.0f} is "
        "expected. The betas are only its nearest account of them. Intervals are {:.2g} times "
        "wider for it.",
        settings.model.name(), fit.value, fit.expected, std::sqrt(dispersion)));
  }
  const double rise = dispersion * z95 * z95 / 2;
  report_betas(result, exponential(profile(problem, best, scored::early, rise)),
               exponential(profile(problem, best, scored::late, rise)), conditions,
               settings.model.kind);
  add_nuisances(result, problem, best, rise);
  result.estimates.push_back(fit.estimate());
  const auto add_rival = [&](const char* name, const char* label, const Optimum& rival,
                             std::size_t kept) {
    const double p = p_without(rival, best, dispersion);
    result.estimates.push_back({.name = name,
                                .label = label,
                                .value = fit.value + 2 * (rival.score.cost - best.score.cost),
                                .more = {{"p", p}, {"beta", std::exp(rival.at[kept])}}});
    return p;
  };
  const double p_early =
      add_rival("deviance_early_only", "deviance, early only", early_only, scored::early);
  const double p_late =
      add_rival("deviance_late_only", "deviance, late only", late_only, scored::late);
  result.estimates.push_back({"trials", "", answers.trials});
  illustrate_noise_fit(result, cells, conditions, fits, level);
  if (result.status == Status::ok && settings.model.kind == ModelSettings::Kind::pyramid)
    doubt_detection_alone(result, conditions);
  if (result.status == Status::ok) result.finding = noise_finding(result, p_early, p_late);
  return result;
}

}  // namespace dipper
