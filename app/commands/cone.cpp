#include <fmt/format.h>

#include <iterator>

#include "analysis/cone/experiments.hpp"
#include "analysis/cone/light.hpp"
#include "app/console.hpp"
#include "app/tables/fit_input.hpp"
#include "core/files.hpp"

namespace dipper {
namespace {

struct ConeOptions {
  ConeSettings cone;
  LightPattern pattern{};
  double background = 0;
  double fluctuation = 0;
  std::optional<double> photons;
  int seed = 0;

  explicit ConeOptions(Fields& fields) {
    cone.model = static_cast<ConeSettings::Model>(
        fields.choice({"model", "The distribution that the cone assumes.", "negative-binomial"},
                      {"gaussian", "negative-binomial"}));
    cone.update = static_cast<ConeSettings::Update>(fields.choice(
        {"update", "`published` takes plain gradient steps, which can overflow.", "stable"},
        {"stable", "published"}));
    cone.rate =
        fields.get<double>({"rate", "The learning rate for each sample.", "0.01", {0, 0.5, true}});
    pattern = static_cast<LightPattern>(
        fields.choice({"light", "Built-in light, without a FILE.", "steps"},
                      {"steps", "flashes", "flicker", "natural"}));
    background = fields.get<double>(
        {"background", "Of built-in light, in photons a millisecond.", "100", {0, 1e9, true}});
    fluctuation = fields
                      .get<Fraction>({"fluctuation",
                                      "The sd of built-in light's rate from sample to sample.",
                                      "10%",
                                      {0, 2}})
                      .value;
    photons = fields.maybe<double>(
        {"photons",
         "Photons a sample for each unit of a FILE's luminance, which is then counted with Poisson "
         "noise. Without it, the values are used as they are.",
         required,
         {0, 1e9, true}});
    seed = fields.get<int>({"seed", "Fixes the photon noise.", "1"});
  }
};

ConeOptions read_cone_options(Fields& fields) {
  return ConeOptions(fields);
}

struct LightTrace {
  std::vector<double> time;
  std::vector<double> light;
  std::string time_label = "time (s)";
};

LightTrace read_light(const Arguments& arguments) {
  const std::string name = arguments.text("--luminance", "luminance");
  const Table table = read_fit_table(arguments, {name, "time"});
  const int luminance = table.column(name, "--luminance");
  const std::vector<int> time = table.find("time");
  LightTrace trace{.time_label = time.empty() ? "sample" : "time"};
  for (const int row : rows_with(table, {luminance})) {
    trace.light.push_back(table.number(row, luminance));
    trace.time.push_back(time.empty() ? row + 1 : table.number(row, time.front()));
    if (trace.light.back() < 0 || trace.light.back() > 1e15) {
      throw BadInput(table.place(row), "the luminance is not from 0 to 1e15",
                     "Give luminances, not contrasts or logarithms");
    }
  }
  return trace;
}

LightTrace light_for(const Arguments& arguments, const ConeOptions& options) {
  const bool from_file = arguments.has("FILE");
  for (const char* option : from_file ? std::vector{"--light", "--background"}
                                      : std::vector{"--luminance", "--photons"}) {
    if (!arguments.has(option)) continue;
    throw BadInput(Place(option), from_file ? "this is for built-in light" : "this needs a FILE",
                   from_file ? "Remove it, or the FILE" : "Name one, or remove it");
  }
  const Key key = Key(options.seed) / "light";
  LightTrace trace;
  if (from_file) {
    trace = read_light(arguments);
    if (!options.photons) return trace;
    for (double& light : trace.light) light *= *options.photons;
  } else {
    trace.light = light_pattern(options.pattern, options.background, key);
    for (int i = 0; i < std::ssize(trace.light); ++i) trace.time.push_back(i * cone_sample_seconds);
  }
  trace.light = photon_counts(std::move(trace.light), from_file ? 0 : options.fluctuation, key);
  return trace;
}

void write_estimates(const std::string& path, const ConeTrace& trace,
                     const std::vector<double>& time, bool with_dispersion) {
  OutputFile file(path);
  file.write(with_dispersion ? "time,luminance,mean,sd,prediction_error,dispersion\n"
                             : "time,luminance,mean,sd,prediction_error\n");
  fmt::memory_buffer line;
  for (std::size_t i = 0; i < trace.mean.size(); ++i) {
    line.clear();
    fmt::format_to(std::back_inserter(line), "{:.12g},{},{},{},{}", time[i], trace.light[i],
                   trace.mean[i], trace.sd[i], trace.prediction_error[i]);
    if (with_dispersion) fmt::format_to(std::back_inserter(line), ",{}", trace.dispersion[i]);
    line.push_back('\n');
    file.write({line.data(), line.size()});
  }
  file.finish();
}

void run_cone_command(const Arguments& arguments) {
  const ConeOptions options = arguments.read(read_cone_options);
  LightTrace input = light_for(arguments, options);
  const ConeTrace trace = run_cone(options.cone, std::move(input.light));
  if (arguments.has("--estimates")) {
    write_estimates(arguments.text("--estimates"), trace, input.time,
                    options.cone.model == ConeSettings::Model::negative_binomial);
  }
  print_results(
      std::vector{describe_trace(trace, options.cone, input.time, input.time_label),
                  describe_adaptation(options.cone, options.fluctuation, Key(options.seed))},
      arguments);
}

}  // namespace

Command cone_command() {
  return {"cone", "Run a model of a cone that infers the light's mean and variance.",
          std::vector<Option>{
              {"FILE", "", "A table with one row for each sample, and perhaps a column time."},
              {"--luminance", "COL", "Its column of light. Default: luminance."}} +
              options_of(read_cone_options) +
              std::vector<Option>{{"--estimates", "FILE.csv",
                                   "Write the estimates and the prediction error for each sample."},
                                  json_option(),
                                  page_option()},
          run_cone_command};
}

}  // namespace dipper
