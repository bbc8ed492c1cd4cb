#include <doctest/doctest.h>

#include <atomic>

#include "analysis/classification/noise_sums.hpp"
#include "tests/analysis/classification/accuracy.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

Result gabor_image(const PixelStudy& study) {
  Result result = simulated_results(protocol_from(study.yaml()), gabor_observer).at(0);
  REQUIRE_MESSAGE(result.status == Status::ok, result.warnings.front());
  return result;
}

/// The estimate's value at the centre of a square image, where the Gabor has a bright bar.
double at_centre(const Result& result, const std::string& estimate) {
  const Numbers& image = result.find(estimate)->value;
  return image.values.at(image.columns / 2 * (image.columns + 1));
}

/// One of four gratings, some more alike than others, at two contrasts and in each of `noises`.
CheckedProtocol identification_study(const std::string& noises, int repeats) {
  return protocol_from(fmt::format(R"(dipper: 1
name: four
background: 30 cd/m2
conditions: {{cross: {{noise: [{}]}}}}
stimuli:
  a: {{kind: grating, frequency: 6 cpd, contrast: $level, size: 16 px, window: hann}}
  b: {{like: a, orientation: 15 deg}}
  c: {{like: a, orientation: 60 deg}}
  d: {{like: a, orientation: 90 deg}}
  mask: {{kind: noise, rms: $noise, size: 16 px}}
task: {{kind: classify, choices: {{a: 1, b: 2, c: 3, d: 4}}}}
timeline: [{{show: [$stimulus, mask], for: 50 ms}}, {{until: response}}]
procedure: {{kind: constant, vary: level, levels: [4%, 9%], repeats: {}}}
analyses: [{{kind: classification_image, by: noise, method: weighted_sum}}]
)",
                                   noises, repeats));
}

}  // namespace

TEST_CASE("for an unbiased observer, the weighted sum is Ahumada's four class means") {
  PixelTrials trials{.width = 1, .height = 1};
  double classic = 0;
  for (int t = 0; t < 200; ++t) {
    const bool correct = t % 100 < 75;
    trials.classes.push_back(t / 100);
    trials.y.push_back(correct == (t < 100) ? 1 : 0);
    trials.draws.push_back(t);
    classic += (2 * trials.y.back() - 1) * Key(1).normal(t) / (correct ? 75 : 25);
  }
  trials.noise = [](int t) { return Image(1, 1, static_cast<float>(Key(1).normal(t))); };
  CHECK(sum_noise(trials).total()(0, 0) ==
        doctest::Approx(100 * normal_pdf(0.67448975) * classic).epsilon(1e-4));
}

TEST_CASE("the smooth regression matches the weighted sum with a quarter of the trials") {
  const Result few = gabor_image({.trials = 1500});
  const Result many = gabor_image(
      {.trials = 6000, .analyses = "{kind: classification_image, method: weighted_sum}"});
  CHECK(image_accuracy(few, "weights") > image_accuracy(many, "weights"));
  CHECK(image_accuracy(many, "weights") > 0.2);
  CHECK(std::abs(many.interval("discrimination_efficiency").value - 0.5) < 0.08);

  // Nearly all that is significant lies within 3 sigma of the Gabor's centre.
  const std::vector<double>& marks = many.find("significant")->value.values;
  double far = 0;
  for (int i = 0; i < 64 * 64; ++i)
    far += std::hypot(i % 64 - 32, i / 64 - 32) > 24 ? std::abs(marks[i]) : 0;
  CHECK(far <= 2);
  CHECK(at_centre(many, "significant") == 1);

  // The logit's weights are 1.7 times the template over the total noise, which is sqrt(2) x 10%.
  const std::vector<double>& ideal = few.find("ideal_weights")->value.values;
  const double along =
      inner(few.find("weights")->value.values, ideal) / std::sqrt(inner(ideal, ideal));
  CHECK(along > 0.5 * 1.7 / 0.1414);
  CHECK(along < 1.2 * 1.7 / 0.1);
}

TEST_CASE("classification images find the template in pink, windowed and dynamic noise") {
  for (const std::string noise :
       {", exponent: 1", ", window: {kind: gaussian, sigma: 40 px}", ", fresh_every: 3 frames"}) {
    CAPTURE(noise);
    const Result result = gabor_image({.pixels = 32, .noise = noise, .contrast = 0.025});
    CHECK(image_accuracy(result, "weights") > 0.5);
    CHECK(image_accuracy(result, "weights") > 1.5 * image_accuracy(result, "weighted_sum"));
    CHECK(at_centre(result, "significant") == 1);
  }
}

TEST_CASE("in checks and in bars, the image is as much of the template as the noise can show") {
  for (const std::string noise : {", check: 2 px", ", dimensions: 1"}) {
    CAPTURE(noise);
    const Result result = gabor_image({.noise = noise, .contrast = 0.04});
    CHECK(image_accuracy(result, "weights") > 0.6);
  }
}

TEST_CASE("classification images find the template in forced choice") {
  for (const int intervals : {2, 3}) {
    const Result result = gabor_image(
        {.pixels = 32,
         .task = fmt::format("{{kind: forced_choice, intervals: {}, target: gabor}}", intervals),
         .contrast = 0.03});
    CHECK(cosine(result.find("weights")->value.values, result.find("ideal_weights")->value.values) >
          0.75);
  }
  const Result sides = gabor_image({.pixels = 32,
                                    .task = "{kind: forced_choice, target: [gabor, mask], foil: "
                                            "mask, positions: [[-20 px, 0], [20 px, 0]]}",
                                    .shown = "$stimulus",
                                    .contrast = 0.03});
  CHECK(sides.find("weights")->value.columns == 72);
  CHECK(cosine(sides.find("weights")->value.values, sides.find("ideal_weights")->value.values) >
        0.55);

  const std::vector<Result> choices = simulated_results(
      protocol_from(PixelStudy{.pixels = 24,
                               .task = "{kind: forced_choice, target: [gabor, mask], foil: mask, "
                                       "positions: [[-24 px, 0], [0, 0], [24 px, 0]]}",
                               .shown = "$stimulus",
                               .contrast = 0.04}
                        .yaml()),
      gabor_observer);
  REQUIRE(choices.size() == 4);
  for (int choice = 0; choice < 3; ++choice) {
    const std::vector<double>& weights = choices[choice].find("weights")->value.values;
    CHECK((std::ranges::max_element(weights) - weights.begin()) % 72 / 24 == choice);
  }
}

TEST_CASE("efficiency in identification is recovered, and each choice has its own row") {
  const CheckedProtocol study = identification_study("10%", 1500);
  // Internal noise of sqrt(3) times the external leaves a quarter of the efficiency.
  for (const auto& [noise, truth] : {std::pair{0.0, 1.0}, {std::sqrt(3), 0.25}}) {
    const std::vector<Result> results = simulated_results(
        study, fmt::format("{{kind: template, efficiency: 1, internal_noise: {}}}", noise));
    REQUIRE(results.size() == 5);
    CHECK(results[4].analysis == "identification");
    const Interval found = results[4].interval("discrimination_efficiency");
    CHECK(std::abs(found.value / truth - 1) < 0.15);
    CHECK(found.low < truth);
    CHECK(found.high > truth);
    // The first two choices are the most alike.
    CHECK(results[0].interval("proportion_correct").high <
          results[3].interval("proportion_correct").value);
    CHECK(contains(results[2].finding, "choice c"));
  }
}

TEST_CASE("a condition without noise has no classification image, and draws no complaint") {
  const std::vector<Result> results =
      simulated_results(identification_study("0, 10%", 100), "ideal");
  CHECK(results.size() == 5);
  for (const Result& result : results) CHECK(result.group.at(0).number == 0.1);
}

TEST_CASE("the ideal observer's efficiency is 1 when the signal changes faster than the noise") {
  for (const std::string noise :
       {"", ", fresh_every: 2 frames", ", envelope: hann", ", exponent: 1"}) {
    CAPTURE(noise);
    const PixelStudy study{.pixels = 24,
                           .noise = noise,
                           .analyses = "{kind: classification_image, method: weighted_sum}",
                           .contrast = 0.03,
                           .gabor = ", envelope: hann"};
    const Interval found = simulated_results(protocol_from(study.yaml()), "ideal")
                               .at(0)
                               .interval("discrimination_efficiency");
    CHECK(std::abs(found.value - 1) < 0.25);
  }
}

TEST_CASE("a classification image in pixels counts each noise field as a step of its work") {
  const CheckedProtocol study = protocol_from(PixelStudy{.pixels = 16, .trials = 200}.yaml());
  const DataSet data = simulated_data(study, gabor_observer);
  std::atomic<int> foreseen = 0;
  std::atomic<int> done = 0;
  const auto count = [&](int more, int finished) {
    foreseen += more;
    done += finished;
  };
  Mistakes mistakes;
  run_analyses(read_analyses(study.protocol->analyses, *study.protocol, mistakes, count),
               {&data, 1});
  CHECK(foreseen == 400);
  CHECK(done == 400);
}

TEST_CASE("the significance map's false alarms stay near 5% for a guessing observer") {
  const double rate = false_alarm_rate(", exponent: 1, window: hann", 16, 96, 300);
  CHECK(rate > 0.015);
  CHECK(rate < 0.09);
}

TEST_CASE("a classification image in pixels says why it has no answer") {
  const auto cause = [](const PixelStudy& study, const std::string& observer) {
    const Result result = simulated_results(protocol_from(study.yaml()), observer).at(0);
    CHECK(result.status == Status::undetermined);
    return result.warnings.at(0);
  };
  CHECK(contains(cause({.trials = 30}, "ideal"), "at least 64"));
  CHECK(contains(cause({.trials = 100, .shown = "$stimulus"}, "ideal"), "needs noise"));
  CHECK(contains(cause({.trials = 100, .contrast = 0.3}, "ideal"), "weaker signal"));
  CHECK(contains(
      cause({.trials = 100, .analyses = "{kind: classification_image, method: mle}"}, "ideal"),
      "remove `method`"));
}

}  // namespace dipper
