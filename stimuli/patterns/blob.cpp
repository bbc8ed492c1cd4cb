#include <cmath>

#include "stimuli/geometry.hpp"

namespace dipper {
namespace {

class Blob final : public Pattern {
 public:
  explicit Blob(Fields& fields)
      : contrast_(fields.get<Fraction>({"contrast",
                                        "The signed step from the background at the peak.",
                                        required,
                                        {-100, 100}})),
        sigma_(fields.scale().pixels(read_sigma(fields))) {
    check_footprint(footprint(), fields);
  }

  [[nodiscard]] Footprint footprint() const override { return {8 * sigma_, 8 * sigma_}; }

  [[nodiscard]] Image draw(const Grid& grid, int /*picture*/, Key /*key*/) const override {
    return grid.sample([&](double x, double y) {
      return contrast_.value * std::exp(-(x * x + y * y) / (2 * sigma_ * sigma_));
    });
  }

 private:
  Fraction contrast_;
  double sigma_;
};

}  // namespace

PatternKind blob_kind() {
  return {"blob", "A Gaussian blob, drawn out to 4 sigma.", make_pattern<Blob>};
}

}  // namespace dipper
