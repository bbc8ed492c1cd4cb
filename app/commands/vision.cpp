#include <fmt/core.h>

#include "analysis/noise/settings.hpp"
#include "analysis/vision/predictions.hpp"
#include "app/console.hpp"
#include "app/tables/fit_input.hpp"
#include "core/files.hpp"

namespace dipper {
namespace {

struct VisionOptions {
  ModelSettings model;
  InnerNoise noise;
  Retina retina = modelfest_retina;

  /// Only the gain-control model is fitted.
  VisionOptions(Fields& fields, bool fitted) : model(read_model_settings(fields)) {
    if (fitted) model.kind = ModelSettings::Kind::gain_control;
    noise = read_inner_noise(fields, model.kind);
    retina.grid = model.grid.value_or(retina.grid);
    retina.field = model.field.value_or(retina.field);
    while (retina.grid % (2 << retina.scales) != 0 && retina.scales > 1) --retina.scales;
    if (model.scales && retina.grid % (2 << *model.scales) != 0)
      fields.mistake("scales", "the grid has no room for so many scales", "Give fewer");
    if (retina.grid < 10 * retina.field.value)
      fields.mistake("field", "the grid is too coarse for this field", "Give a finer --grid");
    retina.scales = model.scales.value_or(retina.scales);
    if (noise.beta_early + noise.alpha_early + noise.beta_late + noise.alpha_late +
            noise.decision ==
        0)
      fields.mistake("beta_late", "a model without noise has no threshold", "Give it some noise");
  }
};

std::vector<GaborThreshold> read_gabor_thresholds(const std::string& path, const Retina& retina) {
  const Table table(read_file(path), Place(path), {"frequency", "threshold"});
  const int frequency = table.column("frequency", "");
  const int threshold = table.column("threshold", "");
  const double highest = retina.grid / retina.field.value / 2;
  std::vector<GaborThreshold> all;
  for (const int row : rows_with(table, {frequency, threshold})) {
    all.push_back({{table.number(row, frequency)}, table.number(row, threshold)});
    const double cpd = all.back().frequency.value;
    if (cpd > 0 && cpd < highest && all.back().threshold > 0 && all.size() <= 1000) continue;
    throw BadInput(
        table.place(row), "this row cannot be fitted",
        fmt::format("Give at most 1000 thresholds above 0, at frequencies from 0 to {:g} cpd",
                    highest));
  }
  return all;
}

Result vision_result(const Arguments& arguments) {
  if (arguments.has("--two-pixel")) return two_pixel_ellipses();
  const VisionOptions options =
      arguments.read([&](Fields& fields) { return VisionOptions(fields, arguments.has("--fit")); });
  const Retina& retina = options.retina;
  if (!arguments.has("--fit"))
    return predict_gabor_thresholds(options.model.build(retina), retina, options.noise);
  return fit_gain_control_csf(read_gabor_thresholds(arguments.text("--fit"), retina), retina,
                              options.noise);
}

}  // namespace

Command vision_command() {
  return {"vision", "Show what a vision model predicts for Gabors: its CSF and its dipper.",
          options_of([](Fields& fields) { (void)VisionOptions(fields, false); }) +
              std::vector<Option>{
                  {"--fit", "FILE",
                   "Fit the gain-control model's CSF to the columns frequency and threshold."},
                  {"--two-pixel", "", "Draw the noise ellipses of the two-pixel model instead."},
                  json_option(),
                  page_option()},
          [](const Arguments& arguments) {
            print_results(std::vector{vision_result(arguments)}, arguments);
          }};
}

}  // namespace dipper
