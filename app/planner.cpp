#include "app/planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "app/console.hpp"
#include "app/simulation.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Sixteen such runs give the truth to a tenth of the standard deviation at the longest length.
constexpr long long_run_factor = 8;

struct ObserverParameter {
  std::string_view observer;
  std::string_view field;
  std::string_view estimate;
};

/// The observers' fields that an estimate is meant to recover.
constexpr std::array<ObserverParameter, 7> recoverable_parameters{{
    {"template", "efficiency", "template_efficiency"},
    {"template", "internal_noise", "noise_ratio"},
    {"template", "equivalent_noise", "equivalent_noise"},
    {"psychometric", "threshold", "threshold"},
    {"psychometric", "lapse", "lapse"},
    {"early_late", "beta_early", "beta_early"},
    {"early_late", "beta_late", "beta_late"},
}};

const Node* node_at(const Node& tree, std::string_view path) {
  const std::size_t dot = path.find('.');
  const Node* first = tree.find(path.substr(0, dot));
  return first == nullptr || dot == std::string_view::npos ? first
                                                           : node_at(*first, path.substr(dot + 1));
}

std::vector<PlanSample> concatenated(std::vector<std::vector<PlanSample>> parts) {
  std::vector<PlanSample> all;
  for (std::vector<PlanSample>& part : parts) std::ranges::move(part, std::back_inserter(all));
  return all;
}

}  // namespace

Planner::Planner(PlanRequest request)
    : request_(std::move(request)),
      base_(load_protocol(request_.protocol, request_.settings, request_.station)) {
  learns_ = tried_observer(request_.observer, *base_.protocol, subject("1", 1))->learns();
  choose_lengths();
  for (const int length : request_.lengths) designs_.push_back(at_length(length));
  const auto trials = [](const CheckedProtocol& design) {
    return design.protocol->pass_trials() *
           (design.protocol->split ? 1 : design.protocol->sessions);
  };
  // A staircase's reversals set its length, even where `trials` gives its most.
  if (designs_.size() > 1 && request_.setting != "procedure.reversals" &&
      trials(designs_.front()) >= trials(designs_.back())) {
    throw BadInput(
        Place("--setting"), quote(request_.setting) + " does not make the study longer",
        "Name a count of trials, such as procedure.trials, procedure.repeats or sessions");
  }
  choose_targets();
}

CheckedProtocol Planner::at_length(long length) const {
  std::vector<std::string> settings = request_.settings;
  settings.push_back(fmt::format("{}={}", request_.setting, length));
  return load_protocol(request_.protocol, settings, request_.station,
                       base_.protocol->source.assets->files());
}

int Planner::extra_run_count() const {
  return std::clamp(request_.runs / 12, 4, 16);
}

SessionId Planner::subject(const std::string& name, int position) const {
  return {name, DataSource::simulated, 1, request_.seed.value_or(base_.protocol->seed), position};
}

void Planner::choose_lengths() {
  const Protocol& protocol = *base_.protocol;
  std::string& setting = request_.setting;
  for (const char* field : {"procedure.reversals", "procedure.repeats"}) {
    if (setting.empty() && node_at(protocol.source.tree, field) != nullptr) setting = field;
  }
  if (setting.empty()) setting = "procedure.trials";
  std::vector<int>& lengths = request_.lengths;
  if (lengths.empty()) {
    const Procedure& procedure = *protocol.procedures.front();
    const Node* written = node_at(protocol.source.tree, setting);
    const bool counts_trials = setting == "procedure.trials";
    const double own = counts_trials           ? procedure.trials()
                       : setting == "sessions" ? (protocol.split ? 0 : protocol.sessions)
                       : written != nullptr    ? parse_number(written->text).value_or(0)
                                               : 0;
    if (own < 1 || own > most_trials_a_pass)
      throw BadInput(Place("--setting"), quote(setting) + " is not a count in this protocol",
                     "Name one such as procedure.trials, or give --lengths too");
    // Constant stimuli share their trials evenly among their levels.
    const double step = counts_trials && !procedure.traits().adaptive
                            ? std::max(1.0, static_cast<double>(procedure.levels().size()))
                            : 1;
    for (const double factor : {0.25, 0.5, 1.0, 2.0})
      lengths.push_back(static_cast<int>(step * std::ceil(factor * own / step)));
  }
  std::ranges::sort(lengths);
  lengths.erase(std::unique(lengths.begin(), lengths.end()), lengths.end());
}

void Planner::choose_targets() {
  constexpr int most_tries = 4;  // as a fit that is undetermined may have no estimates
  const CheckedProtocol& design = designs_.back();
  std::vector<std::vector<Result>> by_analysis(design.analyses.size());
  std::vector<Result> results;
  PlanSample longest;
  for (int run = 1; run <= most_tries; ++run) {
    const DataSet data =
        simulate_subject(design.protocol, request_.observer, subject(std::to_string(run), run),
                         design.protocol->sessions);
    longest.trials = static_cast<int>(data.trials.size() + data.others.size());
    for (const Group& group : group_trials(data, {"condition"}))
      group_conditions_[one_line(to_label(group.key))] =
          group.trials.front()->record.plan.condition - 1;
    for (std::size_t i = 0; i < design.analyses.size(); ++i) {
      for (Result& result : run_analyses({design.analyses[i]}, {&data, 1})) {
        result.figures.clear();
        by_analysis[i].push_back(result);
        results.push_back(std::move(result));
      }
    }
    if (std::ranges::count(results, Status::ok, &Result::status) == std::ssize(results)) break;
  }
  const std::vector<std::string> possible = possible_targets(results);
  if (possible.empty()) {
    const auto doubtful = std::ranges::find_if(
        results, [](const Result& result) { return !result.warnings.empty(); });
    throw BadInput(Place(request_.protocol),
                   "no analysis gives an estimate with an interval for this observer" +
                       (doubtful != results.end() ? " (" + doubtful->warnings.front() + ")" : ""),
                   "Try longer --lengths, or an observer that suits the levels");
  }
  for (const std::string& name : request_.estimates) {
    if (std::ranges::count(possible, name) == 0)
      throw BadInput(Place("--estimate"), "the analyses give no interval for " + quote(name),
                     suggest(name, possible));
  }
  targets_ = targets_among(results, request_.estimates);
  if (targets_.empty()) targets_ = targets_among(results, {possible.front()});
  first_samples_ = samples_from(results, targets_, longest);
  for (std::size_t i = 0; i < by_analysis.size(); ++i) {
    if (!samples_from(by_analysis[i], targets_, {}).empty()) needed_.push_back(i);
  }
}

PlanContext Planner::context(const PlanGoal& goal) const {
  return {request_.setting, base_.survey.trial_length, goal};
}

std::string Planner::digest() const {
  std::string text =
      fmt::format("{} {} {} {} {} {}", DIPPER_VERSION, base_.protocol->record().design,
                  to_json(Node::of_list(base_.protocol->analyses)), to_json(request_.observer),
                  subject("", 1).seed, request_.setting);
  text += fmt::format(" {} sessions of", base_.protocol->sessions);
  for (const int length : request_.lengths) text += fmt::format(" {}", length);
  for (const PlanTarget& target : targets_) text += " " + target.name;
  return "p" + sha256(text + to_yaml(request_.station)).substr(0, 11);
}

std::vector<PlanSample> Planner::simulate_one(const CheckedProtocol& design, int length,
                                              const SessionId& id) const {
  const DataSet data =
      simulate_subject(design.protocol, request_.observer, id, design.protocol->sessions);
  std::vector<NamedAnalysis> analyses;
  analyses.reserve(needed_.size());
  for (const std::size_t i : needed_) analyses.push_back(design.analyses[i]);
  return samples_from(
      run_analyses(analyses, {&data, 1}), targets_,
      {length, id.position, static_cast<int>(data.trials.size() + data.others.size())});
}

std::vector<PlanSample> Planner::simulate(const std::vector<int>& runs) const {
  std::vector<std::vector<PlanSample>> parts(runs.size() * designs_.size());
  Progress progress("Simulating subjects", std::ssize(parts));
  parallel_for(static_cast<int>(parts.size()), [&](int i) {
    const int run = runs[i / designs_.size()];
    const std::size_t which = i % designs_.size();
    parts[i] =
        simulate_one(designs_[which], request_.lengths[which], subject(std::to_string(run), run));
    progress.advance();
  });
  return concatenated(std::move(parts));
}

std::vector<PlanSample> Planner::extra_runs(const CheckedProtocol& design, int length,
                                            const std::string& work) const {
  std::vector<std::vector<PlanSample>> parts(extra_run_count());
  Progress progress(work, extra_run_count());
  parallel_for(extra_run_count(), [&](int i) {
    parts[i] = simulate_one(design, length, subject(fmt::format("extra {}", i + 1), i + 1));
    progress.advance();
  });
  return concatenated(std::move(parts));
}

void Planner::lengthen_to_reach(const std::vector<PlanGoal>& goals) try {
  constexpr double most_trials = 12'000;
  constexpr double most_times = 16;
  constexpr double margin = 1.6;  // widths fall more slowly than the root of length
  const double most = std::min(most_times, most_trials / first_samples_.front().trials);
  if (most < 2) return;
  const int longest = request_.lengths.back();
  const std::vector<PlanSample> samples = extra_runs(designs_.back(), longest, "Choosing lengths");
  double times = 0;  // a whole multiple suits any procedure that the longest does
  for (int target = 0; target < std::ssize(goals); ++target) {
    const double needed =
        length_needed(samples_of_target(samples, target), goals[target]) / longest;
    if (needed > 1 && needed <= most) times = std::max(times, std::min(margin * needed, most));
  }
  for (const double multiple : {std::ceil(times / 2), std::ceil(times)}) {
    const int length = longest * static_cast<int>(multiple);
    if (length <= request_.lengths.back()) continue;
    designs_.push_back(at_length(length));
    request_.lengths.push_back(length);
  }
} catch (const BadInput&) {
  return;  // the protocol cannot be that long
}

std::vector<PlanSample> Planner::long_runs() const try {
  return extra_runs(at_length(long_run_factor * request_.lengths.back()), 0,
                    "Finding the truth from long runs");
} catch (const BadInput&) {
  return {};  // the protocol cannot be that long
}

std::map<std::string, double> Planner::observers_own(int target) const {
  const Node* field = nullptr;
  for (const ObserverParameter& parameter : recoverable_parameters) {
    if (kind_name(request_.observer) == parameter.observer &&
        targets_[target].name == parameter.estimate)
      field = request_.observer.find(parameter.field);
  }
  // At another criterion, a fit's threshold is not the observer's.
  const bool moved = std::ranges::any_of(base_.protocol->analyses, [](const Node& analysis) {
    return analysis.find("criterion") != nullptr;
  });
  if (field == nullptr || (moved && targets_[target].name == "threshold")) return {};
  // Equivalent noise is internal too, so the ratio is then more than `internal_noise`.
  if (targets_[target].name == "noise_ratio" &&
      request_.observer.find("equivalent_noise") != nullptr)
    return {};
  const std::vector<Node> values = field->as_list();
  std::map<std::string, double> by_group;
  for (const PlanSample& sample : first_samples_) {
    if (sample.target != target) continue;
    const auto condition = group_conditions_.find(sample.row);
    if (values.empty() || (values.size() > 1 && condition == group_conditions_.end())) return {};
    const auto value = parse_measure(values.at(values.size() > 1 ? condition->second : 0).text,
                                     request_.station.scale());
    if (value) by_group[sample.group] = value->value;
  }
  return by_group;
}

std::vector<PlanTruth> Planner::truths(const std::map<std::string, double>& given) const {
  std::optional<std::vector<PlanSample>> long_samples;
  std::vector<PlanTruth> all;
  for (int target = 0; target < std::ssize(targets_); ++target) {
    PlanTruth& truth = all.emplace_back(
        PlanTruth{"The truth is the observer's own parameter.", observers_own(target)});
    if (const auto value = given.find(targets_[target].name); value != given.end()) {
      truth = {"The truth is the value that was given."};
      for (const PlanSample& sample : first_samples_) truth.values[sample.group] = value->second;
    }
    if (!truth.values.empty()) continue;
    if (learns_) {
      truth.origin = "This observer learns, so it has no one true value for bias and coverage.";
      continue;
    }
    if (!long_samples) long_samples = long_runs();
    std::map<std::string, double> counts;
    for (const PlanSample& sample : *long_samples) {
      if (sample.target != target || std::isnan(sample.interval.value)) continue;
      double& mean = truth.values[sample.group];
      mean += (sample.interval.value - mean) / ++counts[sample.group];
    }
    truth.origin = truth.values.empty()
                       ? "Longer studies give no true value for bias and coverage: give --truth."
                       : fmt::format(
                             "The truth is the mean estimate of {} studies, each {} times "
                             "as long as the longest.",
                             extra_run_count(), long_run_factor);
  }
  return all;
}

}  // namespace dipper
