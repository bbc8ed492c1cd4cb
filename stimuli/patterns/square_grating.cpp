#include <cmath>
#include <numbers>

#include "stimuli/wave.hpp"

namespace dipper {
namespace {

class SquareGrating final : public Wave {
 public:
  using Wave::Wave;

  [[nodiscard]] Image draw(const Grid& grid, int picture, Key /*key*/) const override {
    // A pixel's mean would lower the fundamental of a finer wave by over 1.6%, and by 32% at worst.
    constexpr double finest_sharp_period = 10;  // pixels
    const bool sharp = cycles_per_pixel() * finest_sharp_period <= 1;
    return grid.sample([&](double x, double y) {
      const double t = cycles(x, y, picture);
      return contrast() * (sharp ? mean_over_pixel(t) : series_below_limit(t));
    });
  }

 private:
  /// So bars keep their size between pixels. The integral of a square wave is a triangle wave.
  [[nodiscard]] double mean_over_pixel(double t) const {
    const auto integral = [](double u) { return std::abs(u + 0.25 - std::floor(u + 0.75)) - 0.25; };
    const double half = cycles_per_pixel() / 2;
    return (integral(t + half) - integral(t - half)) / (2 * half);
  }

  /// The terms of its Fourier series that the pixels can carry, of which there are two at most.
  [[nodiscard]] double series_below_limit(double t) const {
    const double angle = 2 * std::numbers::pi * t;
    const double third = 3 * cycles_per_pixel() < 0.5 ? std::cos(3 * angle) / 3 : 0;
    return 4 / std::numbers::pi * (std::cos(angle) - third);
  }
};

}  // namespace

PatternKind square_grating_kind() {
  return {"square_grating", "A square-wave grating.", make_pattern<SquareGrating>};
}

}  // namespace dipper
