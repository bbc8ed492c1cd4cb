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

}  // namespace dipper
