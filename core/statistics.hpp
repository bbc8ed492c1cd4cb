#pragma once

#include <span>
#include <vector>

namespace dipper {

/// The normal deviate that bounds a 95% interval.
inline constexpr double z95 = 1.959963984540054;

double normal_pdf(double z);
double normal_cdf(double z);
/// Finite however far into the lower tail.
double normal_log_cdf(double z);
double normal_quantile(double p);

/// The standard deviation of a standard normal variable that is kept within +-`limit`.
double truncated_normal_sd(double limit);

/// The two-sided p value of Student's t.
double student_p(double t, double degrees_of_freedom);

/// The value of Student's t that bounds a 95% interval. NaN without degrees of freedom.
double t95(double degrees_of_freedom);

/// The probability that a chi-square variable exceeds `x`.
double chi_square_p(double x, double degrees_of_freedom);

/// An estimate and its 95% interval.
struct Interval {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// Wilson's interval.
Interval proportion(double successes, double trials);

/// With an even number, the mean of the middle two. NaN if there are none.
double median(std::vector<double> values);

/// The median and central 95% of samples.
Interval summarise(std::vector<double> samples);

struct Correlation {
  Interval r;  ///< Pearson's, with Fisher's interval; NaN if either series is constant
  int degrees_of_freedom = 0;
  double p = 1;
};
Correlation correlate(std::span<const double> x, std::span<const double> y);

}  // namespace dipper
