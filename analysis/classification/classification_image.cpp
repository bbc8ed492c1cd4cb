#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "analysis/analysis.hpp"
#include "analysis/classification/feature_data.hpp"
#include "analysis/classification/group_means.hpp"
#include "analysis/classification/learning.hpp"
#include "analysis/classification/pixel_trials.hpp"
#include "analysis/classification/reweighting.hpp"
#include "analysis/classification/study_pixel_image.hpp"
#include "analysis/classification/template_pictures.hpp"
#include "core/parallel.hpp"

namespace dipper {
namespace {

/// Each group's template, followed by the ideal wherever that is about to change.
Figure templates_figure(const FeatureSpace& space, const std::vector<Result>& results) {
  Gallery gallery;
  const auto show = [&](const Estimate& weights, const std::string& label) {
    add_template_pictures(gallery, space, weights.value.values, label);
  };
  const Estimate* ideal = nullptr;
  for (const Result& result : results) {
    const Estimate* weights = result.find("weights");
    if (weights == nullptr || std::ssize(weights->value.values) != space.size()) continue;
    const Estimate* own = result.find("ideal_weights");
    if (ideal != nullptr &&
        (own == nullptr || !same_direction(ideal->value.values, own->value.values)))
      show(*ideal, "ideal");
    ideal = own;
    show(*weights, result.group.empty() ? "observed" : to_label(result.group));
  }
  if (ideal != nullptr) show(*ideal, "ideal");
  return {"Templates beside the ideal", std::string(template_pictures_caption), gallery};
}

std::string efficiency_in_words(const Result& result) {
  if (result.find("template_efficiency") == nullptr) return "";
  return fmt::format("Template efficiency is {}, and discrimination efficiency {}.",
                     to_label(result.interval("template_efficiency")),
                     to_label(result.interval("discrimination_efficiency")));
}

class ClassificationImage final : public Analysis {
 public:
  ClassificationImage(Fields& fields, const AnalysisContext& context)
      : by_(read_grouping(fields, context.protocol, "none")), options_(read_image_options(fields)) {
    options_.count_steps = context.count_steps;
  }

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    const std::vector<Group> groups = groups_with_noise(group_trials(data, by_));
    std::vector<std::optional<Result>> by_features(groups.size());
    if (options_.suits_features())
      parallel_for(static_cast<int>(groups.size()),
                   [&](int i) { by_features[i] = fit_features(groups[i]); });

    std::vector<Result> results;
    const Group* last_group = nullptr;  // that has weights on features
    std::size_t last_result = 0;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!by_features[i]) {  // each takes all cores, and much memory
        std::ranges::move(fit_pixel_images(data, groups[i], options_), std::back_inserter(results));
        continue;
      }
      if (by_features[i]->find("weights") != nullptr) {
        last_group = &groups[i];
        last_result = results.size();
      }
      results.push_back(std::move(by_features[i].value()));
    }
    // Views put the results of one analysis in one table.
    std::ranges::stable_sort(
        results, {}, [](const Result& result) { return result.analysis == "identification"; });
    if (last_group != nullptr) {
      Result& result = results[last_result];
      result.figures = {templates_figure(feature_data(last_group->trials).value().space, results),
                        weights_figure(result)};
      if (results.size() == 1) result.finding = efficiency_in_words(result);
    }
    const bool has_d_prime = data.protocol->task.alternatives.size() == 2;
    if (by_ == std::vector<std::string>{"session"} && groups.size() > 1 && has_d_prime)
      results.push_back(learning_across(results, *data.protocol));
    if (last_group != nullptr) {
      std::ranges::move(
          reweighting_across(group_trials(data, {}).front().trials, options_.regression()),
          std::back_inserter(results));
    }
    return results;
  }

  [[nodiscard]] std::vector<Result> combine(
      std::span<const SubjectResults> subjects) const override {
    return group_means(subjects);
  }

 private:
  /// Empty if the group is left to the methods on pixels.
  [[nodiscard]] std::optional<Result> fit_features(const Group& group) const {
    const std::optional<FeatureData> features = feature_data(group.trials);
    if (!features && options_.suits_pixels()) return std::nullopt;
    Result result = features ? fit_classification(features->data, options_.regression())
                             : Result().undetermined(std::string(needs_features) +
                                                     "; remove `method` to fit pixels");
    result.group = group.key;
    if (features && features->ideal_varies) {
      result.warnings.emplace_back(
          "the signal or the noise varies over these trials, so the ideal is their average");
    }
    return result;
  }

  std::vector<std::string> by_;
  ImageOptions options_;
};

}  // namespace

AnalysisKind classification_image_kind() {
  return {"classification_image",
          "The observer's template on features or pixels, with efficiencies, and d' for two "
          "alternatives. It also gives "
          "learning curves by session, the shift between phases, and means across subjects.",
          make_analysis<ClassificationImage>};
}

}  // namespace dipper
