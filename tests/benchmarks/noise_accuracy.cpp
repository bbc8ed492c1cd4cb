// The figures of accuracy in docs/noise.md: recovery and coverage, what chosen trials gain, and the
// models against people.
#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "analysis/vision/predictions.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/table.hpp"
#include "tests/analysis/noise/noise_study.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/support/json.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

void print_recovery(const std::string& design, int runs, const NoiseFitSettings& settings,
                    const std::function<std::vector<NoiseCell>(Key)>& simulate) {
  std::vector<std::array<Interval, 2>> betas(runs);
  parallel_for(runs, [&](int run) {
    const Result result = noise_study::fit(simulate(Key(run)), settings);
    betas[run] = {result.interval("beta_early"), result.interval("beta_late")};
  });
  for (const int i : {0, 1}) {
    const double truth = i == 0 ? 1.7 : 8;
    double squares = 0;
    double within = 0;
    double covered = 0;
    double reach = 0;
    for (const auto& both : betas) {
      squares += std::pow(std::log(both[i].value / truth), 2) / runs;
      within += std::abs(both[i].value / truth - 1) < 0.1 ? 100.0 / runs : 0;
      reach += 50 * std::log(both[i].high / both[i].low) / runs;
      covered += noise_study::covers(both[i], truth) ? 100.0 / runs : 0;
    }
    print_row({.work = fmt::format("{}: RMS error of beta {} (interval +-{:.1f}%, {:.1f}% covered, "
                                   "{:.1f}% within 10%)",
                                   design, i == 0 ? "early" : "late", reach, covered, within),
               .ours = 100 * std::sqrt(squares),
               .unit = "%"});
  }
}

void bench_noise_recovery() {
  constexpr int runs = 300;
  const CheckedProtocol checked = load_protocol("pulse-train", {}, assumed_station());
  const auto cells = candidate_cells(*checked.protocol, noise_settings_of(*checked.protocol).model);
  struct Case {
    const char* name;
    double lapse;
    NoiseFitSettings settings;
  };
  for (const Case& one :
       {Case{"no lapses", 0}, Case{"2% lapses", 0.02},
        Case{"no lapses, exponent and lapse held", 0, {.lapse = 0, .exponent = 1}}}) {
    const noise_study::Truth truth{{1.7, 8}, one.lapse};
    print_recovery(fmt::format("8,800 constant trials, {}", one.name), runs, one.settings,
                   [&](Key key) { return truth.answer(cells, 50, key); });
    print_recovery(
        fmt::format("4,400 chosen trials, {}", one.name), runs, one.settings, [&](Key key) {
          const auto chooser = noise_chooser(cells, Unit::fraction, one.settings, key / "chooser");
          return truth.answer(cells, *chooser, 4400, key);
        });
  }
}

std::optional<Table> people(const std::string& name, const std::string& column) {
  const std::string path = source_path("../shared/data/noise/" + name);
  if (std::filesystem::exists(path)) return Table(read_file(path), Place(path), {column});
  fmt::print(stderr, "{} is absent, and was not fitted.\n", name);
  return std::nullopt;
}

void bench_modelfest() {
  const auto table = people("modelfest_thresholds.csv", "stimulus_index");
  if (!table) return;
  const std::array frequencies{1.12, 2.0, 2.83, 4.0, 5.66, 8.0, 11.3, 16.0, 22.6, 30.0};
  std::map<int, std::vector<double>> logs;
  for (int row = 0; row < table->rows(); ++row) {
    logs[static_cast<int>(table->number(row, table->column("stimulus_index", "")))].push_back(
        table->number(row, table->column("log10_sensitivity", "")));
  }
  const auto report = [&](const char* name, const VisionModel& model, const InnerNoise& noise,
                          bool scaled) {
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < 10; ++i) {
      double miss =
          20 * std::log10(gabor_threshold(model, modelfest_retina, noise, {frequencies[i]}));
      for (const double one : logs[i + 1])
        miss += 20 * one / static_cast<double>(logs[i + 1].size());
      sum += miss / 10;
      squares += miss * miss / 10;
    }
    print_row({.work = fmt::format("ModelFest's ten Gabors, RMS error of {}", name),
               .ours = std::sqrt(squares - (scaled ? sum * sum : 0)),
               .unit = "dB"});
  };
  report("`gain_control` as shipped", gain_control_model(modelfest_retina),
         {0, gain_control_late_noise}, false);
  report("`linear`, late noise, best scale", linear_model(modelfest_retina), {0, 5}, true);
  report("`pyramid`, early noise, best scale", pyramid_model(modelfest_retina), {1.7, 0}, true);
}

// Schmittwilken et al.'s stimuli, but with square bands for their narrow-band noises.
constexpr const char* edges_protocol = R"(dipper: 1
background: 100 cd/m2
conditions: {cross: {width: [0.048 deg, 0.15 deg, 0.95 deg], noise: [none, white, pink, brown, NB05, NB3, NB9]}}
stimuli:
  edge: {kind: cornsweet, ramp: $width, exponent: 1, contrast: $level, orientation: 90 deg, size: 4 deg}
  white: {kind: noise, rms: 20%, size: 4 deg}
  none: {like: white, rms: 0}
  pink: {like: white, exponent: 1}
  brown: {like: white, exponent: 2}
  NB05: {like: white, band: [0.35 cpd, 0.71 cpd]}
  NB3: {like: white, band: [2.12 cpd, 4.24 cpd]}
  NB9: {like: white, band: [6.36 cpd, 12.7 cpd]}
task: {kind: forced_choice, target: edge}
timeline: [{show: [$stimulus, $noise], for: 200 ms}, {until: response}]
procedure: {kind: constant, levels: [1%], trials: 1}
)";

void bench_edges_in_noise() {
  const auto table = people("edges_in_noise.csv", "edge_width_deg");
  if (!table) return;
  std::string csv = "observer,noise,width,level,correct,total\n";
  for (int row = 0; row < table->rows(); ++row) {
    // The file gives RMS contrast over 176 pixels, and the stimulus takes the edge's height.
    const double ramp = 44 * table->number(row, 2);
    double energy = 0;
    for (int pixel = 0; pixel < ramp; ++pixel) energy += 2 * std::pow(1 - pixel / ramp, 2) / 176;
    csv += fmt::format("{},{},{},{},{},{}\n", table->text(row, 0), table->text(row, 1),
                       table->text(row, 2), table->number(row, 3) / std::sqrt(energy),
                       table->text(row, 4), table->text(row, 5));
  }
  Station station = assumed_station();
  station.distance.value *= 44 / station.scale().pixels_per_degree;
  station.calibration.max = {300};
  const Folder folder;
  folder.write("edges.csv", csv);
  folder.write("edges.yaml", edges_protocol);
  folder.write("station.yaml", to_yaml(station));
  for (const char* model : {"pyramid", "linear", "gain_control"}) {
    const std::string json =
        dipper_output({"fit", "early-late", "edges.csv", "--protocol", "edges.yaml", "--station",
                       "station.yaml", "--model", model, "--by", "observer", "--json"},
                      folder);
    const auto over_observers = [&](const std::string& name) {
      std::vector<double> values;
      for (int i = 0; i < json_size(json, "/results"); ++i)
        values.push_back(json_number(json, fmt::format("/results/{}/estimates/{}", i, name)));
      return summarise(values).value;
    };
    print_row({.work = fmt::format(
                   "Edges in noise, `{}`: median deviance of six observers ({:.0f} expected; "
                   "betas {:.2g} and {:.2g}, exponent {:.2f})",
                   model, over_observers("deviance/expected"), over_observers("beta_early/value"),
                   over_observers("beta_late/value"), over_observers("exponent/value")),
               .ours = over_observers("deviance/value"),
               .unit = ""});
  }
}

void bench_noise_people() {
  bench_modelfest();
  bench_edges_in_noise();
}

const BenchTopic noise_recovery_topic("noise_recovery", bench_noise_recovery);
const BenchTopic noise_people_topic("noise_people", bench_noise_people);

}  // namespace
}  // namespace dipper
