#include "analysis/stimulus_figures.hpp"

#include <doctest/doctest.h>

#include "tests/protocols/small_study.hpp"

namespace dipper {

TEST_CASE("each condition's picture shows its target, whichever interval held it") {
  const CheckedProtocol checked = small_study(
      "conditions: {cross: {label: [a, b, c, d, e, f, g, h]}}\nstimuli: {mask: {rms: 0}}");
  const Gallery gallery =
      std::get<Gallery>(stimulus_figures(simulated_data(checked, "psychometric")).back().content);
  REQUIRE(gallery.pictures.size() == 8);
  for (const Gallery::Picture& picture : gallery.pictures)
    CHECK(peak(picture.image) == doctest::Approx(0.2));
}

TEST_CASE("thin lines are pictured sharp, in a square of background, at one scale") {
  const CheckedProtocol checked = small_study(
      "conditions: {cross: {length: [11 px, 33 px]}}\n"
      "stimuli: {spot: {size: [1 px, $length]}, mask: {size: 1 px, rms: 0}}");
  const Gallery gallery =
      std::get<Gallery>(stimulus_figures(simulated_data(checked, "psychometric")).back().content);
  const Image& shorter = gallery.pictures.at(0).image;
  const Image& longer = gallery.pictures.at(1).image;
  CHECK(longer.width() == longer.height());
  CHECK(shorter.height() == longer.height());
  CHECK(mean(longer) / mean(shorter) == doctest::Approx(3).epsilon(0.01));
  CHECK(longer(longer.width() / 2, 0) == 0);
  CHECK(peak(longer) == doctest::Approx(0.2));
}

}  // namespace dipper
