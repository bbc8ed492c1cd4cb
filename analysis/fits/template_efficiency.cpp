// The posterior of the efficiency, for a linear observer with Gaussian internal noise. Its prior is
// a mixture over efficiencies e and template lengths S, in units of that noise: the weight along
// the ideal is near S sqrt(e), and the others are Gaussian with a total variance of S^2 (1 - e).
// They are alike in size or, in half of the mixture, alike in their effect on the decision.
//
// Each part's posterior and evidence come from expectation propagation (Minka 2001). A Gaussian
// about the regression's peak will not do: a good observer's likelihood is a cone with no peak.
#include "analysis/fits/template_efficiency.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>
#include <utility>

namespace dipper {
namespace {

/// Columns for the bias, the ideal, and axes at right angles to it, all in one unit. Rows are
/// signed so that each trial's response is the positive one.
Matrix ideal_axes(const BinaryData& data, std::span<const double> ideal) {
  const auto ones = std::vector<double>(data.trials(), 1);
  std::vector<double> mirror(ideal.size());  // a reflection that makes the ideal the first axis
  add_times(mirror, 1 / std::sqrt(inner(ideal, ideal)), ideal);
  mirror[0] += mirror[0] < 0 ? -1 : 1;
  const std::vector<double> across = product(data.x, mirror);
  Matrix x(data.trials(), data.predictors() + 1);
  for (int j = 0; j < data.predictors(); ++j) {
    const std::span<double> column = x.column(j + 1);
    std::ranges::copy(data.x.column(j), column.begin());
    add_times(column, -2 * mirror[j] / inner(mirror, mirror), across);
    add_times(column, -inner(column, ones) / data.trials(), ones);
  }
  const double unit = std::sqrt(inner(x.values(), x.values()) / data.trials() / data.predictors());
  std::ranges::fill(x.column(0), unit);
  for (int j = 0; j < x.columns(); ++j) {
    for (int t = 0; t < x.rows(); ++t) x(t, j) *= (2 * data.y[t] - 1) / unit;
  }
  if (inner(x.column(1), ones) < 0) {
    for (double& value : x.column(1)) value = -value;
  }
  return x;
}

/// How the weights off the ideal share their variance: a precision, for a total variance of 1.
struct ErrorShape {
  Matrix precision;
  double log_determinant = 0;
};

/// Evenly. If some features are much noisier than others, then also in inverse proportion to the
/// noise: errors on the quiet features hardly show, so their size must not be taken from the rest.
std::vector<ErrorShape> error_shapes(const Matrix& x) {
  const int size = x.columns() - 2;
  std::vector<ErrorShape> shapes{{Matrix(size, size), size * std::log(size)}};
  for (int j = 0; j < size; ++j) shapes[0].precision(j, j) = size;
  Matrix noise = weighted_gram(x.part(0, 2, x.rows(), size), std::vector<double>(x.rows(), 1));
  const std::optional<Inverse> inverse = Inverse::of(noise);
  if (!inverse) return shapes;
  const double total = inner(inverse->root().values(), inverse->root().values());
  double trace = 0;
  for (int j = 0; j < size; ++j) trace += noise(j, j);
  // In white noise the two traces multiply to size^2 trials / (trials - size).
  if (trace * total * (x.rows() - size) < 1.3 * size * size * x.rows()) return shapes;
  for (double& value : noise.values()) value *= total;
  shapes.push_back({noise, inverse->log_determinant() + size * std::log(total)});
  return shapes;
}

/// One part of the prior, and the posterior under it.
struct EfficiencyPart {
  double efficiency = 0;
  double length = 0;
  // Each trial's likelihood is stood in for by a Gaussian site in eta.
  std::vector<double> precisions;
  std::vector<double> shifts;  // each precision times its mean
  double log_evidence = 0;
  std::vector<double> mean;
  Matrix root;  // of the covariance
};

/// From each trial's posterior mean and variance of eta. Gives the sites' share of the evidence.
double update_sites(const std::vector<double>& means, const std::vector<double>& variances,
                    EfficiencyPart& part) {
  constexpr double damping = 0.8;
  const double peak = normal_pdf(0);
  double sum = 0;
  for (std::size_t t = 0; t < means.size(); ++t) {
    double& precision = part.precisions[t];
    double& shift = part.shifts[t];
    // The cavity is the posterior without this site.
    const double widening = 1 / std::max(1e-9, 1 - precision * variances[t]);
    const double variance = variances[t] * widening;
    const double mean = (means[t] - shift * variances[t]) * widening;
    const double spread = std::sqrt(1 + variance);
    const double z = mean / spread;
    const double log_own = z > 5 ? 0 : normal_log_cdf(z);
    const double mills = z > 5 ? 0 : peak * std::exp(-z * z / 2 - log_own);
    const double bend = mills * (z + mills) / (1 + variance);
    sum += log_own +
           (std::log(widening) + mean * mean / variance - means[t] * means[t] / variances[t]) / 2;
    precision += damping * (bend / (1 - bend * variance) - precision);
    shift += damping * ((mills / spread + bend * mean) / (1 - bend * variance) - shift);
  }
  return sum;
}

/// A part whose evidence is below `negligible` gets only one sweep.
void propagate(const Matrix& x, const ErrorShape& shape, double negligible, EfficiencyPart& part) {
  const int size = shape.precision.rows();
  const double square = part.length * part.length;
  const double along = part.length * std::sqrt(part.efficiency);
  const double off = square * (1 - part.efficiency);
  Matrix prior(x.columns(), x.columns());  // its precision
  prior(0, 0) = 1 / (square + 1);
  prior(1, 1) = 25 / square;
  for (int j = 0; j < size; ++j)
    add_times(prior.column(j + 2).subspan(2), 1 / off, shape.precision.column(j));
  const double constant = (std::log(prior(0, 0) * prior(1, 1)) + shape.log_determinant -
                           size * std::log(off) - along * along * prior(1, 1)) /
                          2;

  for (int sweep = 0; sweep < 40; ++sweep) {
    Matrix precision = weighted_gram(x, part.precisions);
    add_times(precision.values(), 1, prior.values());
    std::vector<double> shift = cross(x, part.shifts);
    shift[1] += along * prior(1, 1);
    const Inverse inverse = Inverse::of(precision).value();
    part.mean = inverse.times(shift);
    part.root = inverse.root();
    const double before =
        std::exchange(part.log_evidence,
                      constant + (inner(part.mean, shift) - inverse.log_determinant()) / 2 +
                          update_sites(product(x, part.mean), inverse.quadratic_forms(x), part));
    if (sweep > 0 ? std::abs(part.log_evidence - before) < 0.1 : part.log_evidence < negligible)
      break;
  }
}

/// Parts lie on a grid of log odds of efficiency, log length and shape. It is searched outwards
/// from the best part so far, whose sites start its neighbours', until the evidence has fallen
/// away.
std::vector<EfficiencyPart> efficiency_parts(const Matrix& x,
                                             const std::vector<ErrorShape>& shapes) {
  using Cell = std::array<int, 3>;
  const double spacing = std::clamp(2.3 / std::sqrt(x.columns()), 0.2, 0.5);
  std::map<Cell, EfficiencyPart> parts;
  std::priority_queue<std::pair<double, Cell>> open;
  double best = -HUGE_VAL;
  double highest = best;  // of this shape, which is climbed to its top even if it cannot compete
  const auto visit = [&](const Cell& cell, const EfficiencyPart& from) {
    const double log_odds = 1.6 * spacing * cell[0];
    const double length = std::exp(spacing * cell[1]);
    // At the longest, internal noise is a seventh of the external.
    if (std::abs(log_odds - 0.4) > 3.7 || length < 0.04 || length > 8 || parts.contains(cell))
      return;
    EfficiencyPart& part =
        parts[cell] = {1 / (1 + std::exp(-log_odds)), length, from.precisions, from.shifts};
    propagate(x, shapes[cell[2]], highest - 6, part);
    best = std::max(best, part.log_evidence);
    open.emplace(part.log_evidence, cell);
  };
  for (int shape = 0; shape < std::ssize(shapes); ++shape) {
    highest = -HUGE_VAL;
    open = {};
    visit({0, 0, shape}, {.precisions = std::vector<double>(x.rows(), 0.3),
                          .shifts = std::vector<double>(x.rows(), 0.6)});
    while (!open.empty() && (open.top().first > highest || open.top().first > best - 3.5)) {
      const Cell cell = open.top().second;
      highest = std::max(highest, open.top().first);
      open.pop();
      for (const auto& [across, up] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, 1}, {-1, -1}})
        visit({cell[0] + across, cell[1] + up, shape}, parts[cell]);
    }
  }
  std::vector<EfficiencyPart> found;
  for (auto& [cell, part] : parts) {
    part.log_evidence -= best;
    found.push_back(std::move(part));
  }
  return found;
}

/// Jeffreys's prior for a proportion, on the grid of log odds.
double neutral_log_prior(const EfficiencyPart& part) {
  return std::log(part.efficiency * (1 - part.efficiency)) / 2;
}

/// Few errors could come from a fair template with no noise, or a better one with some, so the
/// neutral prior reads 0.77 for a noiseless observer of 0.6. These exponents minimise the worst
/// bias of the mean in simulation: 300 trials of 20 features, efficiencies of 0.1 to 0.6, and
/// internal noise of 0 to 2. The `classification_accuracy` benchmark measures it on other draws.
double even_noise_log_prior(const EfficiencyPart& part) {
  const double log_length = std::log(part.length);
  return -1.5 * std::log(part.efficiency) + 2.75 * log_length +
         (3.5 * std::max(log_length, 0.0) - 0.6) * std::log(1 - part.efficiency);
}

/// In uneven noise even a poor template makes few errors, so the data cannot overrule that prior's
/// leaning to poor ones. These exponents minimise bias and error at 300 trials of 20 features, half
/// of them 5 times as noisy, over the learner and templates with each shape of error.
double uneven_noise_log_prior(const EfficiencyPart& part) {
  return 0.8 * std::log(part.length) + 1.6 * std::log(1 - part.efficiency);
}

/// The mean and central 95% of the efficiency under a prior on the parts.
Interval mixture_summary(const std::vector<EfficiencyPart>& parts,
                         double (*log_prior)(const EfficiencyPart&)) {
  constexpr int samples = 1500;
  std::vector<double> ends{0};
  for (const EfficiencyPart& part : parts)
    ends.push_back(ends.back() + std::exp(part.log_evidence + log_prior(part)));
  const auto count_at = [&](std::size_t i) { return std::lround(samples * ends[i] / ends.back()); };
  std::vector<double> squares;
  int negatives = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto count = static_cast<int>(count_at(i + 1) - count_at(i));
    Matrix drawn = product(
        parts[i].root, Matrix::of_normals(parts[i].root.rows(), count, Key(static_cast<int>(i))));
    for (int s = 0; s < drawn.columns(); ++s) {
      add_times(drawn.column(s), 1, parts[i].mean);
      const std::span<const double> weights = drawn.column(s).subspan(1);
      squares.push_back(weights[0] * weights[0] / inner(weights, weights));
      negatives += weights[0] < 0 ? 1 : 0;
    }
  }
  const Interval spread = summarise(squares);
  return {std::accumulate(squares.begin(), squares.end(), 0.0) / samples,
          negatives > samples / 40 ? 0 : spread.low, spread.high};
}

/// Whether some criterion on the ideal template's output gives every response.
bool ideal_explains_all(const BinaryData& data, std::span<const double> ideal) {
  const std::vector<double> outputs = product(data.x, ideal);
  double highest_no = -HUGE_VAL;
  double lowest_yes = HUGE_VAL;
  for (int t = 0; t < data.trials(); ++t) {
    if (data.y[t] == 0) highest_no = std::max(highest_no, outputs[t]);
    if (data.y[t] == 1) lowest_yes = std::min(lowest_yes, outputs[t]);
  }
  return highest_no < lowest_yes;
}

}  // namespace

Interval template_efficiency(const BinaryData& data, std::span<const double> ideal) {
  if (ideal.size() < 2) return {1, 1, 1};
  const Matrix x = ideal_axes(data, ideal);
  const std::vector<ErrorShape> shapes = error_shapes(x);
  const std::vector<EfficiencyPart> parts = efficiency_parts(x, shapes);
  const Interval calibrated =
      mixture_summary(parts, shapes.size() > 1 ? uneven_noise_log_prior : even_noise_log_prior);
  const Interval neutral = mixture_summary(parts, neutral_log_prior);
  // No sample is exactly 1, so that end is judged by the evidence for the parts nearest to it.
  const bool may_be_ideal = std::ranges::any_of(parts, [](const EfficiencyPart& part) {
    return part.efficiency > 0.97 && part.log_evidence > -3;
  });
  // A calibrated prior leans to imperfect templates, which is out of place if the ideal will do.
  return {ideal_explains_all(data, ideal) ? neutral.value : calibrated.value,
          std::min(calibrated.low, neutral.low),
          may_be_ideal ? 1 : std::max(calibrated.high, neutral.high)};
}

}  // namespace dipper
