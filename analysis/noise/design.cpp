#include "analysis/noise/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace dipper {
namespace {

bool is_loose(const Interval& beta) {
  constexpr double widest_ratio = 3;
  return !(beta.high <= widest_ratio * beta.low);
}

std::string what_is_known(std::string_view name, const Interval& beta) {
  const auto text = [](double value) { return Measure{value}.label(); };
  if (!std::isfinite(beta.high)) {
    return beta.low > 0 ? fmt::format("{} is known only to be above {}", name, text(beta.low))
                        : fmt::format("{} could have any size", name);
  }
  return fmt::format("{} could be anything from {} to {}", name, text(beta.low), text(beta.high));
}

std::string advice_for(bool early, std::span<const NoiseCondition> conditions,
                       ModelSettings::Kind model) {
  const auto any_quiet = [&](bool pedestal) {
    return std::ranges::any_of(conditions, [&](const NoiseCondition& condition) {
      return condition.pedestal == pedestal && !condition.noisy;
    });
  };
  if (model == ModelSettings::Kind::linear) {
    return fmt::format("Add, or run more of, a target {}, without external noise",
                       early ? "near 3 cpd" : "above 15 cpd or below 1 cpd");
  }
  // Early noise passes where the transducer is steep: at zero contrast if it only saturates, and
  // just above the detection threshold if it first accelerates.
  if (model == ModelSettings::Kind::gain_control && early) {
    return "Add, or run more of, a pedestal near the detection threshold, without external noise";
  }
  if (early && !any_quiet(false))
    return "Add a detection condition: no pedestal and no external noise";
  if (!early && !any_quiet(true)) return add_pedestal_advice;
  return fmt::format("Run more trials near threshold {}, without external noise",
                     early ? "in detection" : "on a pedestal, or raise the pedestal");
}

}  // namespace

void report_betas(Result& result, const Interval& early, const Interval& late,
                  std::span<const NoiseCondition> conditions, ModelSettings::Kind model) {
  result.estimates.push_back(Estimate::of("beta_early", "beta early", early));
  result.estimates.push_back(Estimate::of("beta_late", "beta late", late));
  for (const bool is_early : {false, true}) {
    if (!is_loose(is_early ? early : late)) continue;
    result.undetermined(fmt::format(
        "these data do not separate the two noises: {}. {}.",
        is_early ? what_is_known("beta_early", early) : what_is_known("beta_late", late),
        advice_for(is_early, conditions, model)));
  }
}

Plot beta_surface(HeatMap map, double early, double late) {
  Plot plot{{.label = "beta late", .logarithmic = true},
            {.label = "beta early", .logarithmic = true}};
  if (late >= map.x.front() && late <= map.x.back() && early >= map.y.front() &&
      early <= map.y.back()) {
    plot.series.push_back({.name = "fit", .style = Series::Style::mark, .x = {late}, .y = {early}});
  }
  plot.heat_map = std::move(map);
  return plot;
}

}  // namespace dipper
