#include "core/image.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/vectorised.hpp"

namespace dipper {
namespace {

/// Resamples each column to `height`, and transposes, so that two calls do both directions.
Image resize_columns(const Image& image, int height) {
  Image result(height, image.width());
  const double step = static_cast<double>(image.height()) / height;
  const double reach = std::max(step, 1.0);
  std::vector<float> sum(image.width());
  for (int y = 0; y < height; ++y) {
    const double centre = (y + 0.5) * step - 0.5;
    const int first = std::max(0, static_cast<int>(std::ceil(centre - reach)));
    const int last = std::min(image.height() - 1, static_cast<int>(std::floor(centre + reach)));
    std::ranges::fill(sum, 0.F);
    float total = 0;
    for (int source = first; source <= last; ++source) {
      const auto weight = static_cast<float>(1 - std::abs(source - centre) / reach);
      total += weight;
      for (int x = 0; x < image.width(); ++x) sum[x] += weight * image(x, source);
    }
    for (int x = 0; x < image.width(); ++x) result(y, x) = sum[x] / total;
  }
  return result;
}

}  // namespace

Box enclose(const Box& a, const Box& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const int left = std::min(a.left, b.left);
  const int top = std::min(a.top, b.top);
  return {left, top, std::max(a.right(), b.right()) - left, std::max(a.bottom(), b.bottom()) - top};
}

Box overlap(const Box& a, const Box& b) {
  const int left = std::max(a.left, b.left);
  const int top = std::max(a.top, b.top);
  return {left, top, std::min(a.right(), b.right()) - left, std::min(a.bottom(), b.bottom()) - top};
}

Image& Image::operator*=(float factor) {
  for (float& pixel : pixels_) pixel *= factor;
  return *this;
}

Image& Image::operator*=(const Image& other) {
  for (std::size_t i = 0; i < pixels_.size(); ++i) pixels_[i] *= other.pixels_[i];
  return *this;
}

void add(Image& target, const Box& to, const Image& source, const Box& from, float gain) {
  const Box shared = overlap(to, from);
  if (shared.empty()) return;
  for (int y = shared.top; y < shared.bottom(); ++y) {
    const auto out = target.row(y - to.top).subspan(shared.left - to.left, shared.width);
    const auto in = source.row(y - from.top).subspan(shared.left - from.left, shared.width);
    for (std::size_t x = 0; x < out.size(); ++x) out[x] += gain * in[x];
  }
}

double mean(const Image& image) {
  const auto pixels = image.pixels();
  return std::accumulate(pixels.begin(), pixels.end(), 0.0) / static_cast<double>(pixels.size());
}

double rms(const Image& image) {
  const double square = dot(image.pixels(), image.pixels()) / image.width() / image.height();
  return std::sqrt(std::max(0.0, square - std::pow(mean(image), 2)));
}

DIPPER_VECTORISED double peak(const Image& image) {
  const float* pixels = image.pixels().data();
  const std::size_t count = image.pixels().size();
  float largest = 0;
#pragma omp simd reduction(max : largest)
  for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(pixels[i]));
  return largest;
}

DIPPER_VECTORISED double dot(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<double>(a[i]) * b[i];
  return sum;
}

Image resize(const Image& image, int width, int height) {
  if (width == image.width() && height == image.height()) return image;
  return resize_columns(resize_columns(image, height), width);
}

}  // namespace dipper
