#pragma once

#include <complex>
#include <span>
#include <vector>

#include "core/image.hpp"

namespace dipper {

/// Half of a real image's Fourier transform: `height` rows of `width` / 2 + 1 columns.
class Spectrum {
 public:
  /// For an image of this size.
  Spectrum(int width, int height)
      : width_(width), height_(height), values_(static_cast<std::size_t>(columns()) * height) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int columns() const { return width_ / 2 + 1; }
  std::span<std::complex<float>> values() { return values_; }
  std::complex<float>& operator()(int column, int row) {
    return values_[static_cast<std::size_t>(row) * columns() + column];
  }

  /// Multiplies by `scale` and by real `gains`, of columns() x height().
  void filter(const Image& gains, float scale);

 private:
  int width_;
  int height_;
  std::vector<std::complex<float>> values_;
};

/// Cycles an image at this row or column of a transform of `size` points.
inline int signed_frequency(int index, int size) {
  return 2 * index <= size ? index : index - size;
}

/// Whether this row or column is at frequency 0 or at the Nyquist limit.
inline bool is_own_mirror(int index, int size) {
  return index == 0 || 2 * index == size;
}

/// Neither is normalised: one after the other multiplies an image by its number of pixels.
Spectrum forward_fft(const Image& image);
Image inverse_fft(Spectrum spectrum);
/// Overwrites the spectrum, whose memory can then serve again.
Image inverse_fft_in_place(Spectrum& spectrum);

}  // namespace dipper
