#include "analysis/report/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "analysis/classification/discrimination.hpp"
#include "analysis/planning/samples.hpp"
#include "analysis/report/quality.hpp"
#include "analysis/stimulus_figures.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// A subject's results stand together, and those across subjects have no subject.
std::span<const Result> results_about(const Cohort& cohort, const std::string& subject) {
  const auto first = std::ranges::find(cohort.results, subject, &Result::subject);
  return {first, std::find_if(first, cohort.results.end(),
                              [&](const Result& result) { return result.subject != subject; })};
}

std::string range_in_words(const std::vector<double>& values, Unit unit) {
  const std::string least = Measure{std::ranges::min(values), unit}.label();
  const std::string most = Measure{std::ranges::max(values), unit}.label();
  return least == most ? fmt::format("was {} for each", most)
                       : fmt::format("ran from {} to {}", least, most);
}

/// Adds the table and figure of each subject's accuracy, and the sentence that sums them up.
void add_overview(const Cohort& cohort, Outline& outline) {
  outline.overview = {{"subject", "sessions", "trials analysed", "correct"}};
  Plot plot{{.label = "subject"}, {.label = "correct", .includes = {1}, .percent = true}};
  Series accuracy{.style = Series::Style::points};
  double trials = 0;
  for (const DataSet& data : cohort.subjects) {
    const Interval correct = data.trials.empty()
                                 ? Interval{NAN}
                                 : proportion_correct(group_trials(data, {}).front().trials);
    outline.overview.push_back(
        {data.subject, fmt::format("{} of {}", data.sessions_analysed(), data.protocol->sessions),
         std::to_string(data.trials.size()), to_label(correct, Unit::fraction)});
    if (data.trials.empty()) continue;
    trials += static_cast<double>(data.trials.size());
    accuracy.add(static_cast<double>(plot.x.categories.size()), correct);
    plot.x.categories.push_back(data.subject);
  }
  if (accuracy.y.empty()) return outline.findings.push_back("There are no trials to analyse.");
  if (accuracy.y.size() == 1) {
    return outline.findings.push_back(
        fmt::format("Subject {} was right on {} of {}.", plot.x.categories.front(),
                    to_label({accuracy.y[0], accuracy.low[0], accuracy.high[0]}, Unit::fraction),
                    counted_in_prose(trials, "trial")));
  }
  outline.findings.push_back(fmt::format("{} subjects did {} in all. Their accuracy {}.",
                                         accuracy.y.size(), counted_in_prose(trials, "trial"),
                                         range_in_words(accuracy.y, Unit::fraction)));
  plot.series = {accuracy};
  outline.overview_figures = {{"Accuracy by subject", "Bars are 95% intervals.", plot}};
}

/// Each subject's latest value of a main estimate, for an analysis that says nothing of the group
/// itself. There is none if subjects have several, as they do with one for each condition.
void add_spread(const PlanTarget& target, Outline& outline) {
  Plot plot{{.label = "subject"},
            Axis::of(target.label, target.unit),
            {{.style = Series::Style::points}}};
  Series& values = plot.series.front();
  std::set<std::string> rows;
  std::set<std::string> groups;
  for (const Outline::Subject& subject : outline.subjects) {
    std::vector<PlanSample> samples = samples_from(subject.results, {&target, 1}, {});
    std::erase_if(samples,
                  [](const PlanSample& sample) { return std::isnan(sample.interval.value); });
    if (samples.empty()) continue;
    for (const PlanSample& sample : samples) rows.insert(sample.row);
    groups.insert(samples.back().group);
    values.add(static_cast<double>(values.x.size()), samples.back().interval);
    plot.x.categories.push_back(subject.data->subject);
  }
  if (rows.size() != 1 || values.y.size() < 2) return;
  const std::string when = groups.size() > 1          ? " in each one's last fit"
                           : *groups.begin() == "all" ? ""
                                                      : " in " + *groups.begin();
  outline.findings.push_back(fmt::format(
      "Over {} subjects, {}{} had a median of {}, and {}.", values.y.size(), target.label, when,
      Measure{median(values.y), target.unit}.label(), range_in_words(values.y, target.unit)));
  outline.overview_figures.push_back(
      {"Each subject's " + target.label + when, "Bars are 95% intervals.", plot});
}

void add_spreads(const Cohort& cohort, Outline& outline) {
  for (const PlanTarget& target : targets_among(cohort.results, {})) {
    const bool spoken_for = std::ranges::any_of(outline.group_results, [&](const Result& result) {
      return result.analysis.ends_with(target.analysis) && !result.finding.empty();
    });
    if (!spoken_for && target.name != "proportion_correct") add_spread(target, outline);
  }
}

/// Each analysis's findings, or their number where they are too many for a summary.
std::vector<std::string> summary_of(std::span<const Result> results, const std::string& prefix) {
  constexpr std::size_t most_of_an_analysis = 4;
  std::vector<std::string> all;
  for (const std::span<const Result> section : sections_of(results)) {
    std::vector<std::string> findings = findings_of(section);
    if (findings.size() > most_of_an_analysis)
      findings = {fmt::format("{} has {} findings, below.", as_title(section.front().analysis),
                              findings.size())};
    for (const std::string& finding : findings) all.push_back(prefix + finding);
  }
  return all;
}

/// What holds across subjects comes first. Subjects speak for themselves where there is room for
/// them all, and the first few do where nothing is said of the group.
void add_findings(const Cohort& cohort, Outline& outline) {
  constexpr std::size_t few_subjects = 3;
  constexpr std::size_t most_findings = 10;
  std::vector<std::string>& findings = outline.findings;
  const std::size_t opening = findings.size();
  std::ranges::move(summary_of(outline.group_results, ""), std::back_inserter(findings));
  add_spreads(cohort, outline);
  const std::size_t count = outline.subjects.size();
  std::vector<std::string> own;
  for (const auto& [data, results] :
       std::span(outline.subjects).first(std::min(few_subjects, count)))
    std::ranges::move(summary_of(results, count > 1 ? "Subject " + data->subject + ": " : ""),
                      std::back_inserter(own));
  const bool has_room = count <= few_subjects && findings.size() + own.size() <= most_findings;
  if (has_room || findings.size() == opening)
    findings.insert(findings.end(), own.begin(), own.end());
  if (!own.empty() && !has_room && count > 1)
    findings.emplace_back("Each subject's findings stand with their analyses, below.");
}

/// Says each thing once, with the subjects that it concerns.
class AttentionList {
 public:
  void add(const std::string& subject, const std::string& text) {
    auto item = std::ranges::find(items_, text, &Item::text);
    if (item == items_.end()) item = items_.insert(item, {text});
    if (!subject.empty() && std::ranges::count(item->subjects, subject) == 0)
      item->subjects.push_back(subject);
  }

  /// A result that is not sound is named once for its cause, whichever rows have it.
  void add(std::span<const Result> results) {
    for (const Result& result : results) {
      for (const std::string& warning : result.warnings) {
        const bool is_cause = result.status != Status::ok && &warning == result.warnings.data();
        add(result.subject,
            as_sentence(fmt::format("{}{}: {}", as_title(result.analysis),
                                    !is_cause                         ? ""
                                    : result.status == Status::failed ? " failed"
                                                                      : " left a fit undetermined",
                                    warning)));
      }
    }
  }

  [[nodiscard]] std::vector<std::string> sentences() const {
    constexpr std::size_t most_named = 8;
    std::vector<std::string> all;
    for (const auto& [text, subjects] : items_) {
      all.push_back(subjects.empty()       ? text
                    : subjects.size() == 1 ? fmt::format("Subject {}. {}", subjects[0], text)
                    : subjects.size() > most_named
                        ? fmt::format("{} subjects. {}", subjects.size(), text)
                        : fmt::format("Subjects {}. {}", in_prose(subjects), text));
    }
    return all;
  }

 private:
  struct Item {
    std::string text;
    std::vector<std::string> subjects;
  };
  std::vector<Item> items_;
};

std::vector<std::string> attention_of(const Cohort& cohort, const Outline& outline) {
  AttentionList list;
  for (const std::string& note : cohort.notes) list.add("", note);
  for (std::size_t i = 0; i < cohort.subjects.size(); ++i) {
    const DataSet& data = cohort.subjects[i];
    for (const std::string& note : data.notes) list.add(data.subject, note);
    for (const std::string& warning : outline.quality[i].warnings)
      list.add(data.subject, as_sentence(warning));
  }
  list.add(outline.group_results);
  for (const Outline::Subject& subject : outline.subjects) list.add(subject.results);
  return list.sentences();
}

}  // namespace

Outline outline_of(const Cohort& cohort) {
  Outline outline{.group_results = results_about(cohort, "")};
  for (const DataSet& data : cohort.subjects)
    outline.subjects.push_back({&data, results_about(cohort, data.subject)});
  outline.quality.resize(cohort.subjects.size());
  parallel_for(static_cast<int>(cohort.subjects.size()), [&](int i) {
    outline.quality[i] = data_quality(cohort.subjects[i], outline.subjects[i].results);
  });
  add_overview(cohort, outline);
  add_findings(cohort, outline);
  outline.attention = attention_of(cohort, outline);
  outline.quality_figures = quality_figures(cohort.subjects);
  outline.stimulus_figures = stimulus_figures(*std::ranges::max_element(
      cohort.subjects, {}, [](const DataSet& data) { return !data.trials.empty(); }));
  return outline;
}

}  // namespace dipper
