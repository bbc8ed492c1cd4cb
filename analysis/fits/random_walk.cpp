// An information filter forwards, and then the smoother of Rauch, Tung & Striebel (1965) backwards.
// r and N are those of the disturbance smoother (Koopman 1993), which stay exact as Q goes to 0.
#include "analysis/fits/random_walk.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace dipper {
namespace {

using WalkMeans = std::vector<std::vector<double>>;

/// A step of no variance would have no precision. This is far below anything that data can show.
std::vector<double> step_precisions(const WalkStep& step, int terms) {
  constexpr double least_variance = 1e-8;
  std::vector<double> precisions(terms, 1 / (step.weights + least_variance));
  precisions[0] = 1 / (step.bias + least_variance);
  return precisions;
}

Inverse walk_inverse(const Matrix& precision) {
  std::optional<Inverse> inverse = Inverse::of(precision);
  if (!inverse) throw std::runtime_error("the template track lost precision");
  return std::move(*inverse);
}

/// The log likelihood, less half the squared size of the steps.
double walk_height(std::span<const WalkBin> bins, const WalkMeans& precisions, Link link,
                   const WalkMeans& means) {
  BinaryLikelihood likelihood;
  double height = 0;
  for (std::size_t k = 0; k < bins.size(); ++k) {
    likelihood.evaluate(link, product(bins[k].x, means[k]), bins[k].y);
    height += likelihood.log_likelihood;
    for (std::size_t j = 0; j < means[k].size(); ++j) {
      const double step = means[k][j] - (k > 0 ? means[k - 1][j] : 0);
      height -= precisions[k][j] * step * step / 2;
    }
  }
  return height;
}

/// A Gaussian as exp(shift' w - w' precision w / 2).
struct WalkBelief {
  Matrix precision;
  std::vector<double> shift;
};

/// Adds the quadratic that matches a bin's log likelihood at `mean`.
void add_bin(const WalkBin& bin, Link link, std::span<const double> mean, WalkBelief& belief) {
  BinaryLikelihood likelihood;
  likelihood.evaluate(link, product(bin.x, mean), bin.y);
  const Matrix information = weighted_gram(bin.x, likelihood.weight);
  add_times(belief.precision.values(), 1, information.values());
  add_times(belief.shift, 1, cross(bin.x, likelihood.residual));
  add_times(belief.shift, 1, product(information, mean));
}

struct FilteredBin {
  WalkBelief predicted;  // from the earlier bins alone
  // Given the next bin's coefficients w, this bin's are Gaussian, about
  // `mean` + `covariance` Q^-1 w.
  std::vector<double> mean;
  Matrix covariance;
};

/// Also gives the log determinant of the posterior's precision over the prior's.
std::vector<FilteredBin> filter_walk(std::span<const WalkBin> bins, const WalkMeans& precisions,
                                     Link link, const WalkMeans& means, double& log_ratio) {
  const int terms = bins.front().x.columns();
  std::vector<FilteredBin> filtered(bins.size());
  for (std::size_t k = 0; k < bins.size(); ++k) {
    const std::vector<double>& own = precisions[k];
    WalkBelief belief{Matrix(terms, terms), std::vector<double>(terms)};
    for (int j = 0; j < terms; ++j) {
      for (int i = 0; i < terms && k > 0; ++i)
        belief.precision(i, j) = -own[i] * own[j] * filtered[k - 1].covariance(i, j);
      belief.precision(j, j) += own[j];
      belief.shift[j] = k > 0 ? own[j] * filtered[k - 1].mean[j] : 0;
    }
    log_ratio -= std::log(own.front()) + (terms - 1) * std::log(own.back());
    filtered[k].predicted = belief;
    add_bin(bins[k], link, means[k], belief);
    for (int j = 0; j < terms && k + 1 < bins.size(); ++j)
      belief.precision(j, j) += precisions[k + 1][j];
    const Inverse inverse = walk_inverse(belief.precision);
    log_ratio += inverse.log_determinant();
    filtered[k].mean = inverse.times(belief.shift);
    filtered[k].covariance = inverse.matrix();
  }
  return filtered;
}

WalkPosterior smooth_walk(std::vector<FilteredBin> filtered, const WalkMeans& precisions) {
  const std::size_t count = filtered.size();
  WalkPosterior posterior{WalkMeans(count), std::vector<Matrix>(count),
                          std::vector<StepEvidence>(count)};
  for (std::size_t k = count; k-- > 0;) {
    std::vector<double>& mean = posterior.means[k] = std::move(filtered[k].mean);
    Matrix& covariance = posterior.covariances[k] = std::move(filtered[k].covariance);
    if (k + 1 < count) {
      Matrix gain = covariance;
      for (int j = 0; j < gain.columns(); ++j) {
        for (double& value : gain.column(j)) value *= precisions[k + 1][j];
      }
      add_times(mean, 1, product(gain, posterior.means[k + 1]));
      add_times(covariance.values(), 1,
                product(gain, product(posterior.covariances[k + 1], gain.transposed())).values());
    }
    WalkBelief& predicted = filtered[k].predicted;
    StepEvidence& step = posterior.steps[k];
    step.pull = product(predicted.precision, mean);
    add_times(step.pull, -1, predicted.shift);
    const Matrix loosened = product(predicted.precision, product(covariance, predicted.precision));
    step.stiffness = std::move(predicted.precision);
    add_times(step.stiffness.values(), -1, loosened.values());
  }
  return posterior;
}

}  // namespace

double StepEvidence::gain_from(double extra) const {
  Matrix widened(stiffness.rows(), stiffness.rows());
  add_times(widened.values(), extra, stiffness.values());
  for (int j = 0; j < widened.rows(); ++j) widened(j, j) += 1;
  const std::optional<Inverse> inverse = Inverse::of(widened);
  if (!inverse) return -HUGE_VAL;
  return (extra * inner(pull, inverse->times(pull)) - inverse->log_determinant()) / 2;
}

WalkPosterior improve_walk(std::span<const WalkBin> bins, std::span<const WalkStep> steps,
                           Link link, const WalkMeans& means) {
  WalkMeans precisions;
  for (const WalkStep& step : steps)
    precisions.push_back(step_precisions(step, bins.front().x.columns()));
  double log_ratio = 0;
  WalkPosterior posterior =
      smooth_walk(filter_walk(bins, precisions, link, means, log_ratio), precisions);

  const double start = walk_height(bins, precisions, link, means);
  double height = walk_height(bins, precisions, link, posterior.means);
  for (int halvings = 0; halvings < 20 && !(height > start - 1e-3); ++halvings) {
    for (std::size_t k = 0; k < bins.size(); ++k) {
      for (std::size_t j = 0; j < means[k].size(); ++j)
        posterior.means[k][j] = (posterior.means[k][j] + means[k][j]) / 2;
    }
    height = walk_height(bins, precisions, link, posterior.means);
  }
  posterior.log_evidence = height - log_ratio / 2;
  return posterior;
}

}  // namespace dipper
