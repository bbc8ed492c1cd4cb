#include <fmt/core.h>

#include "tests/analysis/vision/henning.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

void bench_pyramid() {
  const Folder folder;
  const auto pyramid = filter_bank(256, steerable_pyramid(256, 4));
  const Image image = henning::white(256, Key(1));
  const double ours = median_seconds([&] { (void)pyramid->apply(image); }, 101);
  print_row({"Steerable pyramid, 256 x 256", ours, "16 times", "pyrtools",
             python_peer("pyramid.py", {"pyrtools"}, folder)});
  print_row({"Steerable pyramid, 256 x 256", ours, "2 times", "scipy, float32, cached masks",
             python_peer("pyramid.py", {"scipy"}, folder)});
}

/// The paper's code is not public. This is the least that its method needs: one noisy response,
/// taken back to the stimulus, by this program's own transforms.
double seconds_a_sample() {
  const VisionModel model = pyramid_model(henning::retina(128));
  const Image base = henning::pair(henning::pattern(128, 1, 1), 0.15, 0).base;
  return median_seconds([&] { (void)model.stimulus(model.at(base).value); }, 21);
}

void bench_functions(const CheckedProtocol& checked) {
  const std::vector data{simulated_data(checked, "early_late", checked.protocol->sessions)};
  Mistakes mistakes;
  const auto fresh = [&] {
    return read_analyses({Node::of_text("early_late_noise")}, *checked.protocol, mistakes);
  };
  print_row({"Method II with intervals and figures, 8,800 trials",
             median_seconds([&] { run_analyses(fresh(), data); }, 3), "under 2 s",
             "5,000 samples in 16 conditions, for one pair of betas (from the time of one)",
             5000 * 16 * seconds_a_sample()});
  const auto kept = fresh();
  print_row({"Method II again, on stimuli already seen",
             median_seconds([&] { run_analyses(kept, data); }), "under 50 ms"});

  const Folder folder;
  std::string csv = "shape,frequency,pedestal,noise,level,correct\n";
  for (const Observation& trial : data[0].trials) {
    for (const char* name : {"shape", "frequency", "pedestal", "noise", "level"})
      csv += trial.record.plan.variables.map().find(name)->text + ",";
    csv += trial.record.correct ? "1\n" : "0\n";
  }
  folder.write("trials.csv", csv);
  const Words fit{"fit", "early-late", "trials.csv", "--protocol", "pulse-train"};
  print_row(
      {"`dipper fit early-late`, 8,800 trials", command_seconds(fit, folder, 3), "under 2 s"});
  for (const auto& [method, target] :
       {std::pair{"thresholds", "under 20 s"}, {"as_published", ""}}) {
    Words words = fit;
    words.insert(words.end(), {"--method", method});
    const Outcome outcome = measured_command(words, folder);
    print_row({fmt::format("Method I, `{}`, 16 conditions", method), outcome.seconds, target});
  }
}

void bench_cone() {
  const Folder folder;
  std::string csv = "luminance\n";
  for (int i = 0; i < 1'000'000; ++i) csv += fmt::format("{}\n", 50 + i % 97);
  folder.write("light.csv", csv);
  print_row({"`dipper cone`, a million samples in and out",
             command_seconds({"cone", "light.csv", "--estimates", "out.csv"}, folder, 1)});
}

void bench_noise() {
  bench_pyramid();
  bench_functions(load_protocol("pulse-train", {}, assumed_station()));
  bench_cone();
}

const BenchTopic noise_topic("noise", bench_noise);

}  // namespace
}  // namespace dipper
