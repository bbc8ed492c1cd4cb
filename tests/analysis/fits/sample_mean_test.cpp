#include "analysis/fits/sample_mean.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

namespace dipper {

TEST_CASE("the t-test gives the p values of Michel and Jacobs's Table 2") {
  for (const auto& [t, p] :
       {std::pair{5.7661, 0.00220}, {3.3911, 0.0194}, {13.3369, 4.24e-5}, {27.4861, 1.19e-6}}) {
    // Six values about t, whose mean has a standard error of 1.
    const double spread = std::sqrt(5.0);
    const SampleMean found(
        std::vector{t - spread, t + spread, t - spread, t + spread, t - spread, t + spread});
    CHECK(found.t() == doctest::Approx(t));
    CHECK(std::abs(found.p() / p - 1) < 0.005);
    CHECK(found.interval().high == doctest::Approx(t + 2.570582));
  }
}

TEST_CASE("one value has a mean, and no interval") {
  const Interval found = mean_interval(std::vector{3.0});
  CHECK(found.value == 3);
  CHECK(std::isnan(found.low));
}

}  // namespace dipper
