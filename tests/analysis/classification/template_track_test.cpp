#include <doctest/doctest.h>

#include "analysis/classification/track_result.hpp"
#include "analysis/fits/random_walk.hpp"
#include "tests/analysis/classification/accuracy.hpp"
#include "tests/support/process.hpp"

namespace dipper {

TEST_CASE("the walk's posterior and evidence equal those of the same model written as one matrix") {
  constexpr int terms = 4;
  constexpr int count = 3;
  const BinaryData data =
      feature_trials(90, 2, Key(1), [](int) { return template_of(0.2, Key(2), 3); });
  const StandardDesign design(data);
  const std::vector<WalkStep> steps{{2, 0.5}, {0.1, 0.3}, {0.4, 0.05}};
  std::vector<WalkBin> bins;
  bins.reserve(count);
  for (int k = 0; k < count; ++k)
    bins.push_back({design.x.part(30 * k, 0, 30, terms), std::span(data.y).subspan(30 * k, 30)});
  WalkPosterior walk{.means = std::vector(count, std::vector<double>(terms))};
  for (int round = 0; round < 12; ++round)
    walk = improve_walk(bins, steps, Link::logit, walk.means);

  // As a regression on the steps themselves, each scaled to a prior variance of 1.
  Matrix x(90, count * terms);
  std::vector<double> scaled;
  for (int j = 0; j < x.columns(); ++j) {
    const int k = j / terms;
    const double sd = std::sqrt(j % terms == 0 ? steps[k].bias : steps[k].weights);
    for (int t = 30 * k; t < 90; ++t) x(t, j) = sd * design.x(t, j % terms);
    scaled.push_back((walk.means[k][j % terms] - (k > 0 ? walk.means[k - 1][j % terms] : 0)) / sd);
  }
  BinaryLikelihood likelihood;
  likelihood.evaluate(Link::logit, product(x, scaled), data.y);
  Matrix precision = weighted_gram(x, likelihood.weight);
  for (int j = 0; j < x.columns(); ++j) {
    precision(j, j) += 1;
    CHECK(inner(x.column(j), likelihood.residual) == doctest::Approx(scaled[j]).epsilon(1e-5));
  }
  const Inverse inverse = Inverse::of(precision).value();
  CHECK(walk.covariances[0](1, 1) == doctest::Approx(0.5 * inverse.matrix()(1, 1)));
  CHECK(walk.log_evidence ==
        doctest::Approx(likelihood.log_likelihood -
                        (inner(scaled, scaled) + inverse.log_determinant()) / 2));
}

TEST_CASE("the track of a learning observer has under a fifth of the error of fits by session") {
  double tracked = 0;
  double by_session = 0;
  for (int seed = 0; seed < 4; ++seed) {
    const TemplateAt truth = [&](int trial) { return learning_template(trial, Key(seed)); };
    const BinaryData data = feature_trials(3600, 1, Key(seed) / "trials", truth);
    const TemplateTrack track = track_template(data, {}, Link::logit);
    CHECK(track.drifts);
    CHECK(track.jumps.empty());
    tracked += track_error(track, truth);
    by_session += by_session_error(data, truth);
  }
  CHECK(tracked < by_session / 5);
}

TEST_CASE("a steady track says that its evidence fell short, and not that nothing changed") {
  std::vector<double> truth = template_of(0.3, Key(1));
  ClassificationData data{.trials = feature_trials(600, 1, Key(2), [&](int) { return truth; })};
  data.names.resize(truth.size());
  const Result result = fit_template_track(data, {TrackPhase{}}, Link::logit);
  CHECK(contains(result.finding,
                 fmt::format("{:.3g}) is under the cut-off of 2.17, so steady weights were fitted",
                             result.interval("drift_evidence").value)));
}

TEST_CASE("the track invents no change in a steady observer, even where a phase changes") {
  for (int seed = 0; seed < 8; ++seed) {
    std::vector<double> truth = template_of(0.1 * (seed + 1), Key(seed));
    const BinaryData data =
        feature_trials(1800, seed % 3, Key(seed) / "trials", [&](int) { return truth; });
    const TemplateTrack track = track_template(data, {900}, Link::logit);
    CHECK_FALSE(track.drifts);
    CHECK(track.jumps.empty());
    CHECK(cosine(track.bins.front().weights(), track.bins.back().weights()) > 0.99999);
  }
}

TEST_CASE("the track finds an abrupt change, whether or not it is told where to look") {
  const TemplateAt truth = [](int trial) { return template_of(0.25, Key(trial < 1333 ? 1 : 2)); };
  const BinaryData data = feature_trials(3000, 1, Key(3), truth);
  for (const std::vector<int>& phases : {std::vector<int>{}, {1333}, {600}}) {
    const TemplateTrack track = track_template(data, phases, Link::logit);
    REQUIRE(track.jumps.size() == 1);
    CHECK(std::abs(track.jumps[0].trial - 1333) < 50);
    CHECK_FALSE(track.drifts);
    CHECK(track_error(track, truth) < 0.08);
  }
}

TEST_CASE("the track's intervals cover a drifting template") {
  const TemplateAt truth = [](int trial) { return learning_template(trial, Key(7)); };
  const TemplateTrack track =
      track_template(feature_trials(3600, 1, Key(8), truth), {}, Link::probit);
  double covered = 0;
  for (std::size_t k = 0; k < track.bins.size(); ++k) {
    const std::vector<double> weights = truth((track.edges[k] + track.edges[k + 1]) / 2);
    for (int j = 0; j < 20; ++j) {
      const double error = track.bins[k].weights()[j] - weights[j] / 1.5;
      covered += std::abs(error) < z95 * track.bins[k].standard_error(j + 1) ? 1 : 0;
    }
  }
  CHECK(covered / (20.0 * static_cast<double>(track.bins.size())) > 0.9);
}

TEST_CASE("the track is finite for a guesser and for the ideal, and refuses a handful of trials") {
  const TemplateAt ideal = [](int) { return template_of(1, Key(1)); };
  for (const double noise : {0.0, 1000.0}) {
    const TemplateTrack track =
        track_template(feature_trials(900, noise, Key(2), ideal), {}, Link::logit);
    REQUIRE(track.failure == "");
    CHECK_FALSE(track.drifts);
    CHECK(std::isfinite(track.bins.back().weights()[0] / track.bins.back().standard_error(1)));
  }
  CHECK(contains(track_template(feature_trials(50, 1, Key(2), ideal), {}, Link::logit).failure,
                 "too few"));
}

TEST_CASE("the learner's template crosses over when the features swap their reliability") {
  const std::vector<Result> results =
      simulated_results(feature_study("", "{kind: classification_image, by: phase}, template_track",
                                      "feature-reliability"),
                        "learner");
  REQUIRE(results.size() == 4);
  const Result& shift = results[2];
  REQUIRE(shift.analysis == "reweighting");
  CHECK(shift.interval("fit_difference_before").value < 0);
  CHECK(shift.interval("shift").low > 0);
  CHECK(shift.interval("t").value < -2.57);
  CHECK(shift.find("t")->more.at(0).second.values.at(0) == 5);
  for (const std::string when : {"before", "after"})
    CHECK(shift.interval("reliable_weight_" + when).value >
          shift.interval("unreliable_weight_" + when).value);

  const std::vector<double>& fits = results[3].find("fit_to_ideal")->value.values;
  const std::size_t before_swap = fits.size() / 2 - 2;
  CHECK(fits[before_swap] > fits[before_swap + 1] + 0.15);
  CHECK(fits.back() > fits[fits.size() - 2] + 0.15);
}

TEST_CASE("the track bears a phase that has no noise") {
  const Result result =
      simulated_results(
          feature_study("sessions: 2\nvariables: {noise: 7.5%}\nstimuli: {mask: {rms: $noise}}\n"
                        "phases: [{sessions: 1}, {sessions: 1, set: {noise: 0}}]",
                        "template_track"),
          "template")
          .at(0);
  CHECK(result.status == Status::ok);
  CHECK(result.find("fit_to_ideal") == nullptr);
}

TEST_CASE("group results are means across subjects, with each subject drawn") {
  const CheckedProtocol study =
      feature_study("sessions: 3", "{kind: classification_image, by: session}");
  std::vector<DataSet> subjects;
  for (int i = 0; i < 3; ++i) {
    subjects.push_back(simulated_data(study, "learner", i < 2 ? 3 : 2, i));
    subjects.back().subject = std::to_string(i);
  }
  std::vector<Result> means;
  double sensitivity = 0;
  std::vector<double> first_template(20);
  for (const Result& result : run_analyses(study.analyses, subjects)) {
    if (result.subject.empty()) means.push_back(result);
    if (result.analysis != "classification_image" || result.group.at(0).text != "1") continue;
    sensitivity += result.interval("d_prime").value / 3;
    const std::vector<double>& weights = result.find("weights")->value.values;
    add_times(first_template, 1 / std::sqrt(9 * inner(weights, weights)), weights);
  }
  REQUIRE(means.size() == 3);
  CHECK(means[0].interval("subjects").value == 3);
  CHECK(means[2].interval("subjects").value == 2);
  CHECK(means[0].interval("d_prime").value == doctest::Approx(sensitivity));
  CHECK(means[0].find("weights")->value.values[7] == doctest::Approx(first_template[7]));
  CHECK(std::get<Plot>(means[2].figures.front().content).series.size() == 4);
  CHECK(std::get<Gallery>(means[2].figures.back().content).pictures.size() == 3);
}

}  // namespace dipper
