#include "core/statistics.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

namespace dipper {

TEST_CASE("the 95% point of t runs from that of the Cauchy to that of the normal") {
  CHECK(t95(1) == doctest::Approx(std::tan(0.475 * std::numbers::pi)));
  CHECK(student_p(t95(7), 7) == doctest::Approx(0.05));
  CHECK(t95(1e9) == doctest::Approx(z95));
  CHECK(std::isnan(t95(0)));
}

TEST_CASE("the median of an even number of values lies between the middle two") {
  CHECK(median({9, 1, 2}) == 2);
  CHECK(median({9, 1, 2, 4}) == 3);
  CHECK(std::isnan(median({})));
}

}  // namespace dipper
