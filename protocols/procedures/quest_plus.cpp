// QUEST+ for one psychometric function in each condition.
#include <fmt/core.h>

#include "core/statistics.hpp"
#include "protocols/procedures/quest_model.hpp"

namespace dipper {
namespace {

double normal_rise(const QuestModel::Shape& shape, double x) {
  return normal_cdf((x - shape[0]) / shape[1]);
}

std::shared_ptr<const Procedure> read_quest_plus(Fields& fields) {
  const std::vector<Measure> levels = read_quest_levels(fields);
  const Unit unit = levels.empty() ? Unit::none : levels.back().unit;
  const double range = levels.size() < 2 ? 1 : levels.back().value - levels.front().value;
  const bool weibull =
      fields.choice(
          {"function",
           "weibull, of the level's ratio to the threshold; or normal, of their difference.",
           "weibull"},
          {"weibull", "normal"}) == 0;
  QuestModel model{.shape =
                       [](const double* at) {
                         return QuestModel::Shape{at[0], at[1]};
                       },
                   .rise = weibull ? weibull_rise : normal_rise,
                   .logarithmic = weibull};

  std::vector<double> thresholds{levels.empty() ? 1 : levels.front().value};
  for (std::size_t i = 1; i < levels.size(); ++i) thresholds.push_back(levels[i].value);
  thresholds = read_grid(fields,
                         {"threshold",
                          "The thresholds that are possible: the Weibull's 63% point, or the "
                          "normal's mean. The default is the levels.",
                          required, weibull && unit != Unit::decibels ? positive : Range{}},
                         unit, thresholds);
  const std::vector<double> slopes =
      read_grid(fields,
                {"slope", "The Weibull's exponent, or a grid. The default is 5 from 1.5 to 6.",
                 required, positive},
                Unit::none, ratio_grid(1.5, 6, 5));
  const std::vector<double> sds = read_grid(
      fields,
      {"sd", "The normal's sd, or a grid. The default is 9 from 1/100 to 1/2 of the levels' range.",
       required, positive},
      unit, ratio_grid(range / 100, range / 2, 9));
  if (fields.has(weibull ? "sd" : "slope")) {
    fields.mistake(weibull ? "sd" : "slope", "the Weibull has a `slope`, and the normal an `sd`",
                   "Use the other field, or the other `function`");
  }
  model.in_words = fmt::format(
      "a {} function with {}, {}", weibull ? "Weibull" : "cumulative normal",
      grid_in_words("threshold", thresholds, unit),
      weibull ? grid_in_words("exponent", slopes, Unit::none) : grid_in_words("sd", sds, unit));
  for (double& threshold : thresholds) threshold = model.x_of({threshold, unit});
  model.grid = {thresholds, weibull ? slopes : sds};
  return quest_procedure(std::move(model), levels, fields);
}

}  // namespace

ProcedureKind quest_plus_kind() {
  return {"quest_plus",
          "QUEST+: each level is the one expected to tell most about the condition's psychometric "
          "function.",
          read_quest_plus};
}

}  // namespace dipper
