#include "stimuli/picture.hpp"

#include <cmath>
#include <utility>

#include "core/png.hpp"

namespace dipper {
namespace {

/// Linear interpolation, with 0 outside the image.
double interpolate(const Image& image, double column, double row) {
  const auto left = static_cast<int>(std::floor(column));
  const auto top = static_cast<int>(std::floor(row));
  double sum = 0;
  for (const int y : {top, top + 1}) {
    for (const int x : {left, left + 1}) {
      if (x < 0 || y < 0 || x >= image.width() || y >= image.height()) continue;
      sum += (1 - std::abs(column - x)) * (1 - std::abs(row - y)) * image(x, y);
    }
  }
  return sum;
}

}  // namespace

Picture::Picture(std::shared_ptr<const Image> source, Footprint size, Orientation orientation,
                 Fraction strength, Gain gain)
    : source_(std::move(source)),
      width_(whole_pixels(size.width)),
      height_(whole_pixels(size.height)),
      orientation_(orientation),
      strength_(strength),
      gain_(gain) {}

Footprint Picture::upright() const {
  return {static_cast<double>(width_), static_cast<double>(height_), Footprint::Fit::pixels};
}

Image Picture::draw(const Grid& grid, int /*picture*/, Key /*key*/) const {
  Image image = resize(*source_, width_, height_);
  double gain = strength_.value;
  if (gain_ == Gain::rms) {
    const auto offset = static_cast<float>(mean(image));
    for (float& pixel : image.pixels()) pixel -= offset;
    const double spread = rms(image);
    gain = spread > 0 ? gain / spread : 0;
  }
  image *= static_cast<float>(gain);
  if (orientation_.angle().value == 0) return image;
  const Grid centred{grid.width, grid.height, (grid.width - 1) / 2.0, (grid.height - 1) / 2.0};
  Image turned = centred.sample([&](double x, double y) {
    return interpolate(image, (width_ - 1) / 2.0 + orientation_.across(x, y),
                       (height_ - 1) / 2.0 - orientation_.along(x, y));
  });
  // Interpolation smooths fine detail, which would lower the RMS contrast.
  if (const double left = dot(turned.pixels(), turned.pixels()); gain_ == Gain::rms && left > 0)
    turned *= static_cast<float>(std::sqrt(dot(image.pixels(), image.pixels()) / left));
  return turned;
}

Image png_contrast(std::string_view bytes, const Place& file, bool about_mean) {
  GreyPicture picture = read_png(bytes, file);
  const double opaque = mean(picture.opacity) * static_cast<double>(picture.grey.pixels().size());
  const double background = about_mean && opaque > 0
                                ? dot(picture.grey.pixels(), picture.opacity.pixels()) / opaque
                                : 0.5;
  for (float& pixel : picture.grey.pixels()) pixel = static_cast<float>(2 * (pixel - background));
  return std::move(picture.grey *= picture.opacity);
}

}  // namespace dipper
