#include <doctest/doctest.h>
#include <fmt/core.h>

#include <functional>

#include "core/fft.hpp"
#include "tests/stimuli/measuring.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

/// Calls `visit` with each component's frequency in cycles a degree, its bars' orientation in
/// degrees, and its power.
void visit_components(const Image& image,
                      const std::function<void(double, double, double)>& visit) {
  Spectrum spectrum = forward_fft(image);
  for (int row = 0; row < image.height(); ++row) {
    for (int column = 0; column < spectrum.columns(); ++column) {
      const double right = 64.0 * column / image.width();
      const double down = 64.0 * signed_frequency(row, image.height()) / image.height();
      visit(std::hypot(right, down), std::atan2(down, right) * 180 / std::numbers::pi,
            std::norm(spectrum(column, row)));
    }
  }
}

/// Of log amplitude against log frequency, by least squares.
double amplitude_slope(const std::vector<Image>& images) {
  double n = 0, x = 0, y = 0, xx = 0, xy = 0;  // NOLINT(readability-isolate-declaration)
  for (const Image& image : images) {
    visit_components(image, [&](double frequency, double /*angle*/, double power) {
      if (frequency == 0) return;
      n += 1;
      x += std::log(frequency);
      xx += std::pow(std::log(frequency), 2);
      y += std::log(power) / 2;
      xy += std::log(frequency) * std::log(power) / 2;
    });
  }
  return (n * xy - x * y) / (n * xx - x * x);
}

double power_share(const Image& image, const std::function<bool(double, double)>& within) {
  double inside = 0;
  double all = 0;
  visit_components(image, [&](double frequency, double angle, double power) {
    all += power;
    inside += within(frequency, angle) ? power : 0;
  });
  return inside / all;
}

TEST_CASE("1/f noise has its slope and a mean of 0, at odd, even and prime sizes") {
  for (const auto& row : std::vector<std::pair<const char*, double>>{{"255 px", 1},
                                                                     {"256 px", 1},
                                                                     {"257 px", 1},
                                                                     {"[200 px, 131 px]", 2},
                                                                     {"128 px", -0.5}}) {
    const auto& [size, exponent] = row;
    CAPTURE(std::string(row.first));
    const Image image = measured_picture(
        fmt::format("kind: noise, rms: 10%, size: {}, exponent: {}", size, exponent));
    CHECK(std::abs(amplitude_slope({image}) + exponent) < 0.03);
    CHECK(std::abs(mean(image)) < 1e-7);
  }
  CHECK(std::abs(amplitude_slope({measured_picture("kind: noise, rms: 10%, size: 255 px")})) <
        0.03);
}

TEST_CASE("bands and notches hold in frequency and orientation") {
  for (const int side : {128, 101}) {
    const std::string noise = fmt::format("kind: noise, rms: 10%, size: {} px, ", side);
    const auto octave = [](double frequency, double) { return frequency >= 4 && frequency <= 8; };
    CHECK(power_share(measured_picture(noise + "band: [4 cpd, 8 cpd]"), octave) > 1 - 1e-9);
    CHECK(power_share(measured_picture(noise + "notch: [4 cpd, 8 cpd]"), octave) < 1e-9);
    // The Nyquist limit's components have two orientations, so they are left out.
    const std::string oblique = noise + "band: [0, 30 cpd], orientation: 30 deg, ";
    const auto wedge = [](double, double angle) { return std::abs(angle - 30) <= 10; };
    CHECK(power_share(measured_picture(oblique + "orientation_band: 20 deg"), wedge) > 1 - 1e-9);
    CHECK(power_share(measured_picture(oblique + "orientation_notch: 20 deg"), wedge) < 1e-9);
  }
}

TEST_CASE("one-dimensional noise is bars, with its own slope") {
  const std::string bars = "kind: noise, rms: 10%, dimensions: 1, ";
  const Image vertical = measured_picture(bars + "size: 33 px");
  const Image horizontal = measured_picture(bars + "size: 32 px, orientation: 90 deg");
  const Image oblique = measured_picture(bars + "size: 32 px, orientation: 45 deg, check: 3 px");
  for (int i = 1; i < 31; ++i) {
    REQUIRE((vertical(i, 0) == vertical(i, 30) && vertical(i, 0) != vertical(i - 1, 0)));
    REQUIRE((horizontal(0, i) == horizontal(30, i) && horizontal(0, i) != horizontal(0, i - 1)));
    REQUIRE(oblique(i, 10) == oblique(i + 1, 9));
  }
  std::vector<Image> rows(40);
  for (int i = 0; i < 40; ++i)
    rows[i] = measured_picture(bars + "size: [255 px, 1 px], exponent: 1", i);
  CHECK(std::abs(amplitude_slope(rows) + 1) < 0.04);
}

TEST_CASE("checks are uniform squares") {
  const Image image = measured_picture("kind: noise, rms: 10%, size: [30 px, 22 px], check: 4 px");
  for (int y = 0; y < 22; ++y) {
    for (int x = 0; x < 30; ++x) REQUIRE(image(x, y) == image(x / 4 * 4, y / 4 * 4));
  }
  CHECK((image(3, 0) != image(4, 0) && image(0, 3) != image(0, 4)));
}

TEST_CASE("dynamic noise is held for its frames, and then independent") {
  const auto layer = measured_layer("kind: noise, rms: 100%, size: 100 px, fresh_every: 50 ms");
  CHECK(layer->pictures(10) == 4);
  CHECK(std::vector{layer->picture_at(2), layer->picture_at(3), layer->picture_at(9)} ==
        std::vector{0, 1, 3});
  const Image first = layer->picture(0, Key(1));
  CHECK(largest_difference(first, layer->picture(0, Key(1))) == 0);
  CHECK(std::abs(dot(first.pixels(), layer->picture(1, Key(1)).pixels())) / 1e4 < 0.04);
  CHECK(std::abs(dot(first.pixels(), layer->picture(0, Key(2)).pixels())) / 1e4 < 0.04);
}

TEST_CASE("every noise reports the variance and covariance that its samples have") {
  constexpr int samples = 6000;
  for (const char* fields :
       {"size: 12 px", "size: 12 px, exponent: 1", "size: [11 px, 13 px], exponent: 1",
        "size: 14 px, check: 3 px, exponent: 1, window: hann",
        "size: 12 px, band: [8 cpd, 20 cpd], orientation: 45 deg, orientation_band: 60 deg",
        "size: 12 px, notch: [0, 30 cpd], orientation: 20 deg, orientation_notch: 60 deg",
        "size: 13 px, dimensions: 1, orientation: 30 deg, exponent: 2"}) {
    CAPTURE(fields);
    const auto layer = measured_layer(fmt::format("kind: noise, rms: 20%, {}", fields));
    const Box box = layer->box();
    Image probe(box.width, box.height);
    probe(6, 6) = 1;
    Image variance(box.width, box.height);
    Image covariance(box.width, box.height);
    for (int i = 0; i < samples; ++i) {
      Image sample = layer->picture(0, Key(i));
      add(covariance, box, sample, box, sample(6, 6) / samples);
      add(variance, box, sample *= sample, box, 1.F / samples);
    }
    CHECK(peak(layer->variance()) == doctest::Approx(0.04).epsilon(1e-4));
    CHECK(largest_difference(variance, layer->variance()) < 0.003);  // 4 standard errors
    CHECK(largest_difference(covariance, layer->covariance_times(probe)) < 0.003);
    CHECK(mean(variance) / mean(layer->variance()) == doctest::Approx(1).epsilon(0.01));
  }
}

TEST_CASE("whitening undoes the covariance, for any signal that the noise can hold") {
  for (const char* fields :
       {"size: 20 px", "size: 21 px, exponent: 1", "size: 22 px, check: 4 px, exponent: 1",
        "size: 20 px, window: {kind: gaussian, sigma: 8 px}"}) {
    CAPTURE(fields);
    const auto layer = measured_layer(fmt::format("kind: noise, rms: 20%, {}", fields));
    const Image signal = layer->picture(0, Key(1));
    CHECK(largest_difference(layer->covariance_times(layer->whiten(signal)), signal) < 1e-4);
  }
}

TEST_CASE("a noise that cannot be made is refused") {
  for (const auto& row : std::vector<std::pair<std::string, std::string>>{
           {"band: [8 cpd, 4 cpd]", "a low and a high frequency"},
           {"band: [0.1 cpd, 0.2 cpd]", "passes none"},
           {"band: [4 cpd, 12 cpd], check: 4 px", "carry only 8 cpd"},
           {"check: 65 px", "larger than the noise"},
           {"dimensions: 1, orientation: 45 deg, band: [8 cpd, 16 cpd]",
            "about 11% of their power"},
           {"check: 1.5 px", "over 10% from a whole number"},
           {"fresh_every: 25 ms", "33% off"},
           {"dimensions: 1, orientation_band: 20 deg", "only one orientation"}}) {
    const auto& [fields, cause] = row;
    CAPTURE(row.first);
    CHECK(contains(layer_complaint("kind: noise, rms: 10%, size: 1 deg, " + fields), cause));
  }
}

}  // namespace
}  // namespace dipper
