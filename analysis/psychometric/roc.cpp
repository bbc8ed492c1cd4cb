// The ROC from ratings. Evidence is N(0, 1) without the signal and N(mean, 1/slope) with it, and
// the ratings cut it at fixed boundaries (Dorfman & Alf 1969).
#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/fits/log_scale.hpp"
#include "analysis/psychometric/detection.hpp"

namespace dipper {
namespace {

double rating_total(const std::vector<double>& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

/// The share of trials above each boundary.
std::vector<double> shares_above(const std::vector<double>& counts) {
  std::vector<double> shares;
  const double total = rating_total(counts);
  double left = total;
  for (std::size_t i = 0; i + 1 < counts.size(); ++i) shares.push_back((left -= counts[i]) / total);
  return shares;
}

/// The chance that a signal is rated above a blank, with the interval of DeLong et al. (1988) on
/// the scale of log odds.
Interval area_under_points(const RatingCounts& counts) {
  const double signals = rating_total(counts.signal);
  const double blanks = rating_total(counts.blank);
  double area = 0;
  double signal_squares = 0;
  double blank_squares = 0;
  double blanks_below = 0;
  double signals_above = signals;
  for (std::size_t i = 0; i < counts.signal.size(); ++i) {
    const double beats = (blanks_below + counts.blank[i] / 2) / blanks;
    const double beaten = (signals_above - counts.signal[i] / 2) / signals;
    area += counts.signal[i] / signals * beats;
    signal_squares += counts.signal[i] / signals * beats * beats;
    blank_squares += counts.blank[i] / blanks * beaten * beaten;
    blanks_below += counts.blank[i];
    signals_above -= counts.signal[i];
  }
  const double variance =
      (signal_squares - area * area) / (signals - 1) + (blank_squares - area * area) / (blanks - 1);
  const double spread = std::exp(z95 * std::sqrt(variance) / (area * (1 - area)));
  return {area, area / (area + (1 - area) * spread), area / (area + (1 - area) / spread)};
}

/// The parameters are the zROC's intercept, the log of its slope, and the boundaries.
struct BinormalSums {
  double log_likelihood = 0;
  Eigen::VectorXd score;
  Eigen::MatrixXd information;

  BinormalSums(const RatingCounts& counts, const Eigen::VectorXd& at)
      : score(Eigen::VectorXd::Zero(at.size())),
        information(Eigen::MatrixXd::Zero(at.size(), at.size())) {
    add(counts.blank, at, false);
    add(counts.signal, at, true);
  }

  void add(const std::vector<double>& counts, const Eigen::VectorXd& at, bool signal) {
    const double total = rating_total(counts);
    const double slope = signal ? std::exp(at[1]) : 1;
    double below = 0;
    Eigen::VectorXd below_gradient = Eigen::VectorXd::Zero(at.size());
    for (int i = 0; i < std::ssize(counts); ++i) {
      double upto = 1;
      Eigen::VectorXd gradient = Eigen::VectorXd::Zero(at.size());
      if (i + 1 < std::ssize(counts)) {
        const double z = slope * at[2 + i] - (signal ? at[0] : 0);
        upto = normal_cdf(z);
        gradient[2 + i] = normal_pdf(z) * slope;
        if (signal) gradient.head<2>() << -normal_pdf(z), normal_pdf(z) * slope * at[2 + i];
      }
      const double share = upto - below;
      const Eigen::VectorXd change = gradient - below_gradient;
      log_likelihood += counts[i] * std::log(share);
      score += counts[i] / share * change;
      information += (total / share * change).lazyProduct(change.transpose());
      below = upto;
      below_gradient = gradient;
    }
  }
};

struct Binormal {
  double intercept = 0;
  Interval slope;
  Interval d_a;
};

/// Maximum likelihood by Fisher scoring. Empty if it finds no peak.
std::optional<Binormal> fit_binormal(RatingCounts counts) {
  // An empty cell can push the peak to infinity, so then each kind of trial gains one, shared out.
  const auto ratings = static_cast<int>(counts.signal.size());
  const bool sparse =
      std::ranges::count(counts.signal, 0) + std::ranges::count(counts.blank, 0) > 0;
  for (int i = 0; sparse && i < ratings; ++i) {
    counts.signal[i] += 1.0 / ratings;
    counts.blank[i] += 1.0 / ratings;
  }
  const std::vector<double> hits = shares_above(counts.signal);
  const std::vector<double> false_alarms = shares_above(counts.blank);
  Eigen::VectorXd at = Eigen::VectorXd::Zero(ratings + 1);
  for (int i = 0; i + 1 < ratings; ++i) {
    at[2 + i] = -normal_quantile(false_alarms[i]);
    at[0] += (normal_quantile(hits[i]) + at[2 + i]) / (ratings - 1);
  }
  for (int iteration = 0; iteration < 500; ++iteration) {
    const BinormalSums sums(counts, at);
    const Eigen::LDLT<Eigen::MatrixXd> solver(sums.information);
    Eigen::VectorXd step = solver.solve(sums.score);
    if (step.dot(sums.score) < 1e-10) {
      const auto within = [&](double value, double by_intercept, double by_log_slope) {
        Eigen::VectorXd gradient = Eigen::VectorXd::Zero(at.size());
        gradient.head<2>() << by_intercept, by_log_slope;
        const Eigen::VectorXd solved = solver.solve(gradient);
        const double half = z95 * std::sqrt(gradient.dot(solved));
        return Interval{value, value - half, value + half};
      };
      const double square = std::exp(2 * at[1]);
      const double factor = std::sqrt(2 / (1 + square));
      return Binormal{at[0], exponential(within(at[1], 0, 1)),
                      within(at[0] * factor, factor, -at[0] * factor * square / (1 + square))};
    }
    // Boundaries that cross give NaN, which also fails this test.
    for (int i = 0;
         i < 40 && !(BinormalSums(counts, at + step).log_likelihood >= sums.log_likelihood); ++i)
      step /= 2;
    at += step;
  }
  return std::nullopt;
}

void add_binormal(Result& result, Plot& plot, const Binormal& fit) {
  const auto area = [](double d_a) { return normal_cdf(d_a / std::numbers::sqrt2); };
  result.estimates.insert(
      result.estimates.end(),
      {Estimate::of("d_a", "d_a", fit.d_a), Estimate::of("roc_slope", "zROC slope", fit.slope),
       Estimate::of("a_z", "", {area(fit.d_a.value), area(fit.d_a.low), area(fit.d_a.high)})});
  Series curve{.style = Series::Style::line, .colour = 0, .x = {0}, .y = {0}};
  for (int i = -40; i <= 40; ++i)
    curve.add(normal_cdf(i / 10.0), normal_cdf(fit.intercept + fit.slope.value * i / 10));
  curve.add(1, 1);
  plot.series.push_back(std::move(curve));
}

}  // namespace

Plot add_roc(Result& result, const RatingCounts& counts) {
  Plot plot = empty_roc();
  if (result.status != Status::ok) return plot;
  RatingCounts used;
  for (std::size_t i = 0; i < counts.signal.size(); ++i) {
    if (counts.signal[i] + counts.blank[i] == 0) continue;
    used.signal.push_back(counts.signal[i]);
    used.blank.push_back(counts.blank[i]);
  }
  const Interval area = area_under_points(used);
  result.estimates.push_back(Estimate::of("roc_area", "ROC area", area));
  result.finding += fmt::format(" The area under the ROC is {}.", to_label(area));
  if (const auto fit = used.signal.size() >= 3 ? fit_binormal(used) : std::nullopt) {
    add_binormal(result, plot, *fit);
  } else {
    result.warnings.emplace_back("too few of the ratings were used to fit a curve to the ROC");
  }
  const Series points{.style = Series::Style::points,
                      .colour = 0,
                      .x = shares_above(counts.blank),
                      .y = shares_above(counts.signal)};
  result.estimates.push_back({"roc_false_alarms", "", points.x});
  result.estimates.push_back({"roc_hits", "", points.y});
  plot.series.push_back(points);
  return plot;
}

}  // namespace dipper
