#pragma once

#include <memory>
#include <vector>

#include "core/fft.hpp"
#include "core/image.hpp"

namespace dipper {

/// One number for each of a model's sensors, band after band.
using Responses = std::vector<float>;

/// The linear stage of a vision model, F, and the way back from it, R, for which R F = I.
class Filters {
 public:
  virtual ~Filters() = default;

  /// Where each band starts among the responses; the last entry is their number.
  [[nodiscard]] virtual const std::vector<std::size_t>& band_starts() const = 0;
  [[nodiscard]] virtual Responses apply(const Image& image) const = 0;
  [[nodiscard]] virtual Image transposed(const Responses& responses) const = 0;
  [[nodiscard]] virtual Image reconstruct(const Responses& responses) const = 0;
  [[nodiscard]] virtual Responses reconstruct_transposed(const Image& image) const = 0;
  /// Each response's variance when the pixels are independent, and have these variances.
  [[nodiscard]] virtual Responses variances(const Image& of_pixels) const = 0;
};

/// A filter for square images whose output is sampled on `side` x `side` points.
struct Subband {
  int side = 0;
  Image gains;       ///< over the half spectrum of an image of that side
  bool odd = false;  ///< the gains are multiplied by i
  double weight = 1;
};

/// Filters that work in the Fourier domain. The squared gains of the bands must sum to 1 at every
/// frequency. `prefilter`, over the image's half spectrum, comes before them all; it may be empty.
std::shared_ptr<const Filters> filter_bank(int side, std::vector<Subband> bands,
                                           Image prefilter = {});

/// A steerable pyramid (Simoncelli et al. 1992): the high-pass band, four orientations at each
/// scale from the finest, and the low-pass band. `side` must be a multiple of 2^(scales + 1).
std::vector<Subband> steerable_pyramid(int side, int scales);

/// `value(right, down)` over a half spectrum, with frequencies in cycles an image.
template <class Function>
Image over_half_spectrum(int side, Function value) {
  Image gains(side / 2 + 1, side);
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < gains.width(); ++column)
      gains(column, row) = static_cast<float>(value(column, signed_frequency(row, side)));
  }
  return gains;
}

/// A square image at another resolution, with the frequencies that both can hold. Pixel
/// (side / 2, side / 2) stays at the centre. Its transpose is itself, from `side` back, times the
/// ratio of the numbers of pixels.
Image resample(const Image& square, int side);

}  // namespace dipper
