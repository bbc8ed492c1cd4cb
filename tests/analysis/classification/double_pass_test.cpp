#include "analysis/fits/double_pass.hpp"

#include <doctest/doctest.h>

#include <functional>
#include <map>
#include <numbers>

#include "core/files.hpp"
#include "tests/analysis/classification/accuracy.hpp"
#include "tests/support/json.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

/// Pairs from an observer whose decision variable has a mean of `z` of its own total sd.
PairCounts simulated_pairs(double ratio, double z, int pairs, Key key) {
  PairCounts counts;
  for (int i = 0; i < pairs; ++i) {
    const double shared = z * std::hypot(1, ratio) + key.normal(3 * i);
    counts.add(shared + ratio * key.normal(3 * i + 1) > 0,
               shared + ratio * key.normal(3 * i + 2) > 0);
  }
  return counts;
}

/// 3,000 pairs in two intervals. `answer` gives 1 or 2 from the row, the target and the pass.
std::string passes_fitted(const std::function<double(int)>& level,
                          const std::function<int(int, int, int)>& answer, const Words& more = {}) {
  std::string csv = "level,t,a,b\n";
  for (int i = 0; i < 3000; ++i) {
    const int target = 1 + i % 2;
    csv +=
        fmt::format("{},{},{},{}\n", level(i), target, answer(i, target, 1), answer(i, target, 2));
  }
  const Folder folder;
  folder.write("t.csv", csv);
  Words words{"fit",      "double-pass", "t.csv",   "--first", "a",
              "--second", "b",           "--truth", "t",       "--json"};
  words.insert(words.end(), more.begin(), more.end());
  return dipper_output(words, folder);
}

}  // namespace

TEST_CASE("at chance, the noise ratio follows Sheppard's formula") {
  // The passes disagree with probability acos(rho) / pi, where rho = 1 / (1 + k^2).
  const PairCounts counts{.both = 375, .split = 250, .neither = 375};
  CHECK(noise_ratio({&counts, 1}).value ==
        doctest::Approx(std::sqrt(1 / std::cos(std::numbers::pi / 4) - 1)).epsilon(1e-5));
}

TEST_CASE("the noise ratio's interval covers the truth, over easy and hard trials together") {
  int covered = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Interval found = noise_ratio(std::vector{simulated_pairs(1.3, 0.1, 150, Key(seed) / 1),
                                                   simulated_pairs(1.3, 1.2, 150, Key(seed) / 2)});
    covered += found.low < 1.3 && 1.3 < found.high ? 1 : 0;
  }
  CHECK(covered >= 90);
}

TEST_CASE("the noise ratio is unbiased over many kinds of stimulus with few pairs each") {
  std::vector<PairCounts> kinds(2000);
  for (int i = 0; i < std::ssize(kinds); ++i)
    kinds[i] = simulated_pairs(1.3, 0.4 * (i % 4), 12, Key(i));
  CHECK(std::abs(noise_ratio(kinds).value - 1.3) < 0.07);
}

TEST_CASE("levels of unlike difficulty do not pass for consistency, and a ratio needs noise") {
  const auto study = [](const std::string& rms) {
    return protocol_from(fmt::format(R"(dipper: 1
name: levels
conditions: {{cross: {{eye: [left, right]}}}}
stimuli:
  target: {{kind: grating, frequency: 4 cpd, contrast: $level, size: 16 px}}
  mask: {{kind: noise, rms: {}, size: 16 px}}
task: {{kind: forced_choice, target: target}}
timeline: [{{show: [$stimulus, mask], for: 50 ms}}, {{until: response}}]
procedure: {{kind: constant, levels: [0.25%, 0.5%, 2%, 4%], repeats: 30, double_pass: true}}
analyses: [double_pass]
)",
                                     rms));
  };
  const std::string ignores_noise = "{kind: psychometric, threshold: 1%}";
  const CheckedProtocol noisy = study("10%");
  int bounded = 0;
  for (int seed = 0; seed < 20; ++seed)
    bounded += std::isfinite(
                   simulated_results(noisy, ignores_noise, seed).at(0).interval("noise_ratio").high)
                   ? 1
                   : 0;
  CHECK(bounded <= 2);
  const Result quiet = simulated_results(study("0"), ignores_noise).at(0);
  CHECK(quiet.status == Status::undetermined);
  CHECK(contains(quiet.warnings.at(0), "no external noise"));
}

TEST_CASE("the double pass says when it has no ratio") {
  const auto fit = [](PairCounts counts) { return fit_double_pass({&counts, 1}); };
  CHECK(contains(fit({20, 60, 20}).warnings.at(0), "no more than chance"));
  CHECK(contains(fit({100, 0, 0}).warnings.at(0), "never varied"));
  CHECK(contains(fit({2, 1, 1}).warnings.at(0), "at least 10"));
  const Interval none = fit({70, 0, 30}).interval("noise_ratio");
  CHECK(none.value == 0);
  CHECK(none.high < 0.1);
}

TEST_CASE("the double pass splits lost efficiency between the template and internal noise") {
  const std::string observer = "{kind: template, efficiency: 0.4, internal_noise: 1.3}";
  const auto check = [](const Result& result) {
    CHECK(std::abs(result.interval("noise_ratio").value - 1.3) < 0.2);
    CHECK(std::abs(result.interval("lost_to_template").value - 0.6) < 0.08);
    CHECK(std::abs(result.interval("lost_to_internal_noise").value - 0.4 * (1 - 1 / 2.69)) < 0.08);
  };
  check(simulated_results(
            feature_study(
                "sessions: 2\nprocedure: {kind: constant, trials: 3000, double_pass: true}\n"
                "stimuli: {A: {rms: 3%}}",
                "double_pass"),
            observer)
            .at(0));
  // A rare target biases the observer, which must not pass for consistency.
  check(simulated_results(
            protocol_from(PixelStudy{.pixels = 24,
                                     .trials = 8000,
                                     .task = "{kind: yes_no, target: gabor, present: 30%}",
                                     .noise = ", check: 2 px",
                                     .procedure = ", double_pass: true",
                                     .analyses = "double_pass",
                                     .contrast = 0.4}
                              .yaml()),
            observer)
            .at(0));
  CHECK(contains(complaint_of([] { feature_study("", "double_pass"); }), "`double_pass: true`"));
}

TEST_CASE("fit double-pass matches the reference ratios to 1e-3") {
  const auto data = shared_path("data/noise");
  if (!data) return;
  const std::string out = dipper_output(
      {"fit", "double-pass", *data + "/double_pass.csv", "--first", "response1", "--second",
       "response2", "--truth", "target", "--by", "experiment,subject,contrast", "--json"},
      Folder());
  const auto key_at = [](const std::string& json, const std::string& at) {
    return std::vector{json_number(json, at + "/experiment"), json_number(json, at + "/subject"),
                       json_number(json, at + "/contrast")};
  };
  std::map<std::vector<double>, double> found;
  for (int i = 0; i < json_size(out, "/results"); ++i) {
    const std::string at = fmt::format("/results/{}", i);
    found[key_at(out, at + "/group")] = json_text(out, at + "/status") == "ok"
                                            ? json_number(out, at + "/estimates/noise_ratio/value")
                                            : NAN;
  }
  const std::string reference = read_file(*data + "/double_pass_reference.json");
  REQUIRE(json_size(reference, "/rows") == 63);
  for (int i = 0; i < 63; ++i) {
    const std::string at = fmt::format("/rows/{}", i);
    const double expected = json_number(reference, at + "/ratio_exact_here");
    const double ours = found.at(key_at(reference, at));
    CHECK(std::isnan(ours) == std::isnan(expected));
    CHECK_FALSE(std::abs(ours - expected) > 1e-3);
  }
}

TEST_CASE("fit double-pass keeps levels apart with --level, and cautions without it") {
  const std::string ratio = "/results/0/estimates/noise_ratio/";
  // Three levels, and then a level for each row, as an adaptive procedure gives.
  for (const int count : {3, 3000}) {
    const auto level = [&](int row) { return 6.0 * (row % count) / count; };
    const auto answer = [&](int row, int target, int pass) {
      return level(row) + Key(0).normal(row) + 2 * Key(pass).normal(row) > 0 ? target : 3 - target;
    };
    const std::string pooled = passes_fitted(level, answer);
    CHECK(json_number(pooled, ratio + "high") < 2);
    CHECK(contains(json_text(pooled, "/results/0/warnings/0"), "add --level or --by"));
    const std::string apart = passes_fitted(level, answer, {"--level", "level"});
    CHECK(json_number(apart, ratio + "low") < 2);
    CHECK(json_number(apart, ratio + "high") > 2);
    CHECK_FALSE(contains(apart, "add --level"));
  }
}

TEST_CASE("fit double-pass gives no ratio where a favourite key explains the agreement") {
  for (const double favour : {1.0, 0.85, 0.7}) {
    const std::string out =
        passes_fitted([](int) { return 1; },
                      [&](int row, int, int pass) {
                        return normal_cdf(Key(pass).normal(row)) <= favour ? 1 : 2;
                      });
    CHECK(json_text(out, "/results/0/status") == "undetermined");
    CHECK(contains(json_text(out, "/results/0/warnings/0"),
                   favour == 1 ? "always given" : "that alone could give"));
    CHECK_FALSE(contains(out, "\"noise_ratio\""));
  }
}

TEST_CASE("a double pass gives a pixel image its template efficiency") {
  const auto fit = [](const std::string& procedure) {
    const PixelStudy study{.pixels = 24,
                           .trials = 4000,
                           .noise = ", check: 2 px",
                           .procedure = procedure,
                           .contrast = 0.4};
    return simulated_results(protocol_from(study.yaml()),
                             "{kind: template, efficiency: 0.4, internal_noise: 1.3}")
        .at(0);
  };
  const Result twice = fit(", double_pass: true");
  const Interval found = twice.interval("template_efficiency");
  CHECK(found.low < 0.4);
  CHECK(found.high > 0.4);
  CHECK(found.high - found.low < 0.3);
  CHECK(contains(twice.finding, "is biased"));
  const Result once = fit("");
  CHECK(once.find("template_efficiency") == nullptr);
  CHECK(contains(once.finding, "is biased"));
}

TEST_CASE("a second pass that only repeats the first's answers narrows no interval") {
  const auto widths = [](const CheckedProtocol& study) {
    const Result result = simulated_results(study, "{kind: template, efficiency: 0.3}").at(0);
    std::vector<double> found;
    for (const char* name : {"proportion_correct", "d_prime", "discrimination_efficiency"})
      found.push_back(result.interval(name).high - result.interval(name).low);
    return found;
  };
  const auto on_pixels = [](const std::string& procedure) {
    return protocol_from(
        PixelStudy{.pixels = 16, .trials = 400, .procedure = procedure, .contrast = 0.08}.yaml());
  };
  const auto on_features = [](const std::string& procedure) {
    return feature_study("sessions: 1\nprocedure: {kind: constant, trials: 400" + procedure + "}",
                         "classification_image");
  };
  for (const auto study : {+on_pixels, +on_features}) {
    const std::vector<double> once = widths(study(""));
    const std::vector<double> twice = widths(study(", double_pass: true"));
    for (std::size_t i = 0; i < once.size(); ++i) CHECK(std::abs(twice[i] / once[i] - 1) < 0.02);
  }
}

TEST_CASE("fit double-pass allows for bias where the answers are yes and no") {
  std::string csv = "signal,one,two\n";
  for (int i = 0; i < 6000; ++i) {
    const double shared = (i % 2 == 0 ? 0 : -2) + Key(1).normal(i);
    const auto says = [&](int pass) { return shared + Key(pass).normal(i) > 0 ? "yes" : "no"; };
    csv += fmt::format("{},{},{}\n", 1 - i % 2, says(2), says(3));
  }
  const Folder folder;
  folder.write("t.csv", csv);
  const std::string out = dipper_output({"fit", "double-pass", "t.csv", "--first", "one",
                                         "--second", "two", "--truth", "signal", "--json"},
                                        folder);
  CHECK(std::abs(json_number(out, "/results/0/estimates/noise_ratio/value") - 1) < 0.1);
}

}  // namespace dipper
