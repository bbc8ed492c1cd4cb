#include "analysis/classification/pixel_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "analysis/classification/discrimination.hpp"
#include "analysis/classification/significance_map.hpp"
#include "analysis/classification/smooth_template.hpp"
#include "analysis/classification/template_pictures.hpp"
#include "analysis/fits/gaussian_estimates.hpp"

namespace dipper {
namespace {

/// In units of contrast, with each pixel's standard error.
Estimate weighted_sum_estimate(const NoiseSums& sums) {
  Image mean = sums.total();
  mean *= static_cast<float>(1 / sums.information);
  const auto count = static_cast<double>(sums.parts.size());
  std::vector<double> errors(mean.pixels().size());
  for (const Image& part : sums.parts) {
    for (std::size_t i = 0; i < errors.size(); ++i)
      errors[i] += std::pow(part.pixels()[i] / sums.information - mean.pixels()[i] / count, 2);
  }
  for (double& error : errors) error = std::sqrt(error * count / (count - 1));
  return gaussian_estimate("weights", "", pixel_rows(mean).values, errors, mean.width());
}

/// Gives the picture of the map.
Image add_significance(const NoiseSums& sums, const std::optional<Scale>& scale, Result& result) {
  const SignificanceMap map = significance_map(sums.parts);
  Image signs = map.t;
  double count = 0;
  for (float& value : signs.pixels()) {
    value = std::abs(value) > map.threshold ? std::copysign(1.0F, value) : 0;
    count += std::abs(value);
  }
  result.estimates.insert(
      result.estimates.end(),
      {{.name = "peak_t", .label = "peak t", .value = peak(map.t), .more = {{"p", map.p}}},
       {"t_threshold", "threshold of t", map.threshold},
       Estimate::of("blur", "blur of the test",
                    map.blur / scale.value_or(Scale()).pixels_per_degree,
                    scale ? Unit::degrees : Unit::none),
       {"significant_pixels", "significant pixels", count},
       {"t", "", pixel_rows(map.t)},
       {"significant", "", pixel_rows(signs)}});
  result.finding =
      count > 0
          ? fmt::format(
                "The noise predicts the responses at {} of {} pixels (corrected p = {:.2g}).",
                count, signs.pixels().size(), map.p)
          : fmt::format("No pixel's noise clearly predicts the responses (corrected p = {:.2g}).",
                        map.p);
  if (count == 0)
    result.warnings.emplace_back(
        "no pixel is significant, so any pattern in the picture may be noise; run more trials");
  return signs;
}

/// Replaces the weights of the weighted sum, which stay under a name of their own.
void add_smooth_template(const SmoothTemplate& fit, const std::optional<Scale>& scale,
                         Result& result) {
  Estimate& sum = *std::ranges::find(result.estimates, "weights", &Estimate::name);
  sum = {"weighted_sum", "", sum.value};
  const Numbers weights = pixel_rows(fit.weights);
  const double per_degree = scale.value_or(Scale()).pixels_per_degree;
  const Unit unit = scale ? Unit::cpd : Unit::none;
  result.estimates.insert(
      result.estimates.end(),
      {gaussian_estimate("weights", "", weights.values,
                         std::vector(weights.values.size(), fit.standard_error), weights.columns),
       {.name = "prior_centre", .value = fit.centre * per_degree, .unit = unit},
       {.name = "prior_width", .value = fit.width * per_degree, .unit = unit}});
}

/// The same trials, which count a step whenever their noise is drawn.
PixelTrials counting_fields(PixelTrials trials, const StepCounter& count_steps) {
  trials.noise = [draw = trials.noise, &count_steps](int t) {
    count_steps(0, 1);
    return draw(t);
  };
  return trials;
}

}  // namespace

void add_pixel_image(const PixelTrials& trials, const ImageOptions& options,
                     const std::optional<Scale>& scale, const std::string& favoured,
                     Result& result) {
  constexpr int fewest_trials = 64;
  if (std::ranges::max(trials.draws) + 1 < fewest_trials) {
    result.undetermined(
        fmt::format("it takes at least {} trials with different noise", fewest_trials));
    return;
  }
  const bool smooth = options.method != ImageOptions::Method::weighted_sum;
  const int sweeps = smooth ? 2 : 1;  // over the noise of the trials that have any weight
  options.count_steps(sweeps * static_cast<int>(trials.y.size()), 0);
  const PixelTrials counted = counting_fields(trials, options.count_steps);
  const NoiseSums sums = sum_noise(counted);
  options.count_steps(0, sweeps * static_cast<int>(trials.y.size() - sums.trials.size()));
  if (sums.trials.empty()) {
    result.undetermined(
        "each stimulus always drew the same response, so the noise explains nothing; use a weaker "
        "signal");
    return;
  }
  const Image significant = add_significance(sums, scale, result);
  result.estimates.push_back(weighted_sum_estimate(sums));
  Gallery gallery{{{"weighted sum", sums.total()}, {"significant", significant, 1}}};
  if (smooth) {
    const SmoothTemplate fit = fit_smooth_template(counted, sums, options.link);
    if (!fit.failure.empty()) {
      result.undetermined(fit.failure);
      return;
    }
    add_smooth_template(fit, scale, result);
    gallery.pictures.insert(gallery.pictures.begin(), {"smooth regression", fit.weights});
  }
  const auto size = [&](double pixels) {
    return scale ? fmt::format("{:.3g}", pixels / scale->pixels_per_degree)
                 : fmt::format("{}", pixels);
  };
  result.figures.push_back(
      {"Classification image",
       fmt::format("{0} by {1} {2}, each scaled to its own peak. Bright favours {3}. "
                   "Pixels are marked as significant at 5% for the whole image, after a blur of "
                   "sigma {4:.2g} {2}.",
                   size(trials.width), size(trials.height), scale ? "deg" : "px", favoured,
                   result.interval("blur").value),
       gallery});
}

Result fit_pixel_table(const ClassificationData& data, const std::vector<int>& truths, int width,
                       const ImageOptions& options) {
  const Matrix& x = data.trials.x;
  PixelTrials trials{width, x.columns() / width, data.trials.y, truths, std::vector<int>(x.rows())};
  trials.classes.resize(x.rows());
  std::iota(trials.draws.begin(), trials.draws.end(), 0);
  std::array<std::vector<double>, 2> signals;
  for (const int truth : {0, 1}) {
    const auto count = static_cast<double>(std::ranges::count(trials.classes, truth));
    std::vector<double> shares(x.rows());
    for (int t = 0; t < x.rows(); ++t) shares[t] = trials.classes[t] == truth ? 1 / count : 0;
    signals[truth] = cross(x, shares);
  }
  trials.noise = [&](int t) {
    Image field(trials.width, trials.height);
    for (int j = 0; j < x.columns(); ++j)
      field.pixels()[j] = static_cast<float>(x(t, j) - signals[trials.classes[t]][j]);
    return field;
  };
  Result result{.analysis = "classification_image",
                .estimates = {{"trials", "trials", static_cast<double>(x.rows())}}};
  add_sensitivity(data, result);
  add_pixel_image(trials, options, std::nullopt, "the positive response", result);
  return result;
}

}  // namespace dipper
