#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace dipper {

/// The most pixels on a side of any image or layer.
inline constexpr int largest_image_side = 8192;

/// A block of pixels, placed from the screen's centre pixel. Rows count downwards.
struct Box {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] int right() const { return left + width; }
  [[nodiscard]] int bottom() const { return top + height; }
  [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
  bool operator==(const Box&) const = default;

  /// A box whose pixel (width / 2, height / 2) is the screen's centre pixel.
  static Box centred(int width, int height) { return {-(width / 2), -(height / 2), width, height}; }
};

/// The smallest box that holds both. An empty box adds nothing.
Box enclose(const Box& a, const Box& b);
Box overlap(const Box& a, const Box& b);

/// Float pixels, top row first.
class Image {
 public:
  Image() = default;
  Image(int width, int height, float value = 0)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, value) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool empty() const { return pixels_.empty(); }

  std::span<float> pixels() { return pixels_; }
  [[nodiscard]] std::span<const float> pixels() const { return pixels_; }
  std::span<float> row(int y) { return pixels().subspan(start(y), width_); }
  [[nodiscard]] std::span<const float> row(int y) const {
    return pixels().subspan(start(y), width_);
  }
  float& operator()(int x, int y) { return pixels_[start(y) + x]; }
  float operator()(int x, int y) const { return pixels_[start(y) + x]; }

  Image& operator*=(float factor);
  /// Pixel by pixel, with an image of the same size.
  Image& operator*=(const Image& other);

 private:
  [[nodiscard]] std::size_t start(int y) const { return static_cast<std::size_t>(y) * width_; }

  int width_ = 0;
  int height_ = 0;
  std::vector<float> pixels_;
};

/// Adds `gain` times `source`, which lies at `from`, to `target`, which lies at `to`.
void add(Image& target, const Box& to, const Image& source, const Box& from, float gain = 1);

double mean(const Image& image);
/// The standard deviation of the pixels.
double rms(const Image& image);
/// The largest magnitude of any pixel.
double peak(const Image& image);
double dot(std::span<const float> a, std::span<const float> b);

/// Resamples by linear interpolation, averaging where it shrinks. It never overshoots.
Image resize(const Image& image, int width, int height);

}  // namespace dipper
