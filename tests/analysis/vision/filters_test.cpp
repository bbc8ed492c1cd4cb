#include <doctest/doctest.h>
#include <fmt/core.h>

#include "core/files.hpp"
#include "tests/analysis/vision/henning.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/json.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

Image pyramid_reference_image() {
  constexpr double pi = std::numbers::pi;
  Image image(64, 64);
  for (int r = 0; r < 64; ++r) {
    for (int c = 0; c < 64; ++c) {
      image(c, r) = static_cast<float>(
          50 + 20 * std::cos(2 * pi * (3 * c + 2 * r) / 64 + 0.3) +
          10 * std::sin(2 * pi * (11 * r - 5 * c) / 64) +
          30 * std::exp(-((r - 20) * (r - 20) + (c - 41) * (c - 41)) / 18.0) +
          5 * std::cos(pi * (r * r + 2 * c * c) / 160) + (7 * r + 13 * c) % 11 - 5);
    }
  }
  return image;
}

TEST_CASE("the steerable pyramid gives the coefficients of pyrtools") {
  const auto path = shared_path("data/noise/pyramid_reference.json");
  if (!path) return;
  const std::string json = read_file(*path);
  const auto pyramid = filter_bank(64, steerable_pyramid(64, 4));
  const Responses all = pyramid->apply(pyramid_reference_image());
  REQUIRE(all.size() == json_number(json, "/total_coefficients"));
  for (int b = 0; b < json_size(json, "/bands"); ++b) {
    const auto number = [&](const std::string& name) {
      return json_number(json, fmt::format("/bands/{}/{}", b, name));
    };
    const auto side = static_cast<std::size_t>(number("rows"));
    const auto band = std::span(all).subspan(pyramid->band_starts()[b], side * side);
    CHECK(henning::near(dot(band, band), number("energy"), 1e-4));
    for (int i = 0; i < json_size(json, fmt::format("/bands/{}/coefficients", b)); ++i) {
      const auto own = [&](const char* name) {
        return number(fmt::format("coefficients/{}/{}", i, name));
      };
      const auto at = static_cast<std::size_t>(own("row") * number("cols") + own("col"));
      CHECK(std::abs(band[at] - own("pyrtools")) < 1e-4 * number("max_abs"));
    }
  }
}

TEST_CASE("every model's filters can be undone, and their transposes are true") {
  for (const VisionModel& model :
       {pyramid_model(henning::retina(96)), linear_model(henning::retina(96)),
        gain_control_model(henning::retina(96))}) {
    const Filters& filters = model.filters();
    const Image image = henning::white(96, Key(1));
    Responses other(filters.band_starts().back());
    Key(2).fill_normal(other);
    CHECK(norm(plus(filters.reconstruct(filters.apply(image)), image, -1)) < 1e-4 * norm(image));
    CHECK(henning::near(dot(filters.transposed(other).pixels(), image.pixels()),
                        dot(filters.apply(image), other), 1e-3));
    CHECK(henning::near(dot(filters.reconstruct(other).pixels(), image.pixels()),
                        dot(filters.reconstruct_transposed(image), other), 1e-3));
  }
}

TEST_CASE("a sensor's variance is the sum over its squared receptive field") {
  const VisionModel model = gain_control_model(henning::retina(64));
  const Filters& filters = model.filters();
  const Image variances = henning::pair(henning::pattern(64, 1, 3), 0.3, 0).base;
  const Responses all = filters.variances(variances);
  for (std::size_t j = 17; j < all.size(); j += j < 20'000 ? 3001 : 211) {
    Responses one(all.size());
    one[j] = 1;
    Image field = filters.transposed(one);
    field *= field;
    CHECK(henning::near(all[j], dot(field.pixels(), variances.pixels()), 1e-3));
  }
}

TEST_CASE("resampling keeps a pattern's values and its centre") {
  const Image coarse = resample(henning::pattern(244, 1, 3), 128);
  CHECK(peak(plus(coarse, henning::pattern(128, 1, 3), -1)) < 1e-3 * peak(coarse));

  Image point(45, 45);
  point(22, 22) = 1;
  const Image fine = resample(point, 64);
  CHECK(fine(32, 32) == doctest::Approx(1));
  CHECK(fine(31, 32) == doctest::Approx(fine(33, 32)));

  const Image odd = henning::white(45, Key(1));
  const Image even = henning::white(32, Key(2));
  CHECK(henning::near(dot(resample(odd, 32).pixels(), even.pixels()) / (32 * 32),
                      dot(resample(even, 45).pixels(), odd.pixels()) / (45 * 45), 1e-4));
}

}  // namespace
}  // namespace dipper
