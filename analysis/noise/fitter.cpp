#include "analysis/noise/fitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/level_unit.hpp"
#include "analysis/noise/function_fit.hpp"
#include "analysis/noise/threshold_fit.hpp"
#include "analysis/noise/visible_distortions.hpp"
#include "analysis/psychometric/fit.hpp"
#include "analysis/psychometric/study_counts.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

double pixels_a_degree(const Sight& sight) {
  return sight.protocol->station.scale().pixels_per_degree;
}

/// Sorts by phase, condition and level, and joins the rows that show the same stimulus.
std::vector<AnsweredSight> pooled_by_stimulus(std::vector<AnsweredSight> rows) {
  const auto order = [](const AnsweredSight& row) {
    return std::tuple(row.phase, row.condition, row.count.level,
                      std::string_view(row.sight.variables.json()));
  };
  std::ranges::stable_sort(rows, {}, order);
  std::vector<AnsweredSight> pooled;
  for (AnsweredSight& row : rows) {
    if (row.count.trials == 0) continue;
    const bool repeats = !pooled.empty() && order(pooled.back()) == order(row) &&
                         (pooled.back().sight.protocol == row.sight.protocol ||
                          pixels_a_degree(pooled.back().sight) == pixels_a_degree(row.sight));
    if (repeats) {
      pooled.back().count += row.count;
    } else {
      pooled.push_back(std::move(row));
    }
  }
  return pooled;
}

/// The runs of sorted rows that share a phase and a condition.
std::vector<std::span<const AnsweredSight>> condition_runs(std::span<const AnsweredSight> rows) {
  std::vector<std::span<const AnsweredSight>> runs;
  while (!rows.empty()) {
    const auto end = std::ranges::find_if(rows, [&](const AnsweredSight& row) {
      return row.condition != rows.front().condition || row.phase != rows.front().phase;
    });
    runs.push_back(rows.first(end - rows.begin()));
    rows = rows.subspan(runs.back().size());
  }
  return runs;
}

}  // namespace

NoiseFitter::NoiseFitter(std::shared_ptr<const Protocol> protocol, NoiseFitSettings settings,
                         StepCounter count_steps)
    : protocol_(std::move(protocol)),
      settings_(std::move(settings)),
      count_steps_(std::move(count_steps)),
      eye_(*protocol_, settings_.model) {}

Result NoiseFitter::fit_answers(std::vector<AnsweredSight> rows) const {
  rows = pooled_by_stimulus(std::move(rows));
  if (settings_.method != NoiseFitSettings::Method::functions) return fit_thresholds_of(rows);
  if (rows.size() > most_stimuli) {
    throw BadInput(protocol_->timeline.place,
                   fmt::format("the trials show {} different stimuli, and the fit takes at most {}",
                               rows.size(), most_stimuli),
                   "Fit each session on its own, or use the method `thresholds`");
  }
  return completed(fit_functions(rows));
}

std::vector<Seen> NoiseFitter::see(std::span<const AnsweredSight> rows) const {
  const auto key = [](const Sight& sight) {
    return std::pair(pixels_a_degree(sight), sight.variables.json());
  };
  std::vector<Sight> unseen;
  std::unique_lock lock(mutex_);
  for (const AnsweredSight& row : rows) {
    if (!seen_.contains(key(row.sight))) unseen.push_back(row.sight);
  }
  lock.unlock();  // a thread that waits in parallel_for may take up another fit
  const std::vector<Seen> fresh = see_all(eye_, unseen);
  lock.lock();
  for (std::size_t i = 0; i < fresh.size(); ++i) seen_.emplace(key(unseen[i]), fresh[i]);
  std::vector<Seen> all;
  all.reserve(rows.size());
  for (const AnsweredSight& row : rows) all.push_back(seen_.at(key(row.sight)));
  return all;
}

Result NoiseFitter::fit_functions(std::span<const AnsweredSight> rows) const {
  const std::vector<Seen> seen = see(rows);
  std::vector<NoiseCondition> conditions;
  std::vector<NoiseCell> cells;
  for (const auto run : condition_runs(rows)) {
    const Seen& last = seen[cells.size() + run.size() - 1];
    for (const AnsweredSight& row : run) {
      cells.push_back({seen[cells.size()].terms, static_cast<int>(conditions.size()), row.count});
    }
    conditions.push_back({label_of(run[0].condition, run[0].phase), last.pedestal, last.noisy});
  }
  const auto is_negative = [](const NoiseCell& cell) { return cell.count.level < 0; };
  const Axis level = Axis::of(protocol_->arrangement.vary, level_unit(*protocol_),
                              std::ranges::none_of(cells, is_negative));
  return fit_noise_to_functions(cells, conditions, settings_, level);
}

Result NoiseFitter::fit_thresholds_of(std::span<const AnsweredSight> rows) const {
  const auto runs = condition_runs(rows);
  std::vector<PsychometricFit> fits(runs.size());
  parallel_for(static_cast<int>(runs.size()), [&](int i) {
    // The Weibull is the Gumbel of a level's logarithm.
    const bool in_db = level_unit(*protocol_) == Unit::decibels;
    std::vector<Count> counts;
    for (const AnsweredSight& row : runs[i]) {
      if (in_db || row.count.level > 0) counts.push_back(row.count);
    }
    PsychometricModel model = model_for(*protocol_, runs[i][0].condition);
    model.sigmoid = in_db ? Sigmoid::gumbel : Sigmoid::weibull;
    model.lapse = settings_.lapse;
    fits[i] = fit_psychometric(counts, model);
  });
  std::vector<MeasuredThreshold> thresholds;
  std::vector<std::string> left_out;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const AnsweredSight& row = runs[i][0];
    // Where a function does not reach its ceiling, the lapse rate is unknown, and so is the level
    // halfway to it. The level at 75% is still measured.
    const double level = !fits[i].undetermined.empty() ? NAN
                         : settings_.lapse             ? fits[i].threshold.value
                                                       : fits[i].threshold_at(0.75).value;
    if (std::isnormal(level)) {
      thresholds.push_back({row.condition, row.phase, level, &row.sight.variables.map()});
    } else {
      left_out.push_back(label_of(row.condition, row.phase));
    }
  }
  Result result = fit_thresholds(thresholds, 0.75);
  if (!left_out.empty()) {
    result.warnings.push_back("left out, as their thresholds are undetermined: " +
                              shortened(join(left_out, "; "), 400) + ".");
  }
  return result;
}

Result NoiseFitter::fit_thresholds(std::span<const MeasuredThreshold> thresholds,
                                   double criterion) const {
  constexpr std::size_t most_thresholds = 500;
  if (thresholds.size() > most_thresholds) {
    throw BadInput(protocol_->timeline.place,
                   fmt::format("Method I takes at most {} thresholds, and there are {}",
                               most_thresholds, thresholds.size()),
                   "Fit each subject apart, or average the thresholds that repeat a condition");
  }
  SceneBuilder builder(*protocol_);
  std::vector<AtThreshold> pairs;
  for (const MeasuredThreshold& one : thresholds) {
    Viewer viewer(eye_.aim, protocol_->station.scale());
    StimulusPair pair = viewer.pair(
        *builder.build(variables_at(*protocol_, one.condition, one.level, one.phase, one.drawn)));
    const std::string label = label_of(one.condition, one.phase);
    if (peak(pair.increment) == 0) {
      return completed(Result{}.undetermined(
          fmt::format("at its threshold, this condition shows no target: {}.", label)));
    }
    pairs.push_back({{label, viewer.had_pedestal(), pair.noise[0] != nullptr}, std::move(pair)});
  }
  return completed(fit_noise_to_thresholds(
      eye_.model, pairs, d_prime_at(criterion) / eye_.task_gain, settings_, count_steps_));
}

// Only names that differ between conditions are given, and a word or a unit speaks for itself.
std::string NoiseFitter::label_of(int condition, int phase) const {
  std::vector<std::string> parts;
  for (const Node& value : protocol_->conditions[condition].items) {
    const std::string text = to_label(value);
    const auto same = [&](const Node& other) {
      return other.find(value.key) != nullptr && to_label(*other.find(value.key)) == text;
    };
    if (std::ranges::all_of(protocol_->conditions, same)) continue;
    const auto measure = parse_measure(text, protocol_->station.scale());
    parts.push_back(measure && symbol(measure->unit).empty() ? value.key + " " + text : text);
  }
  if (protocol_->phases.size() > 1) parts.push_back(fmt::format("phase {}", phase + 1));
  return parts.empty() ? "all trials" : join(parts, ", ");
}

Result NoiseFitter::completed(Result result) const {
  const Retina& retina = eye_.aim.retina;
  result.analysis = "early_late_noise";
  if (eye_.aim.energy_held < Eye::least_energy_held) {
    result.warnings.push_back(
        fmt::format("a grid of {} holds only {:.0f}% of a target's energy, and the model does not "
                    "see the rest. Use a finer `grid`.",
                    retina.grid, 100 * eye_.aim.energy_held));
  }
  if (result.find("beta_early") == nullptr) return result;
  const Interval early = result.interval("beta_early");
  const auto density = [&](double beta) { return beta * beta * retina.pixel_area(); };
  result.estimates.push_back(Estimate::of(
      "early_density", "", {density(early.value), density(early.low), density(early.high)}));
  result.estimates.push_back({"grid", "grid", static_cast<double>(retina.grid)});
  result.estimates.push_back({.name = "field", .value = retina.field.value, .unit = Unit::degrees});
  result.estimates.push_back({"scales", "", static_cast<double>(retina.scales)});

  InnerNoise noise = settings_.known;
  noise.beta_early = early.value;
  noise.beta_late = result.interval("beta_late").value;
  if (settings_.fit_decision) noise.decision = result.interval("decision_noise").value;
  for (const int number : settings_.distortions)
    add_distortions(result, eye_, pedestal_of(number - 1), noise, number, label_of(number - 1, 0));
  return result;
}

StimulusPair NoiseFitter::pedestal_of(int condition) const {
  SceneBuilder builder(*protocol_);
  const double level = easiest_level(*protocol_, condition).value_or(Measure{}).value;
  StimulusPair pair = Viewer(eye_.aim, protocol_->station.scale())
                          .pair(*builder.build(variables_at(*protocol_, condition, level)));
  pair.increment *= 0;
  return pair;
}

void check_noise_fit(const Protocol& protocol, const NoiseFitSettings& settings, Fields& fields) {
  // A protocol that has other mistakes may have no task or procedure to look at.
  if (!fields.mistakes().empty()) return;
  fields.mistakes().collect([&] { check_viewable(protocol); });
  for (const int condition : settings.distortions) {
    if (condition <= std::ssize(protocol.conditions)) continue;
    fields.mistake("distortions", fmt::format("there is no condition {}", condition),
                   fmt::format("Give numbers from 1 to {}", protocol.conditions.size()));
  }
}

}  // namespace dipper
