#include "core/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

namespace dipper {

double normal_pdf(double z) {
  return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

double normal_cdf(double z) {
  return std::erfc(-z / std::numbers::sqrt2) / 2;
}

double normal_log_cdf(double z) {
  if (z > 0) return std::log1p(-normal_cdf(-z));
  if (z > -35) return std::log(normal_cdf(z));
  // erfc underflows near -38. The asymptotic series of Mills's ratio is good to 1e-10 from -35.
  const double r = 1 / (z * z);
  return -z * z / 2 - std::log(-z * std::sqrt(2 * std::numbers::pi)) +
         std::log1p(r * (-1 + r * (3 - 15 * r)));
}

double normal_quantile(double p) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * p);
}

double truncated_normal_sd(double limit) {
  return std::sqrt(1 - 2 * limit * normal_pdf(limit) / (1 - 2 * normal_cdf(-limit)));
}

double student_p(double t, double degrees_of_freedom) {
  if (std::isnan(t)) return t;
  const double x = degrees_of_freedom / (degrees_of_freedom + t * t);
  return boost::math::ibeta(degrees_of_freedom / 2, 0.5, x);
}

double t95(double degrees_of_freedom) {
  if (!(degrees_of_freedom > 0)) return std::nan("");
  return quantile(boost::math::students_t(degrees_of_freedom), 0.975);
}

double chi_square_p(double x, double degrees_of_freedom) {
  if (std::isnan(x) || !(degrees_of_freedom > 0)) return std::nan("");
  if (std::isinf(x)) return 0;
  return boost::math::gamma_q(degrees_of_freedom / 2, std::max(x, 0.0) / 2);
}

Interval proportion(double successes, double trials) {
  const double p = successes / trials;
  const double k = z95 * z95 / trials;
  const double centre = (p + k / 2) / (1 + k);
  const double half = std::sqrt(k * p * (1 - p) + k * k / 4) / (1 + k);
  return {p, std::clamp(centre - half, 0.0, p), std::clamp(centre + half, p, 1.0)};
}

double median(std::vector<double> values) {
  if (values.empty()) return std::nan("");
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Interval summarise(std::vector<double> samples) {
  const auto quantile = [&](double p) {
    const auto at = samples.begin() + std::lround(p * static_cast<double>(samples.size() - 1));
    std::ranges::nth_element(samples, at);
    return *at;
  };
  return {quantile(0.5), quantile(0.025), quantile(0.975)};
}

Correlation correlate(std::span<const double> x, std::span<const double> y) {
  const auto n = static_cast<double>(x.size());
  // Measured from the first point, a constant series is exactly 0.
  double sx = 0;
  double sy = 0;
  double sxx = 0;
  double syy = 0;
  double sxy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double dx = x[i] - x[0];
    const double dy = y[i] - y[0];
    sx += dx;
    sy += dy;
    sxx += dx * dx;
    syy += dy * dy;
    sxy += dx * dy;
  }
  const double r = std::clamp(
      (sxy - sx * sy / n) / std::sqrt((sxx - sx * sx / n) * (syy - sy * sy / n)), -1.0, 1.0);
  const double half = z95 / std::sqrt(n - 3);
  const Interval interval =
      n > 3 ? Interval{r, std::tanh(std::atanh(r) - half), std::tanh(std::atanh(r) + half)}
            : Interval{r, -1, 1};
  return {interval, static_cast<int>(n) - 2,
          student_p(r * std::sqrt((n - 2) / (1 - r * r)), n - 2)};
}

}  // namespace dipper
