#include "analysis/classification/feature_image.hpp"

#include <cmath>

#include "analysis/classification/discrimination.hpp"
#include "analysis/fits/gaussian_estimates.hpp"
#include "analysis/fits/template_efficiency.hpp"

namespace dipper {
namespace {

void add_weights(const Regression& fit, const ClassificationData& data, Result& result) {
  std::vector<double> errors;
  for (int i = 1; i <= data.trials.predictors(); ++i) errors.push_back(fit.standard_error(i));
  result.estimates.push_back(
      gaussian_estimate("weights", "weight", {fit.weights().begin(), fit.weights().end()}, errors));
  result.estimates.back().item_names = data.names;
  result.estimates.push_back(Estimate::of("bias", "bias", fit.interval(0)));
  result.estimates.back().more = {{"se", fit.standard_error(0)}};
  result.estimates.push_back({"deviance", "", fit.deviance});
}

}  // namespace

Result fit_classification(const ClassificationData& data, const RegressionOptions& options) {
  Result result{.analysis = "classification_image"};
  result.estimates.push_back({"trials", "trials", static_cast<double>(data.trials.trials())});
  add_sensitivity(data, result);
  if (data.counts.usable() && !data.ideal.empty()) {
    add_efficiency(data.ideal_d_prime,
                   efficiency_of(result.interval("d_prime"), data.ideal_d_prime), result);
  }
  const Regression fit = fit_regression(data.trials, options);
  if (!fit.usable()) return result.undetermined(fit.failure);

  if (!data.ideal.empty()) {
    const double similarity = cosine(fit.weights(), data.ideal);
    result.estimates.push_back(Estimate::of("template_efficiency", "template efficiency",
                                            template_efficiency(data.trials, data.ideal)));
    result.estimates.push_back(
        {"plain_template_efficiency", "plain template efficiency", similarity * similarity});
    result.estimates.push_back({"ideal_weights", "", data.ideal});
  }
  add_weights(fit, data, result);
  if (fit.separable) {
    result.warnings.emplace_back(
        "the template predicts every response, so the data fix its direction but not its length");
  }
  return result;
}

Figure weights_figure(const Result& result) {
  const Estimate& weights = *result.find("weights");
  const std::vector<double>& values = weights.value.values;
  Series observed{"observed", Series::Style::points};
  Series ideal{"ideal, scaled to fit", Series::Style::hollow};
  for (std::size_t i = 0; i < values.size(); ++i) {
    observed.add(static_cast<double>(i + 1),
                 {values[i], weights.low.values[i], weights.high.values[i]});
  }
  if (const Estimate* known = result.find("ideal_weights")) {
    const std::vector<double>& best = known->value.values;
    const double scale = std::abs(inner(best, values)) / inner(best, best);
    for (std::size_t i = 0; i < best.size(); ++i)
      ideal.add(static_cast<double>(i + 1), scale * best[i]);
  }
  return {"Weights" + to_label(result.group, " in "), "Bars are 95% intervals.",
          Plot{{.label = "feature", .whole_numbers = true},
               {.label = "weight", .includes = {0}},
               ideal.x.empty() ? std::vector{observed} : std::vector{observed, ideal},
               {{Guide::At::y, 0}}}};
}

}  // namespace dipper
