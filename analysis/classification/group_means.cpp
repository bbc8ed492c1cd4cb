// Subjects are the sample: each counts once, and intervals are Student's across them.
#include "analysis/classification/group_means.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/classification/feature_data.hpp"
#include "analysis/classification/learning.hpp"
#include "analysis/classification/template_pictures.hpp"
#include "analysis/fits/sample_mean.hpp"

namespace dipper {
namespace {

struct Member {
  const DataSet* data;
  const Result* result;
};
using Members = std::vector<Member>;
using MembersByGroup = std::map<GroupKey, Members, decltype(&group_before)>;

/// The groups in which two or more subjects have a result of this analysis.
MembersByGroup shared_groups(std::span<const SubjectResults> subjects, std::string_view analysis) {
  MembersByGroup groups(group_before);
  for (const SubjectResults& subject : subjects) {
    for (const Result& result : subject.results) {
      if (result.analysis == analysis && result.status == Status::ok)
        groups[result.group].push_back({&subject.data, &result});
    }
  }
  std::erase_if(groups, [](const auto& group) { return group.second.size() < 2; });
  return groups;
}

/// The means of those of `names` that every member has.
Result mean_result(std::string analysis, const GroupKey& key, const Members& members,
                   std::initializer_list<std::string_view> names) {
  Result result{.analysis = std::move(analysis),
                .group = key,
                .estimates = {{"subjects", "subjects", static_cast<double>(members.size())}}};
  for (const std::string_view name : names) {
    std::vector<double> values;
    for (const Member& member : members) values.push_back(member.result->interval(name).value);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) continue;
    const Estimate& like = *members.front().result->find(name);
    Interval mean = mean_interval(values);
    if (name.ends_with("efficiency") || like.unit == Unit::fraction)
      mean = {mean.value, std::max(0.0, mean.low), std::min(mean.high, std::max(1.0, mean.value))};
    result.estimates.push_back(Estimate::of(like.name, like.label, mean, like.unit));
  }
  return result;
}

std::vector<double> unit_template(const Member& member) {
  const std::vector<double>& weights = member.result->find("weights")->value.values;
  std::vector<double> unit(weights.size());
  add_times(unit, 1 / std::sqrt(std::max(inner(weights, weights), 1e-300)), weights);
  return unit;
}

/// Each subject's template has unit length, or a consistent subject would count for more.
void add_mean_template(const Members& members, Result& result) {
  const Result& first = *members.front().result;
  Estimate mean = *first.find("weights");
  std::vector<std::vector<double>> templates;
  bool one_ideal = true;
  for (const Member& member : members) {
    if (templates.emplace_back(unit_template(member)).size() != mean.value.values.size()) {
      result.warnings.emplace_back("the subjects' templates differ in size, so they have no mean");
      return;
    }
    const Estimate* own = member.result->find("ideal_weights");
    const Estimate* other = first.find("ideal_weights");
    if (own != nullptr && other != nullptr)
      one_ideal = one_ideal && same_direction(own->value.values, other->value.values);
  }
  mean.more.clear();
  mean.low = mean.high = mean.value;
  std::vector<double> values(members.size());
  const double reach = t95(static_cast<double>(members.size() - 1));  // too slow for each pixel
  for (std::size_t j = 0; j < mean.value.values.size(); ++j) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = templates[i][j];
    const SampleMean found(values);
    mean.value.values[j] = found.mean;
    mean.low.values[j] = found.mean - reach * found.standard_error;
    mean.high.values[j] = found.mean + reach * found.standard_error;
  }
  result.estimates.push_back(std::move(mean));
  if (!one_ideal)
    result.warnings.emplace_back(
        "each subject has a different ideal template, which the mean template blurs");
}

Figure subjects_gallery(const Members& members, const Result& result) {
  const Numbers& mean = result.find("weights")->value;
  std::optional<FeatureData> features;
  if (mean.rank == 1) features = feature_data({&members.front().data->trials.back()});
  Gallery gallery;
  const auto show = [&](std::span<const double> weights, const std::string& label) {
    if (mean.rank == 2) gallery.pictures.push_back({label, image_of(weights, mean.columns)});
    if (features && features->space.size() == std::ssize(weights))
      add_template_pictures(gallery, features->space, weights, label);
  };
  show(mean.values, "mean");
  for (const Member& member : members)
    show(unit_template(member), "subject " + member.data->subject);
  return {"The mean template, and each subject's" + to_label(result.group, ", in "),
          "Each subject's template is scaled to unit length before averaging, and each picture to "
          "its own peak.",
          gallery};
}

/// One estimate against the groups' one number, such as the session.
Figure mean_curve(const MembersByGroup& groups, const std::vector<Result>& means,
                  const Estimate& like) {
  std::map<std::string, Series> each;
  for (const auto& [key, members] : groups) {
    for (const Member& member : members)
      each[member.data->subject].add(key[0].number.value_or(0),
                                     member.result->interval(like.name).value);
  }
  const std::string& by = means.front().group[0].name;
  Plot plot{{.label = by, .whole_numbers = is_period(by)}, {.label = like.label, .includes = {0}}};
  for (auto& [subject, series] : each) {
    series.name = "each subject";
    series.style = Series::Style::faint;
    plot.series.push_back(std::move(series));
  }
  Series& mean = plot.series.emplace_back(Series{.name = "mean", .colour = 0});
  for (const Result& result : means)
    mean.add(result.group[0].number.value_or(0), result.interval(like.name));
  const Protocol& protocol = *groups.begin()->second.front().data->protocol;
  for (std::size_t i = 1; by == "session" && i < means.size(); ++i) {
    const int session = session_of(means[i]);
    add_phase_guide(protocol, session_of(means[i - 1]), session, session - 0.5, plot.guides);
  }
  return {fmt::format("Mean {} by {}", like.label, by),
          "The band is the 95% interval across subjects.", plot};
}

std::vector<Result> mean_images(std::span<const SubjectResults> subjects) {
  const MembersByGroup groups = shared_groups(subjects, "classification_image");
  std::vector<Result> means;
  for (const auto& [key, members] : groups) {
    means.push_back(mean_result(
        "group_classification_image", key, members,
        {"proportion_correct", "d_prime", "discrimination_efficiency", "template_efficiency"}));
    add_mean_template(members, means.back());
  }
  if (means.empty()) return means;
  Result& last = means.back();
  const bool is_curve = means.size() > 1 && std::ranges::all_of(means, [](const Result& result) {
                          return result.group.size() == 1 && result.group[0].number;
                        });
  for (const char* name : {"d_prime", "template_efficiency"}) {
    const Estimate* estimate = last.find(name);
    if (estimate == nullptr) continue;
    const auto at = [&](const Result& result) {
      return to_label(result.interval(name)) + to_label(result.group, " in ");
    };
    last.finding +=
        fmt::format("{}Mean {} {}{}.", last.finding.empty() ? "" : " ", estimate->label,
                    is_curve ? "went from " + at(means.front()) + " to " : "was ", at(last));
    if (is_curve) last.figures.push_back(mean_curve(groups, means, *estimate));
  }
  if (last.find("weights") != nullptr)
    last.figures.push_back(subjects_gallery(groups.rbegin()->second, last));
  return means;
}

}  // namespace

std::vector<Result> group_means(std::span<const SubjectResults> subjects) {
  std::vector<Result> results = mean_images(subjects);
  for (const auto& [key, members] : shared_groups(subjects, "identification")) {
    results.push_back(mean_result("group_identification", key, members,
                                  {"proportion_correct", "discrimination_efficiency"}));
  }
  for (const auto& [key, members] : shared_groups(subjects, "reweighting")) {
    Result& result = results.emplace_back(mean_result(
        "group_reweighting", key, members,
        {"fit_difference_before", "fit_difference_after", "shift", "reliable_weight_before",
         "unreliable_weight_before", "reliable_weight_after", "unreliable_weight_after"}));
    result.finding = fmt::format("Across {} subjects, the shift towards the ideal of {} was {}.",
                                 members.size(), to_label(key), to_label(result.interval("shift")));
  }
  return results;
}

}  // namespace dipper
