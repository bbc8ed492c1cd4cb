#include "analysis/noise/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "protocols/protocol.hpp"

namespace dipper {
namespace {

constexpr std::array<const char*, 3> vision_model_names{"pyramid", "linear", "gain_control"};
constexpr Range noise_sizes{0, 1e6};
constexpr Field alpha_early_field{"alpha_early", "The constant part of early noise's sd, in cd/m2.",
                                  "0", noise_sizes};
constexpr Field alpha_late_field{"alpha_late", "The constant part of late noise's sd.", "0",
                                 noise_sizes};

/// Keeps an inherited value unless the field is given.
class Overlay {
 public:
  Overlay(Fields& fields, bool inherits) : fields_(fields), inherits_(inherits) {}

  template <class T>
  void operator()(T& kept, std::string_view name, const std::type_identity_t<T>& read) const {
    if (!inherits_ || fields_.has(name)) kept = read;
  }

 private:
  Fields& fields_;
  bool inherits_;
};

/// Empty for the word `fit`.
std::optional<double> read_fit_or_number(Fields& fields, const Field& field) {
  const auto text = fields.get<std::string>({field.name, field.help, field.otherwise});
  if (lower(text) == "fit") return std::nullopt;
  return fields.convert<Fraction>(Node::of_text(text, fields.place(field.name)), field).value;
}

std::optional<Csf> read_csf(Fields& fields) {
  const auto four = fields.maybe<std::vector<double>>(
      {"csf",
       "[gain, high, loss, low] in gain (exp(-f/high) - loss exp(-(f/low)^2)), for the linear and "
       "gain-control models.",
       required, positive});
  if (!four) return std::nullopt;
  if (four->size() == 4 && (*four)[2] < 1)
    return Csf{(*four)[0], (*four)[1], (*four)[2], (*four)[3]};
  fields.mistake("csf", "csf needs four numbers, of which the third is below 1",
                 "Write it like [330, 7.3, 0.84, 1.8]");
  return std::nullopt;
}

}  // namespace

std::string_view ModelSettings::name() const {
  return vision_model_names[static_cast<int>(kind)];
}

VisionModel ModelSettings::build(const Retina& retina) const {
  if (kind == Kind::pyramid) return pyramid_model(retina, gamma);
  return kind == Kind::linear ? linear_model(retina, csf.value_or(Csf{}))
                              : gain_control_model(retina, csf.value_or(gain_control_csf));
}

ModelSettings read_model_settings(Fields& fields, const ModelSettings* inherited) {
  ModelSettings model = inherited != nullptr ? *inherited : ModelSettings{};
  const Overlay set(fields, inherited != nullptr);
  set(model.kind, "model",
      static_cast<ModelSettings::Kind>(
          fields.choice({"model", "The vision model.", "pyramid"},
                        {vision_model_names.begin(), vision_model_names.end()})));
  set(model.grid, "grid",
      fields.maybe<int>({"grid",
                         "The model's pixels across the stimulus, a multiple of 32. Without it, "
                         "128, doubled until it holds 90% of every target's energy.",
                         required,
                         {32, 1024}}));
  set(model.field, "field",
      fields.maybe<Degrees>({"field",
                             "The side of the square that the model sees. Without it, the square "
                             "around the stimuli.",
                             required,
                             {0, 180, true}}));
  set(model.scales, "scales",
      fields.maybe<int>({"scales",
                         "Of the pyramid. Without it, 4, or enough to keep every target out of "
                         "the low-pass band.",
                         required,
                         {1, 9}}));
  set(model.gamma, "gamma",
      fields.get<double>({"gamma", "The pyramid model's saturating power.", "0.5", {0.1, 1}}));
  set(model.csf, "csf", read_csf(fields));
  if (fields.sound() && model.grid.value_or(0) % 32 != 0) {
    fields.mistake("grid", fmt::format("a grid of {} cannot be halved often enough", *model.grid),
                   "Use a multiple of 32, such as 128");
  }
  if (fields.has("csf") && model.kind == ModelSettings::Kind::pyramid)
    fields.mistake("csf", "the pyramid model has the paper's CSF", "Remove csf, or change model");
  if (fields.has("gamma") && model.kind != ModelSettings::Kind::pyramid)
    fields.mistake("gamma", "only the pyramid model has a gamma", "Remove gamma, or change model");
  return model;
}

NoiseFitSettings read_noise_fit_settings(Fields& fields, const NoiseFitSettings* inherited) {
  using Method = NoiseFitSettings::Method;
  NoiseFitSettings fit = inherited != nullptr ? *inherited : NoiseFitSettings{};
  const Overlay set(fields, inherited != nullptr);
  set(fit.method, "method",
      static_cast<Method>(fields.choice(
          {"method",
           "`functions` fits whole psychometric functions (Method II). `thresholds` (Eq. 10) and "
           "`as_published` (Eq. 12) are Method I.",
           "functions"},
          {"functions", "thresholds", "as_published"})));
  fit.model = read_model_settings(fields, inherited != nullptr ? &inherited->model : nullptr);
  set(fit.lapse, "lapse",
      read_fit_or_number(
          fields,
          {"lapse", "The share of errors at the easiest levels, or `fit`.", "fit", {0, 0.2}}));
  set(fit.exponent, "exponent",
      read_fit_or_number(fields, {"exponent", "The power of d', or `fit`.", "fit", {0.25, 8}}));
  set(fit.known.alpha_early, "alpha_early", fields.get<double>(alpha_early_field));
  set(fit.known.alpha_late, "alpha_late", fields.get<double>(alpha_late_field));
  const auto decision = read_fit_or_number(
      fields, {"decision_noise", "A further sd on every response, or `fit`.", "0", noise_sizes});
  set(fit.known.decision, "decision_noise", decision.value_or(0));
  set(fit.fit_decision, "decision_noise", !decision);
  set(fit.distortions, "distortions",
      fields
          .maybe<std::vector<int>>({"distortions",
                                    "Conditions, by number, for whose pedestal the most and the "
                                    "least visible distortion are found.",
                                    required,
                                    {1}})
          .value_or(std::vector<int>{}));
  if (fit.fit_decision && fit.method != Method::functions) {
    fields.mistake("decision_noise", "thresholds alone cannot measure a third noise",
                   "Give its size, or use the method `functions`");
  } else if (fit.fit_decision && fit.model.kind != ModelSettings::Kind::pyramid) {
    fields.mistake("decision_noise",
                   "this model's late noise is constant, so decision noise cannot be told from it",
                   "Remove decision_noise");
  }
  return fit;
}

InnerNoise read_inner_noise(Fields& fields, ModelSettings::Kind model) {
  constexpr std::array<InnerNoise, 3> typical{{{1.7, 8}, {1.7, 5}, {0, gain_control_late_noise}}};
  const InnerNoise& usual = typical[static_cast<int>(model)];
  return {
      fields
          .maybe<double>({"beta_early",
                          "Early noise's sd over the root of luminance. Without it, 1.7, or 0 "
                          "for the gain-control model.",
                          required, noise_sizes})
          .value_or(usual.beta_early),
      fields
          .maybe<double>({"beta_late",
                          "Late noise's sd: over the root of the response in the pyramid "
                          "model, and constant in the others. Without it, 8 (pyramid), 5 "
                          "(linear) or 0.2 (gain control).",
                          required, noise_sizes})
          .value_or(usual.beta_late),
      fields.get<double>(alpha_early_field), fields.get<double>(alpha_late_field),
      fields.get<double>({"decision_noise", "A further sd on every response.", "0", noise_sizes})};
}

NoiseFitSettings noise_settings_of(const Protocol& protocol) {
  const auto first = std::ranges::find(protocol.analyses, "early_late_noise", kind_name);
  const bool has_fields = first != protocol.analyses.end() && first->is_map();
  Mistakes reported_with_the_analysis;
  Fields fields(has_fields ? *first : Node::of_map(), "the analysis", protocol.station.scale(),
                reported_with_the_analysis);
  return read_noise_fit_settings(fields);
}

}  // namespace dipper
