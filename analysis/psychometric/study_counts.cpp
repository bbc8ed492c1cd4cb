#include "analysis/psychometric/study_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "analysis/fits/log_scale.hpp"
#include "analysis/level_unit.hpp"
#include "core/text.hpp"
#include "protocols/procedures/staircase.hpp"

namespace dipper {
namespace {

/// Whether levels, in rising order, are contrasts or are spaced in ratios. Those get the Weibull,
/// because on a linear scale the interval of a low threshold would reach below 0.
bool are_magnitudes(std::vector<double> levels, Unit unit) {
  if (levels.front() < 0 || unit == Unit::decibels) return false;
  std::erase(levels, 0);
  return unit == Unit::fraction || suits_log_axis(levels);
}

bool procedure_varies(const Observation& trial, const std::string& variable) {
  const Protocol& protocol = *trial.sitting->protocol;
  return variable == protocol.arrangement.vary &&
         !protocol.procedures[trial.record.plan.condition - 1]->levels().empty();
}

}  // namespace

Measure value_on(const Observation& trial, const std::string& variable) {
  const std::optional<Measure> measure = trial.measure_of(variable);
  if (!measure) throw std::runtime_error(quote(variable) + " is not a quantity on every trial");
  return *measure;
}

std::vector<Count> counts_of(const Observations& trials, const std::string& variable,
                             const std::string& response) {
  std::vector<Count> counts;
  counts.reserve(trials.size());
  for (const Observation* trial : trials) {
    const Protocol& protocol = *trial->sitting->protocol;
    const TrialRecord& record = trial->record;
    const std::string counted =
        response.empty() ? protocol.procedures[record.plan.condition - 1]->traits().response
                         : response;
    const bool absent = protocol.task.is_detection && record.plan.alternative != 0;
    const bool success = counted.empty() ? record.correct != absent : record.response == counted;
    counts.push_back(
        {absent ? Count::blank : value_on(*trial, variable).value, success ? 1.0 : 0, 1});
  }
  return counts;
}

Unit unit_of(const Observations& trials, const std::string& variable) {
  // A trial keeps the procedure's 5% as 0.05, and its 36 arcsec as 0.01 deg.
  if (procedure_varies(*trials.back(), variable))
    return level_unit(*trials.back()->sitting->protocol);
  for (const Observation* trial : trials) {
    const Node* value = trial->record.plan.variables.map().find(variable);
    const Unit unit = value != nullptr ? written_unit(value->text) : Unit::none;
    if (unit != Unit::none) return unit;  // 0 is written without one
  }
  return Unit::none;
}

PsychometricModel model_for(const Protocol& protocol, int condition, const std::string& response) {
  const Procedure::Traits traits = protocol.procedures[condition]->traits();
  PsychometricModel model{.sigmoid = traits.logarithmic ? Sigmoid::weibull : Sigmoid::normal,
                          .decreasing = traits.decreasing};
  if (!protocol.task.is_detection) {
    model.equal_asymptotes = !response.empty() || seeks_match(protocol, traits);
    if (!model.equal_asymptotes)
      model.guess = 1.0 / static_cast<double>(protocol.task.alternatives.size());
  }
  model.adaptive = traits.adaptive;
  model.staircase = replay_staircase(*protocol.procedures[condition], {}).has_value();
  const std::vector<Measure> levels = protocol.procedures[condition]->levels();
  std::vector<double> values(levels.size());
  std::ranges::transform(levels, values.begin(), &Measure::value);
  if (!model.equal_asymptotes && !levels.empty() && are_magnitudes(values, levels.back().unit))
    model.sigmoid = Sigmoid::weibull;
  return model;
}

PsychometricModel model_for(const Observations& trials, const std::string& variable,
                            const std::string& response) {
  const Observation& last = *trials.back();
  const PsychometricModel usual =
      model_for(*last.sitting->protocol, last.record.plan.condition - 1, response);
  if (procedure_varies(last, variable)) return usual;
  std::set<double> values;
  for (const Observation* trial : trials) values.insert(value_on(*trial, variable).value);
  const bool weibull = !usual.equal_asymptotes &&
                       are_magnitudes({values.begin(), values.end()}, unit_of(trials, variable));
  return {.sigmoid = weibull ? Sigmoid::weibull : Sigmoid::normal,
          .guess = usual.guess,
          .equal_asymptotes = usual.equal_asymptotes};
}

std::vector<std::string> read_grouping_along(Fields& fields, const Protocol* protocol,
                                             const std::vector<std::string>& along) {
  std::vector<std::string> by = read_grouping(fields, protocol, "condition");
  if (protocol == nullptr) return by;
  if (!fields.has("by") && protocol->phases.size() > 1) by.emplace_back("phase");
  const std::vector<std::string> names = protocol->conditions.front().keys();
  const auto is_along = [&](const std::string& name) {
    return std::ranges::count(along, name) > 0;
  };
  const auto condition = std::ranges::find(by, "condition");
  if (condition != by.end() && std::ranges::any_of(names, is_along))
    by.insert(by.erase(condition), names.begin(), names.end());
  std::erase_if(by, is_along);
  return by;
}

void check_variable(Fields& fields, std::string_view field, const std::string& variable,
                    const Protocol& protocol) {
  const std::vector<std::string> known = protocol.variable_names();
  if (std::ranges::count(known, variable) > 0) return;
  if (variable == protocol.arrangement.vary) {
    fields.mistake(field, "this analysis needs levels, and the procedure varies nothing",
                   "Give the procedure `levels`, or remove the analysis");
  } else {
    fields.mistake(field, quote(variable) + " is not one of the protocol's variables",
                   fmt::format("Name it with `{}`. {}", field, suggest(variable, known)));
  }
}

}  // namespace dipper
