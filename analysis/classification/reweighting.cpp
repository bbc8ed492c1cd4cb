// The paper's Table 2 has 5 degrees of freedom, which implies six bins in each phase, paired in
// order. Each bin has its own regression, so that the bins' errors are independent.
#include "analysis/classification/reweighting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/classification/feature_data.hpp"
#include "analysis/classification/learning.hpp"
#include "analysis/classification/template_pictures.hpp"
#include "analysis/fits/sample_mean.hpp"
#include "core/parallel.hpp"

namespace dipper {
namespace {

struct PhasePair {
  std::array<Observations, 2> trials;
  std::array<FeatureData, 2> features;
  int earlier_trials = 0;  // before the first phase

  [[nodiscard]] const std::vector<double>& ideal(int side) const {
    return features[side].data.ideal;
  }
  [[nodiscard]] int number(int side) const { return trials[side].front()->phase(); }
};

/// One stretch of trials.
struct PhaseFit {
  double trial = 0;  // its last
  Regression fit;
};

/// `bins` stretches of each phase in turn. Empty if any has no fit.
std::vector<PhaseFit> fit_stretches(const PhasePair& pair, int bins,
                                    const RegressionOptions& options) {
  std::vector<PhaseFit> fits(std::size_t{2} * bins);
  parallel_for(2 * bins, [&](int i) {
    const BinaryData& all = pair.features[i / bins].data.trials;
    const int first = static_cast<int>(long{all.trials()} * (i % bins) / bins);
    const int end = static_cast<int>(long{all.trials()} * (i % bins + 1) / bins);
    const int before = pair.earlier_trials + (i < bins ? 0 : pair.features[0].data.trials.trials());
    fits[i] = {static_cast<double>(before + end),
               fit_regression(all.part(first, end - first), options)};
  });
  if (!std::ranges::all_of(fits, [](const PhaseFit& one) { return one.fit.usable(); }))
    fits.clear();
  return fits;
}

Plot plot_across_phases(const PhasePair& pair, Axis y, std::vector<Series> series) {
  return {{.label = "trials completed", .whole_numbers = true},
          std::move(y),
          std::move(series),
          {phase_guide(pair.number(1),
                       pair.earlier_trials + 0.5 + pair.features[0].data.trials.trials())}};
}

/// The paper's Figures 8 and 10, and its Table 2.
void add_crossover(const PhasePair& pair, const std::vector<PhaseFit>& fits, Result& result) {
  std::vector<Series> cosines;
  for (const int side : {0, 1}) {
    Series& series =
        cosines.emplace_back(Series{fmt::format("ideal of phase {}", pair.number(side))});
    for (const PhaseFit& one : fits) series.add(one.trial, one.fit.cosine_with(pair.ideal(side)));
  }
  const std::size_t bins = fits.size() / 2;
  std::vector<double> leads = cosines[1].y;
  add_times(leads, -1, cosines[0].y);
  std::vector<double> shifts(leads.begin() + std::ssize(leads) / 2, leads.end());
  add_times(shifts, -1, leads);
  const Interval before = mean_interval(std::span(leads).first(bins));
  const Interval after = mean_interval(std::span(leads).last(bins));
  const SampleMean paired(shifts);
  const Interval shift = paired.interval();
  result.estimates = {
      {"trial", "", cosines[0].x},
      {"fit_to_first_ideal", "", cosines[0].y, cosines[0].low, cosines[0].high},
      {"fit_to_second_ideal", "", cosines[1].y, cosines[1].low, cosines[1].high},
      Estimate::of("fit_difference_before", "cosine with new minus old ideal, before", before),
      Estimate::of("fit_difference_after", "cosine with new minus old ideal, after", after),
      Estimate::of("shift", "shift", shift),
      {.name = "t",
       .label = fmt::format("t({}), before - after", bins - 1),
       .value = -paired.t(),
       .more = {{"df", paired.degrees_of_freedom}, {"p", paired.p()}}}};
  const std::string test =
      fmt::format("t({}) = {:.2f}, p = {:.2g}", bins - 1, -paired.t(), paired.p());
  result.finding = fmt::format(
      "In phase {}, the template {} the new ideal: a shift in cosine of {}; {}.", pair.number(1),
      shift.low > 0    ? "moved towards"
      : shift.high < 0 ? "moved away from"
                       : "did not clearly move towards",
      to_label(shift), test);
  const std::string which = fmt::format("phases {} and {}", pair.number(0), pair.number(1));
  result.figures.push_back(
      {"Fit to the ideal templates of " + which,
       "Each point is a regression on the trials since the last. Bands are 95% intervals.",
       plot_across_phases(pair, {.label = "cosine", .includes = {0, 1}}, cosines)});
  Series bars{.style = Series::Style::bars};
  bars.add(0, before);
  bars.add(1, after);
  result.figures.push_back(
      {"Difference between the fits in " + which,
       "Above 0, the template is nearer the second ideal. Bars are 95% intervals over bins; " +
           test + ".",
       Plot{{.categories = {fmt::format("phase {}", pair.number(0)),
                            fmt::format("phase {}", pair.number(1))}},
            {.label = "new minus old cosine", .includes = {0}},
            {bars}}});
}

/// The mean weight, signed by the ideal's, on the features that are less noisy on `side` than on
/// the other. It is a weighted sum of the weights; this gives its gains, or none.
std::vector<double> reliable_gains(const PhasePair& pair, int side) {
  const std::vector<double>& own = pair.features[side].space.sd;
  const std::vector<double>& other = pair.features[1 - side].space.sd;
  std::vector<double> gains(own.size());
  for (std::size_t j = 0; j < own.size(); ++j) {
    if (own[j] < 0.99 * other[j] && pair.ideal(side)[j] != 0)
      gains[j] = std::copysign(1, pair.ideal(side)[j]);
  }
  const double count = inner(gains, gains);
  for (double& gain : gains) gain /= count;
  return count > 0 ? gains : std::vector<double>();
}

void add_reliability(const PhasePair& pair, const std::vector<PhaseFit>& fits,
                     const std::vector<PhaseFit>& wholes, Result& result) {
  const std::array gains{reliable_gains(pair, 0), reliable_gains(pair, 1)};
  if (gains[0].empty() || gains[1].empty()) return;
  std::vector<Series> means;
  for (const int side : {0, 1}) {
    Series& series =
        means.emplace_back(Series{fmt::format("reliable in phase {}", pair.number(side))});
    for (const PhaseFit& one : fits) series.add(one.trial, one.fit.weighted_sum(gains[side]));
    const std::string when = side == 0 ? "before" : "after";
    result.estimates.push_back(Estimate::of("reliable_weight_" + when,
                                            "weight on reliable, " + when,
                                            wholes[side].fit.weighted_sum(gains[side])));
    result.estimates.push_back(Estimate::of("unreliable_weight_" + when,
                                            "weight on unreliable, " + when,
                                            wholes[side].fit.weighted_sum(gains[1 - side])));
  }
  result.figures.push_back(
      {fmt::format("Weights on the features whose noise changed in phase {}", pair.number(1)),
       "The mean over each set, counted as positive where it has the ideal's sign. Bands are 95% "
       "intervals.",
       plot_across_phases(pair, {.label = "mean weight", .includes = {0}}, means)});
}

Result compare_phases(const PhasePair& pair, const RegressionOptions& options) {
  constexpr int most_bins = 6;
  constexpr int trials_a_weight = 7;  // fewer leave most bins separable
  Result result{.analysis = "reweighting",
                .group = {GroupValue::numbered("phase", pair.number(1))}};
  const FeatureSpace& space = pair.features[0].space;
  const int least = trials_a_weight * (space.size() + 1);
  const int bins = std::min(
      most_bins, static_cast<int>(std::min(pair.trials[0].size(), pair.trials[1].size())) / least);
  if (bins < 2)
    return result.undetermined(fmt::format("comparing phases takes {} trials in each", 2 * least));
  const std::vector<PhaseFit> fits = fit_stretches(pair, bins, options);
  const std::vector<PhaseFit> wholes = fit_stretches(pair, 1, options);
  if (fits.empty() || wholes.empty())
    return result.undetermined("the responses in some stretch of these phases give no template");
  add_crossover(pair, fits, result);
  add_reliability(pair, fits, wholes, result);

  Gallery gallery;  // the paper's Figure 9
  const auto show = [&](std::span<const double> weights, std::string_view what, int side) {
    add_template_pictures(gallery, space, weights,
                          fmt::format("{}, phase {}", what, pair.number(side)));
  };
  show(pair.ideal(0), "ideal", 0);
  show(wholes[0].fit.weights(), "observed", 0);
  show(wholes[1].fit.weights(), "observed", 1);
  show(pair.ideal(1), "ideal", 1);
  result.figures.push_back(
      {fmt::format("Templates in phases {} and {}", pair.number(0), pair.number(1)),
       std::string(template_pictures_caption), gallery});
  return result;
}

}  // namespace

std::vector<Result> reweighting_across(const Observations& trials,
                                       const RegressionOptions& options) {
  const std::vector<Observations> phases = split_by_phase(trials);
  std::vector<Result> results;
  int earlier = 0;
  for (std::size_t i = 0; i + 1 < phases.size(); earlier += static_cast<int>(phases[i++].size())) {
    std::optional<FeatureData> first = feature_data(phases[i]);
    std::optional<FeatureData> second = feature_data(phases[i + 1]);
    if (!first || !second || first->data.ideal.empty() ||
        first->data.ideal.size() != second->data.ideal.size() ||
        same_direction(first->data.ideal, second->data.ideal))
      continue;
    results.push_back(compare_phases(
        {{phases[i], phases[i + 1]}, {std::move(*first), std::move(*second)}, earlier}, options));
  }
  return results;
}

}  // namespace dipper
