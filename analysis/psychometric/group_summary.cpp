#include "analysis/psychometric/group_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "analysis/fits/log_scale.hpp"
#include "analysis/fits/sample_mean.hpp"

namespace dipper {
namespace {

bool has_estimate(const Result& result, const std::string& name) {
  return result.status == Status::ok && result.find(name) != nullptr;
}

/// The place in the key of the name that takes the most values. Among equals, it is the first that
/// is a number, or else the first.
std::size_t widest_name(std::span<const Result* const> results) {
  std::vector<std::pair<std::size_t, bool>> widths;
  for (std::size_t i = 0; i < results.front()->group.size(); ++i) {
    std::set<std::string> values;
    for (const Result* result : results) values.insert(result->group[i].text);
    widths.emplace_back(values.size(), results.front()->group[i].number.has_value());
  }
  return std::ranges::max_element(widths) - widths.begin();
}

/// Adds the category if it is new.
double place_among(std::vector<std::string>& categories, const std::string& text) {
  const auto place = std::ranges::find(categories, text) - categories.begin();
  if (place == std::ssize(categories)) categories.push_back(text);
  return static_cast<double>(place);
}

/// The estimate against the name at `across`, with a series for each value of the other names.
Plot plot_by_group(std::vector<const Result*> results, std::size_t across,
                   const std::string& name) {
  const auto number_of = [&](const Result* result) { return result->group[across].number; };
  const bool numbers = std::ranges::all_of(
      results, [&](const Result* result) { return number_of(result).has_value(); });
  if (numbers) std::ranges::stable_sort(results, {}, number_of);  // so that no line doubles back
  Plot plot;
  std::set<double> places;
  std::vector<std::string> categories;
  Unit unit = Unit::none;
  for (const Result* result : results) {
    GroupKey rest = result->group;
    rest.erase(rest.begin() + static_cast<long>(across));
    auto series = std::ranges::find(plot.series, to_label(rest), &Series::name);
    if (series == plot.series.end()) {
      series = plot.series.insert(
          series, {to_label(rest), numbers ? Series::Style::joined : Series::Style::points});
    }
    const GroupValue& value = result->group[across];
    series->add(numbers ? *value.number : place_among(categories, value.text),
                result->interval(name));
    places.insert(series->x.back());
    // 0 is written without a unit.
    if (numbers && unit == Unit::none) unit = written_unit(value.text);
  }
  const bool rate = unit == Unit::cpd || unit == Unit::hertz;
  plot.x = Axis::of(results.front()->group[across].name, unit,
                    numbers && *places.begin() >= 0 &&
                        (rate || suits_log_axis({places.upper_bound(0), places.end()})));
  plot.x.whole_numbers = std::ranges::all_of(places, [](double x) { return x == std::round(x); });
  plot.x.categories = std::move(categories);
  return plot;
}

/// Puts a faint line for each subject under the means, if those make one line.
void draw_subjects(Plot& plot, const std::vector<const Result*>& groups,
                   std::span<const SubjectResults> subjects, const std::string& name) {
  if (plot.series.size() > 1 || !plot.x.categories.empty()) return;
  Series mean = std::exchange(plot.series, {}).front();
  const std::size_t across = widest_name(groups);
  for (const SubjectResults& subject : subjects) {
    std::map<double, double> values;
    for (const Result& result : subject.results) {
      if (has_estimate(result, name) &&
          std::ranges::count(groups, result.group, &Result::group) > 0)
        values[result.group[across].number.value_or(0)] = result.interval(name).value;
    }
    Series& own = plot.series.emplace_back(Series{"each subject", Series::Style::faint});
    for (const auto& [at, value] : values) own.add(at, value);
  }
  mean.name = "mean";
  mean.colour = 0;
  plot.series.push_back(std::move(mean));
}

/// Empty unless at least two results have the estimate.
std::optional<Figure> estimate_by_group(std::span<const Result> results, const std::string& name,
                                        bool logarithmic,
                                        std::span<const SubjectResults> subjects) {
  constexpr std::size_t most_series = 8;
  constexpr std::size_t most_bands = 3;
  std::vector<const Result*> shown;
  for (const Result& result : results) {
    if (result.find(name) != nullptr && !result.group.empty() &&
        result.group.size() == results.front().group.size()) {
      shown.push_back(&result);
    }
  }
  if (shown.size() < 2) return std::nullopt;
  const std::size_t across = widest_name(shown);
  Plot plot = plot_by_group(shown, across, name);
  if (plot.series.size() > most_series) return std::nullopt;
  if (plot.series.size() > most_bands) {
    for (Series& series : plot.series) series.style = Series::Style::points;
  }
  if (!subjects.empty()) draw_subjects(plot, shown, subjects, name);
  const Estimate& estimate = *shown.front()->find(name);
  plot.y = Axis::of(estimate.label, estimate.unit, logarithmic);
  return Figure{fmt::format("The {} by {}", estimate.label, shown.front()->group[across].name),
                estimate.low.values.empty() ? "One point for each group." : "With 95% intervals.",
                std::move(plot)};
}

/// What follows "the" in a sentence that gives the lowest and the highest of an estimate. Empty if
/// no result has it.
std::string extremes_of(std::span<const Result> results, const std::string& name) {
  std::vector<const Result*> fitted;
  for (const Result& result : results) {
    if (result.find(name) != nullptr) fitted.push_back(&result);
  }
  if (fitted.empty()) return "";
  const auto [lowest, highest] = std::ranges::minmax(
      fitted, {}, [&](const Result* result) { return result->interval(name).value; });
  const Estimate& estimate = *lowest->find(name);
  const auto value = [&](const Result* result) {
    return to_label(result->interval(name), estimate.unit);
  };
  if (lowest == highest)
    return fmt::format("{} is {}{}.", estimate.label, value(lowest),
                       to_label(lowest->group, " with "));
  return fmt::format("{} is lowest{}, at {}, and highest{}, at {}.", estimate.label,
                     to_label(lowest->group, " with "), value(lowest),
                     to_label(highest->group, " with "), value(highest));
}

void share_axis(std::vector<Panels::Panel>& panels, Axis Plot::*axis,
                std::vector<double> Series::*coordinates) {
  std::vector<double> values;
  for (const Panels::Panel& panel : panels) {
    for (const Series& series : panel.plot.series)
      values.insert(values.end(), (series.*coordinates).begin(), (series.*coordinates).end());
  }
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return;
  const auto [low, high] = std::ranges::minmax(values);
  for (Panels::Panel& panel : panels) {
    std::vector<double>& includes = (panel.plot.*axis).includes;
    includes.insert(includes.end(), {low, high});
  }
}

}  // namespace

Figure figure_of(std::string title, std::string caption, std::vector<Panels::Panel> panels) {
  // On one scale, panels can be compared by eye. A linear x would squash those of small range.
  share_axis(panels, &Plot::y, &Series::y);
  if (panels.front().plot.x.logarithmic) share_axis(panels, &Plot::x, &Series::x);
  if (panels.size() > 1) return {std::move(title), std::move(caption), Panels{std::move(panels)}};
  if (!panels.front().title.empty()) title += ", " + panels.front().title;
  return {std::move(title), std::move(caption), std::move(panels.front().plot)};
}

void summarise_groups(std::vector<Result>& results, const std::string& name, bool logarithmic) {
  if (results.size() < 2) return;
  for (Result& result : results) result.finding.clear();
  if (const std::string extremes = extremes_of(results, name); !extremes.empty())
    results.back().finding = "The " + extremes;
  if (auto figure = estimate_by_group(results, name, logarithmic, {}))
    results.back().figures.push_back(std::move(*figure));
}

std::vector<Result> means_across(std::span<const SubjectResults> subjects, const std::string& name,
                                 bool in_ratios) {
  std::vector<const Result*> firsts;
  std::vector<std::vector<double>> values;
  for (const SubjectResults& subject : subjects) {
    for (const Result& result : subject.results) {
      if (!has_estimate(result, name)) continue;
      const std::size_t at =
          std::ranges::find(firsts, result.group, &Result::group) - firsts.begin();
      if (at == firsts.size()) {
        firsts.push_back(&result);
        values.emplace_back();
      }
      values[at].push_back(result.interval(name).value);
      in_ratios = in_ratios && values[at].back() > 0 && result.find(name)->unit != Unit::decibels;
    }
  }
  std::vector<Result> results;
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (values[i].size() < 2) continue;
    for (double& value : values[i]) value = in_ratios ? std::log(value) : value;
    const Interval mean =
        in_ratios ? exponential(mean_interval(values[i])) : mean_interval(values[i]);
    const Estimate& own = *firsts[i]->find(name);
    const std::string label = (in_ratios ? "geometric mean " : "mean ") + own.label;
    results.push_back(
        {.group = firsts[i]->group,
         .estimates = {{"subjects", "subjects", static_cast<double>(values[i].size())},
                       Estimate::of(name, label, mean, own.unit)}});
  }
  if (results.empty()) return results;
  results.back().finding = "Across subjects, the " + extremes_of(results, name);
  if (auto figure = estimate_by_group(results, name, in_ratios, subjects))
    results.back().figures.push_back(std::move(*figure));
  return results;
}

}  // namespace dipper
