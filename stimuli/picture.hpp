#pragma once

#include <memory>

#include "stimuli/geometry.hpp"

namespace dipper {

/// A stored image, resized and turned: the pattern behind images and text.
class Picture final : public TurnedPattern {
 public:
  enum class Gain {
    contrast,  ///< multiply the image by the strength
    rms,       ///< give the resized image a mean of 0, and the strength as its RMS contrast
  };

  Picture(std::shared_ptr<const Image> source, Footprint size, Orientation orientation,
          Fraction strength, Gain gain);

  [[nodiscard]] Footprint upright() const override;
  [[nodiscard]] Orientation orientation() const override { return orientation_; }
  [[nodiscard]] Image draw(const Grid& grid, int picture, Key key) const override;

 private:
  std::shared_ptr<const Image> source_;
  int width_;
  int height_;
  Orientation orientation_;
  Fraction strength_;
  Gain gain_;
};

/// A PNG file as contrast, with black and white 2 apart, and 0 where it is transparent. The
/// background is mid-grey, or else the mean of the opaque part.
Image png_contrast(std::string_view bytes, const Place& file, bool about_mean);

}  // namespace dipper
