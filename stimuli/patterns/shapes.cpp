// Uniform shapes. A pixel on an edge gets the share of the contrast that the shape covers, so sizes
// hold between pixels.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "stimuli/geometry.hpp"

namespace dipper {
namespace {

double read_step_contrast(Fields& fields) {
  return fields
      .get<Fraction>({"contrast", "The signed step from the background.", required, {-100, 100}})
      .value;
}

/// The share of a pixel, `distance` from the middle of a band, that lies in the band.
double covered_share(double distance, double band) {
  return std::max(0.0, std::min(distance + 0.5, band / 2) - std::max(distance - 0.5, -band / 2));
}

constexpr double half_pixel_diagonal = std::numbers::sqrt2 / 2;

struct Corner {
  double x;
  double y;
};

/// The area of the unit square that lies below the edge from `a` to `b`; negative if the edge runs
/// leftwards. The sum over a polygon's edges, clockwise, is the area that it covers.
double area_below(Corner a, Corner b) {
  const double from = std::clamp(a.x, 0.0, 1.0);
  const double to = std::clamp(b.x, 0.0, 1.0);
  if (from == to) return 0;
  const double first = std::lerp(a.y, b.y, (from - a.x) / (b.x - a.x));
  const double last = std::lerp(a.y, b.y, (to - a.x) / (b.x - a.x));
  if (std::abs(last - first) < 1e-7) return (to - from) * std::clamp(first, 0.0, 1.0);
  // The integral of the edge's height, kept within the square.
  const auto integral = [](double y) { return y <= 0 ? 0 : y < 1 ? y * y / 2 : y - 0.5; };
  return (to - from) * (integral(last) - integral(first)) / (last - first);
}

class Rectangle final : public TurnedPattern {
 public:
  explicit Rectangle(Fields& fields)
      : contrast_(read_step_contrast(fields)),
        size_(read_size(fields, Footprint::Fit::covered)),
        orientation_(read_orientation(fields)) {}

  [[nodiscard]] Footprint upright() const override { return size_; }
  [[nodiscard]] Orientation orientation() const override { return orientation_; }

  [[nodiscard]] Image draw(const Grid& grid, int /*picture*/, Key /*key*/) const override {
    return grid.sample([&](double x, double y) { return contrast_ * share_of_pixel(x, y); });
  }

 private:
  [[nodiscard]] double share_of_pixel(double x, double y) const {
    const double right = size_.width / 2;
    const double top = size_.height / 2;
    const double outside = std::max(std::abs(orientation_.across(x, y)) - right,
                                    std::abs(orientation_.along(x, y)) - top);
    if (std::abs(outside) > half_pixel_diagonal) return outside < 0 ? 1 : 0;
    // From the shape's axes to the pixel's. Swapping the axes undoes the turn.
    const auto corner = [&](double u, double v) {
      return Corner{orientation_.along(v, u) - x + 0.5, orientation_.across(v, u) - y + 0.5};
    };
    const std::array corners{corner(-right, top), corner(right, top), corner(right, -top),
                             corner(-right, -top)};
    double share = 0;
    for (std::size_t i = 0; i < corners.size(); ++i)
      share += area_below(corners[i], corners[(i + 1) % corners.size()]);
    return std::max(share, 0.0);
  }

  double contrast_;
  Footprint size_;
  Orientation orientation_;
};

class Disc final : public Pattern {
 public:
  explicit Disc(Fields& fields)
      : contrast_(read_step_contrast(fields)),
        diameter_(fields.scale().pixels(
            fields.get<Degrees>({"size", "The diameter.", required, positive}))) {
    check_footprint({diameter_, diameter_}, fields);
  }

  [[nodiscard]] Footprint footprint() const override {
    return {diameter_, diameter_, Footprint::Fit::covered};
  }

  [[nodiscard]] Image draw(const Grid& grid, int /*picture*/, Key /*key*/) const override {
    constexpr int samples = 16;  // a side, in each pixel on the rim
    const double radius = diameter_ / 2;
    return grid.sample([&](double x, double y) {
      const double outside = std::sqrt(x * x + y * y) - radius;
      if (std::abs(outside) > half_pixel_diagonal) return outside < 0 ? contrast_ : 0;
      double share = 0;
      for (int i = 0; i < samples; ++i) {
        const double height = y + (i + 0.5) / samples - 0.5;
        const double chord = 2 * std::sqrt(std::max(0.0, radius * radius - height * height));
        share += covered_share(x, chord) / samples;
      }
      return contrast_ * share;
    });
  }

 private:
  double contrast_;
  double diameter_;
};

}  // namespace

PatternKind rectangle_kind() {
  return {"rectangle", "A uniform square, bar or line.", make_pattern<Rectangle>};
}

PatternKind disc_kind() {
  return {"disc", "A uniform disc.", make_pattern<Disc>};
}

}  // namespace dipper
