#include <fmt/core.h>

#include "analysis/analysis.hpp"
#include "analysis/classification/feature_data.hpp"
#include "analysis/classification/image_options.hpp"
#include "analysis/classification/template_pictures.hpp"
#include "analysis/classification/track_result.hpp"

namespace dipper {
namespace {

/// The template at evenly spaced trials, and the last phase's ideal.
Figure tracked_pictures(const Result& result, const FeatureSpace& space,
                        const std::vector<double>& ideal) {
  constexpr std::size_t count = 7;
  const std::vector<double>& trials = result.find("trial")->value.values;
  const std::span<const double> weights = result.find("weights")->value.values;
  Gallery gallery;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = i * (trials.size() - 1) / (count - 1);
    add_template_pictures(gallery, space, weights.subspan(row * space.size(), space.size()),
                          fmt::format("trial {}", trials[row]));
  }
  if (!ideal.empty()) add_template_pictures(gallery, space, ideal, "ideal at the end");
  return {"The tracked template", std::string(template_pictures_caption), gallery};
}

class TemplateTrackAnalysis final : public Analysis {
 public:
  TemplateTrackAnalysis(Fields& fields, const AnalysisContext& context)
      : by_(read_grouping(fields, context.protocol, "none")), link_(read_link(fields)) {}

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    std::vector<Result> results;
    for (const Group& group : group_trials(data, by_)) {
      results.push_back(track(group.trials));
      results.back().group = group.key;
      results.back().name_group();
    }
    return results;
  }

 private:
  [[nodiscard]] Result track(const Observations& trials) const {
    const std::optional<FeatureData> features = feature_data(trials);
    if (!features) return Result().undetermined(std::string(needs_features));
    std::vector<TrackPhase> phases;
    int first = 0;
    for (const Observations& own : split_by_phase(trials)) {
      // A phase without noise has no ideal template.
      phases.push_back(
          {own.front()->phase(), first, feature_data(own).value_or(FeatureData()).data.ideal});
      first += static_cast<int>(own.size());
    }
    Result result = fit_template_track(features->data, phases, link_);
    if (result.status == Status::ok) {
      result.figures.insert(result.figures.begin(),
                            tracked_pictures(result, features->space, phases.back().ideal));
    }
    return result;
  }

  std::vector<std::string> by_;
  Link link_;
};

}  // namespace

AnalysisKind template_track_kind() {
  return {
      "template_track",
      "The template as a function of trial, with its rate of change chosen by evidence, and any "
      "jumps.",
      make_analysis<TemplateTrackAnalysis>};
}

}  // namespace dipper
