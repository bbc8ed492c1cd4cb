// The figures of accuracy in docs/classification.md.
#include <array>

#include "analysis/fits/template_efficiency.hpp"
#include "core/parallel.hpp"
#include "tests/analysis/classification/accuracy.hpp"
#include "tests/benchmarks/bench.hpp"

namespace dipper {
namespace {

void bench_track_accuracy() {
  constexpr int runs = 40;
  std::vector<std::array<double, 4>> found(runs);
  parallel_for(runs, [&](int run) {
    const Key key = Key(run) / "accuracy";
    const TemplateAt learning = [&](int trial) { return learning_template(trial, key); };
    const BinaryData data = feature_trials(3600, 1, key / 1, learning);
    const std::array templates{template_of(0.25, key / 2), template_of(0.25, key / 3)};
    const int change = 600 + key.below(2400);
    const auto tracked = [&](int from) {
      return track_template(
          feature_trials(3600, 1, key / 4, [&](int t) { return templates[t < from ? 0 : 1]; }), {},
          Link::logit);
    };
    const TemplateTrack steady = tracked(0);
    const TemplateTrack abrupt = tracked(change);
    found[run] = {
        track_error(track_template(data, {}, Link::logit), learning),
        by_session_error(data, learning), steady.drifts || !steady.jumps.empty() ? 100.0 : 0,
        abrupt.jumps.size() == 1 && std::abs(abrupt.jumps[0].trial - change) <= 50 ? 100.0 : 0};
  });
  std::array<double, 4> means{};
  for (const auto& one : found) add_times(means, 1.0 / runs, one);
  print_row({"Error of the track, mean of 40 learning observers", means[0], "5 times",
             "fits by session", means[1], ""});
  print_figure("Steady observers in whom it finds change, of 40", means[2], "none", "%");
  print_figure("Abrupt changes placed within 50 trials, of 40", means[3], "all", "%");
}

/// The mean error and the coverage, in percent, at 300 trials.
std::pair<double, double> efficiency_accuracy(double efficiency, double noise) {
  const int runs = efficiency < 0.7 ? 500 : 150;  // a mean of 500 is good to about 0.007
  std::vector<Interval> found(runs);
  parallel_for(runs, [&](int run) {
    const Key key = Key(run) / fmt::format("efficiency {} {}", efficiency, noise);
    std::vector<double> truth = template_of(efficiency, key / "template");
    found[run] = template_efficiency(feature_trials(300, noise, key, [&](int) { return truth; }),
                                     std::vector<double>(20, 1));
  });
  std::pair<double, double> sums;
  for (const Interval& one : found) {
    sums.first += (one.value - efficiency) / runs;
    sums.second += one.low <= efficiency && efficiency <= one.high ? 100.0 / runs : 0;
  }
  return sums;
}

void bench_efficiency_accuracy() {
  for (const double noise : {0.0, 0.5, 1.3, 2.0}) {
    double worst = 0;
    double coverage = 100;
    for (const double efficiency : {0.1, 0.25, 0.45, 0.6, 0.81, 1.0}) {
      const auto [bias, covered] = efficiency_accuracy(efficiency, noise);
      if (efficiency < 0.7 && std::abs(bias) > std::abs(worst)) worst = bias;
      coverage = std::min(coverage, covered);
    }
    print_figure(
        fmt::format("Template efficiency with internal noise {}: worst bias from 0.1 to 0.6",
                    noise),
        worst, "within 0.04", "");
    print_figure("Its worst coverage from 0.1 to 1", coverage, "90%", "%");
  }
}

void bench_pixel_accuracy() {
  const auto accuracy = [](int trials, const std::string& estimate) {
    const CheckedProtocol study = protocol_from(PixelStudy{.trials = trials}.yaml());
    double mean = 0;
    for (int seed = 1; seed <= 3; ++seed)
      mean += image_accuracy(simulated_results(study, gabor_observer, seed).at(0), estimate) / 3;
    return mean;
  };
  print_row({"Error of a 64 x 64 Gabor from 2500 trials, `smooth`", 1 - accuracy(2500, "weights"),
             "no higher", "weighted sum of 10000", 1 - accuracy(10000, "weighted_sum"), ""});
  print_figure("False alarms of the significance map, 1000 guessers in white noise",
               100 * false_alarm_rate("", 24, 128, 1000), "5%", "%");
  print_figure("The same in windowed pink noise",
               100 * false_alarm_rate(", exponent: 1, window: hann", 24, 128, 1000), "5%", "%");
}

void bench_classification_accuracy() {
  bench_track_accuracy();
  bench_efficiency_accuracy();
  bench_pixel_accuracy();
}

const BenchTopic classification_accuracy_topic("classification_accuracy",
                                               bench_classification_accuracy);

}  // namespace
}  // namespace dipper
