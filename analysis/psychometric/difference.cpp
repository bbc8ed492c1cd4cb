// The difference between two conditions. Their posteriors are independent, so it follows from
// pairing their draws.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "analysis/psychometric/fit_result.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Pairs sorted draws on a lattice, which covers all pairs of quantiles evenly.
template <class Contrast>
std::vector<double> paired(const std::vector<double>& first, const std::vector<double>& second,
                           const Contrast& contrast) {
  const std::size_t count = first.size();
  const std::size_t stride = static_cast<std::size_t>(0.618034 * static_cast<double>(count)) | 1U;
  std::vector<double> values;
  for (std::size_t i = 0; i < count; ++i) {
    const double value = contrast(first[i], second[(i * stride + count / 2) % count]);
    if (!std::isnan(value)) values.push_back(value);
  }
  return values;
}

Estimate difference_estimate(std::string name, std::string label, const std::vector<double>& values,
                             Unit unit) {
  Estimate estimate = Estimate::of(std::move(name), std::move(label), summarise(values), unit);
  const auto above = std::ranges::count_if(values, [](double value) { return value > 0; });
  estimate.more = {
      {"probability_above_zero", static_cast<double>(above) / static_cast<double>(values.size())}};
  return estimate;
}

Result difference_of(const FittedGroup& group, const FittedGroup& baseline, std::size_t compared) {
  const GroupValue& from = baseline.result.group[compared];
  Result result{.analysis = "psychometric_difference", .group = group.result.group};
  result.group.push_back({"minus", from.text, from.number});
  if (group.thresholds.empty() || baseline.thresholds.empty())
    return result.undetermined("one of the two thresholds is undetermined");
  const Unit unit = group.result.find("threshold")->unit;
  result.estimates = {
      difference_estimate("threshold_difference", "threshold difference",
                          paired(group.thresholds, baseline.thresholds, std::minus()), unit)};
  if (group.result.interval("threshold").low > 0 && baseline.result.interval("threshold").low > 0) {
    result.estimates.push_back(
        Estimate::of("threshold_ratio", "threshold ratio",
                     summarise(paired(group.thresholds, baseline.thresholds, std::divides()))));
  }
  result.estimates.push_back(difference_estimate(
      "width_difference", "width difference", paired(group.widths, baseline.widths, std::minus()),
      group.result.find("width")->unit));
  result.finding = fmt::format("The threshold with {} minus that with {} {} is {}.",
                               to_label(group.result.group), from.name, from.text,
                               to_label(result.interval("threshold_difference"), unit));
  return result;
}

}  // namespace

std::vector<Result> compare_groups(std::span<const FittedGroup> groups, const std::string& name) {
  constexpr std::size_t most_findings = 3;
  std::vector<Result> results;
  std::map<std::string, const FittedGroup*> baselines;
  for (const FittedGroup& group : groups) {
    GroupKey rest = group.result.group;
    const auto value = std::ranges::find_if(
        rest, [&](const GroupValue& one) { return lower(one.name) == lower(name); });
    if (value == rest.end()) continue;
    const std::size_t compared = value - rest.begin();
    rest.erase(value);
    const auto [baseline, is_first] = baselines.try_emplace(to_label(rest), &group);
    if (!is_first) results.push_back(difference_of(group, *baseline->second, compared));
  }
  if (results.empty() && !name.empty()) {
    return {Result{.analysis = "psychometric_difference"}.undetermined(
        "no two groups differ only in " + quote(name) + ". Choose the groups with `by`")};
  }
  for (Result& result : results) {
    if (results.size() > most_findings) result.finding.clear();
  }
  return results;
}

}  // namespace dipper
