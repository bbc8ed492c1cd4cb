#include <cmath>

#include "analysis/psychometric/options.hpp"
#include "core/text.hpp"

namespace dipper {

PsychometricOptions::PsychometricOptions(Fields& fields)
    : has_sigmoid_(fields.has("sigmoid")),
      has_direction_(fields.has("decreasing")),
      has_adaptive_(fields.has("adaptive")) {
  const auto rate = [&](const Field& field) -> std::optional<double> {
    const auto value = fields.maybe<Fraction>(field);
    return value ? std::optional(value->value) : std::nullopt;
  };
  read_task(fields);
  chosen_.sigmoid = static_cast<Sigmoid>(fields.choice(
      {"sigmoid",
       "The function's shape. In a study, contrasts and levels in ratios get the Weibull instead.",
       "normal"},
      sigmoid_names()));
  chosen_.decreasing =
      fields.get<bool>({"decreasing", "The function falls as the level rises.", "false"});
  criterion_ = rate({"criterion",
                     "The proportion, such as 75%, at which the threshold is given. The default "
                     "is halfway between the asymptotes.",
                     required,
                     {0.001, 0.999}});
  chosen_.lapse = rate({"lapse", "Fixes the lapse rate.", required, {0, 0.49}});
  guess_ = rate({"guess", "Fixes the guess rate.", required, {0, 0.5}});
  chosen_.overdispersion = rate(
      {"overdispersion", "Fixes the overdispersion; 0 gives the binomial.", required, {0, 0.99}});
  chosen_.adaptive = fields.get<bool>(
      {"adaptive", "The levels came from a staircase or the like, which needs other priors.",
       "false"});
  const auto range = fields.maybe<std::vector<Measure>>(
      {"range",
       "Two levels between which the threshold was expected. The default is those tested."});
  if (range && range->size() == 2 && range->front().value < range->back().value) {
    chosen_.range = {range->front().value, range->back().value};
  } else if (range && fields.sound()) {
    fields.mistake("range", "the range needs two levels", "Give the lowest, and then the highest");
  }
  compare_ = fields
                 .maybe<std::string>({"compare",
                                      "A name to group by. Each of its values is compared with "
                                      "the first."})
                 .value_or("");
  if (guess_ && chosen_.equal_asymptotes) {
    fields.mistake("guess", "with equal asymptotes the guess rate is the lapse rate",
                   "Fix `lapse` instead");
  }
  if (const auto floor = guess_ ? guess_ : chosen_.guess; criterion_ && *criterion_ <= floor) {
    fields.mistake("criterion", "the criterion is not above the guess rate",
                   "Choose one above " + Measure{*floor, Unit::fraction}.label());
  }
}

void PsychometricOptions::read_task(Fields& fields) {
  const auto task = fields.maybe<std::string>(
      {"task",
       "2afc, 3afc and so on, in which the guess rate is chance; yes-no, in which it is fitted; or "
       "equal-asymptote, in which it is the lapse rate."});
  has_task_ = task.has_value();
  const std::string word = lower(task.value_or("yes-no"));
  const auto choices =
      word.ends_with("afc") ? parse_number(word.substr(0, word.size() - 3)) : std::nullopt;
  if (choices && *choices >= 2 && *choices == std::floor(*choices)) {
    chosen_.guess = 1 / *choices;
  } else if (word == "equal-asymptote") {
    chosen_.equal_asymptotes = true;
  } else if (word != "yes-no") {
    fields.mistake("task", quote(*task) + " is not a task",
                   "Write 2afc, 3afc and so on, yes-no or equal-asymptote");
  }
}

PsychometricModel PsychometricOptions::applied_to(PsychometricModel model) const {
  if (has_task_ || guess_) {
    model.guess = guess_ ? guess_ : chosen_.guess;
    model.equal_asymptotes = chosen_.equal_asymptotes;
  }
  if (has_sigmoid_) model.sigmoid = chosen_.sigmoid;
  if (has_direction_) model.decreasing = chosen_.decreasing;
  if (has_adaptive_) model.adaptive = chosen_.adaptive;
  model.range = chosen_.range;
  model.lapse = chosen_.lapse;
  model.overdispersion = chosen_.overdispersion;
  return model;
}

}  // namespace dipper
