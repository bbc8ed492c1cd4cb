// The fit against answers that were reached in other ways.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <numbers>

#include "core/files.hpp"
#include "core/text.hpp"
#include "tests/analysis/psychometric/simulated_counts.hpp"
#include "tests/support/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

/// The largest error of the mean and the limits, as a share of the true interval's width.
double share_of_interval(const PosteriorSummary& ours, double mean, double low, double high) {
  return std::max(
             {std::abs(ours.mean - mean), std::abs(ours.low - low), std::abs(ours.high - high)}) /
         (high - low);
}

PsychometricModel psignifit_model(const std::string& task, const std::string& sigmoid) {
  // The reference holds the logarithms of the Weibull's levels.
  const std::map<std::string, Sigmoid> sigmoids{{"norm", Sigmoid::normal},
                                                {"logistic", Sigmoid::logistic},
                                                {"gumbel", Sigmoid::gumbel},
                                                {"weibull", Sigmoid::gumbel},
                                                {"rgumbel", Sigmoid::reverse_gumbel},
                                                {"tdist", Sigmoid::cauchy}};
  PsychometricModel model{.sigmoid = sigmoids.at(sigmoid),
                          .equal_asymptotes = task == "equal asymptote"};
  if (task.ends_with("AFC")) model.guess = 1.0 / (task[0] - '0');
  return model;
}

/// A marginal posterior on even cells.
struct PlainMarginal {
  Span limits;
  std::vector<double> masses;

  [[nodiscard]] double at(double position) const {
    return limits.low + limits.length() * position / static_cast<double>(masses.size());
  }
  [[nodiscard]] double error_of(const PosteriorSummary& ours) const {
    double total = 0;
    double sum = 0;
    for (int i = 0; i < std::ssize(masses); ++i) {
      total += masses[i];
      sum += masses[i] * at(i + 0.5);
    }
    const auto quantile = [&](double p) {
      int i = 0;
      for (p *= total; p > masses[i]; ++i) p -= masses[i];
      return at(i + p / masses[i]);
    };
    return share_of_interval(ours, sum / total, quantile(0.025), quantile(0.975));
  }
};

/// The yes/no posterior for levels 1 to 5, written out from the equations. It shares no code with
/// the fit. A rate is the square of an even variable, which puts more nodes near 0.
double plain_yes_no_mass(const std::vector<Count>& counts, double threshold, double width) {
  constexpr int nodes = 9;
  constexpr double pi = std::numbers::pi;
  std::array<double, 5> rises{};
  for (int i = 0; i < 5; ++i)
    rises[i] = std::erfc(-2.326174 * (counts[i].level - threshold) / width) / 2;
  const auto root = [](int node) { return (node + 0.5) / nodes * 0.7071; };
  const auto weight = [&](int node) {
    return root(node) * std::pow(1 - root(node) * root(node), 9);
  };
  double sum = 0;
  for (int cell = 0; cell < nodes * nodes * nodes; ++cell) {
    const std::array<int, 3> node{cell % nodes, cell / nodes % nodes, cell / nodes / nodes};
    const double guess = std::pow(root(node[0]), 2);
    const double lapse = std::pow(root(node[1]), 2);
    const double v = std::pow(root(node[2]), -4) - 1;
    double log_mass = 0;
    for (int i = 0; i < 5; ++i) {
      const double a = v * (guess + (1 - guess - lapse) * rises[i]);
      const auto [level, k, n] = counts[i];
      log_mass += std::lgamma(k + a) + std::lgamma(n - k + v - a) - std::lgamma(n + v) -
                  std::lgamma(a) - std::lgamma(v - a) + std::lgamma(v);
    }
    sum += std::exp(log_mass) * weight(node[0]) * weight(node[1]) * weight(node[2]);
  }
  const double outside = std::max({0.0, 1 - threshold, threshold - 5});
  return sum * (1 + std::cos(pi * outside / 2)) *
         (width < 2 ? 1 - std::cos(pi * (width - 1))
                    : 1 + std::cos(pi * std::max(0.0, width - 4) / 8));
}

}  // namespace

TEST_CASE("psychometric posteriors match the finely integrated psignifit model within 2%") {
  const auto path = shared_path("data/psychometric/reference.json");
  if (!path) return;
  const std::string json = read_file(*path);
  int compared = 0;
  double worst = 0;
  for (int i = 0; i < json_size(json, "/fits"); ++i) {
    const std::string at = "/fits/" + std::to_string(i);
    CAPTURE(at);
    const std::vector<double> data = json_numbers(json, at + "/data_as_fitted");
    std::vector<Count> counts;
    for (std::size_t j = 0; j < data.size(); j += 3)
      counts.push_back({data[j], data[j + 1], data[j + 2]});
    const PsychometricFit fit =
        fit_psychometric(counts, psignifit_model(json_text(json, at + "/experiment_type"),
                                                 json_text(json, at + "/sigmoid")));
    REQUIRE(fit.undetermined == "");
    const bool fine = contains(json_text(json, at), "\"fine_grid\":{");
    for (const auto& [name, ours] : {std::pair{"threshold", fit.threshold}, {"width", fit.width}}) {
      const std::string own = at + (fine ? "/fine_grid/" : "/ci95/") + name;
      const std::vector<double> limits = json_numbers(json, fine ? own + "/ci95" : own);
      const double mean = json_number(json, fine ? own + "/mean" : at + "/mean/" + name);
      const double error = share_of_interval(ours, mean, limits[0], limits[1]);
      // psignifit's own limits are half of its coarse cell too low.
      CHECK(error < (fine ? 0.02 : 0.1));
      CHECK(std::abs(ours.map - json_number(json, at + "/MAP/" + name)) <
            0.1 * (limits[1] - limits[0]));
      worst = std::max(worst, fine ? error : 0);
    }
    compared += fine ? 1 : 0;
  }
  CAPTURE(worst);
  CHECK(compared == 23);
}

TEST_CASE("a yes/no posterior matches the plain sum over an even grid") {
  const std::vector<Count> counts{{1, 4, 30}, {2, 7, 30}, {3, 19, 30}, {4, 25, 30}, {5, 29, 30}};
  PlainMarginal threshold{{1.4, 4.2}, std::vector<double>(42)};
  PlainMarginal width{{1, 10}, std::vector<double>(40)};
  for (int t = 0; t < 42; ++t) {
    for (int w = 0; w < 40; ++w) {
      const double mass = plain_yes_no_mass(counts, threshold.at(t + 0.5), width.at(w + 0.5));
      threshold.masses[t] += mass;
      width.masses[w] += mass;
    }
  }
  const PsychometricFit fit = fit_psychometric(counts, {});
  CHECK(threshold.error_of(fit.threshold) < 0.01);
  CHECK(width.error_of(fit.width) < 0.01);
}

TEST_CASE("with very many trials the posterior is the Gaussian that Fisher's information gives") {
  const PsychometricModel model{
      .sigmoid = Sigmoid::logistic, .guess = 0, .lapse = 0, .overdispersion = 0};
  const double steepness = 2 * std::log(19.0) / 4;
  for (const double trials : {1e4, 1e6}) {
    std::vector<Count> counts;
    double information = 0;
    for (const double offset : even_levels(-3, 3, 13)) {
      const double p = 1 / (1 + std::exp(-steepness * offset));
      counts.push_back({1000 + offset, std::round(trials * p), trials});
      information += trials * p * (1 - p) * steepness * steepness;
    }
    const double half = z95 / std::sqrt(information);
    const PsychometricFit fit = fit_psychometric(counts, model);
    CHECK(share_of_interval(fit.threshold, 1000, 1000 - half, 1000 + half) < 0.01);
    CHECK(fit.width.map == doctest::Approx(4).epsilon(1e-3));
    CHECK(fit.slope().value == doctest::Approx(steepness / 4).epsilon(1e-3));
  }
}

}  // namespace dipper
