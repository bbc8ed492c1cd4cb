// The figures of coverage in docs/psychometric.md.
#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "tests/analysis/psychometric/simulated_counts.hpp"
#include "tests/benchmarks/bench.hpp"
#include "tests/protocols/small_study.hpp"

namespace dipper {
namespace {

/// `run` says whether a fit's interval holds the truth, or nothing if it is undetermined.
void print_threshold_coverage(const std::string& work,
                              const std::function<std::optional<bool>(int)>& run) {
  std::vector<std::optional<bool>> outcomes(1000);
  parallel_for(1000, [&](int i) { outcomes[i] = run(i); });
  const auto covered = static_cast<double>(std::ranges::count(outcomes, true));
  const auto missed = static_cast<double>(std::ranges::count(outcomes, false));
  print_row({.work = fmt::format("Threshold coverage, {} ({} of 1000 undetermined)", work,
                                 1000 - covered - missed),
             .ours = 100 * covered / (covered + missed),
             .target = "93 to 97%",
             .unit = "%"});
}

void bench_constant_coverage(const std::string& observer, bool varied,
                             std::optional<double> overdispersion) {
  const PsychometricModel model{.guess = 0.5, .overdispersion = overdispersion};
  for (const int trials : {20, 100}) {
    print_threshold_coverage(
        fmt::format("9 levels x {} trials, {}", trials, observer), [&](int run) {
          const Key key = Key(11) / run;
          const Curve truth{3.5 + 3 * key.uniform(0), 2 + 5 * key.uniform(1),
                            varied ? simulated_rate(key.uniform(2), 0.5) : 0.02, 0.5};
          const PsychometricFit fit = fit_psychometric(
              simulated_counts(model, truth, even_levels(1, 9, 9), trials, key / "trials",
                               varied ? simulated_rate(key.uniform(3), 1) : 0),
              model);
          return fit.undetermined.empty()
                     ? std::optional(covers_value(fit.threshold, truth.threshold))
                     : std::nullopt;
        });
  }
}

void bench_adaptive_coverage(const std::string& kind, const std::string& fields) {
  for (const int trials : {50, 200}) {
    const CheckedProtocol checked = small_study(fmt::format(
        "procedure: {{kind: {}, {}, trials: {}}}\nanalyses: [psychometric]", kind, fields, trials));
    print_threshold_coverage(fmt::format("`{}`, {} trials", kind, trials), [&](int run) {
      const Key key = Key(12) / run;
      const double threshold = 0.01 * std::exp(key.uniform(0) - 0.5);
      const std::string observer =
          fmt::format("{{kind: psychometric, threshold: {}, slope: {}, lapse: {}}}", threshold,
                      1.5 + 2.5 * key.uniform(1), 0.05 * key.uniform(2));
      const Result result =
          checked.analyses[0].analysis->run(simulated_data(checked, observer, 1, run)).at(0);
      return result.status == Status::ok
                 ? std::optional(covers_value(result.interval("threshold"), threshold))
                 : std::nullopt;
    });
  }
}

void bench_threshold_coverage() {
  bench_constant_coverage("lapses and overdispersion drawn from the priors", true, std::nullopt);
  bench_constant_coverage("binomial observer with 2% lapses", false, std::nullopt);
  bench_constant_coverage("the same, fitted with `overdispersion: 0`", false, 0);
  bench_adaptive_coverage("staircase", "start: 10%, steps: [6 dB, 3 dB, 1.5 dB]");
  bench_adaptive_coverage("quest_plus", "levels: {from: 0.1%, to: 30%, count: 41, spacing: log}");
}

const BenchTopic threshold_coverage_topic("threshold_coverage", bench_threshold_coverage);

}  // namespace
}  // namespace dipper
