// Two-dimensional transforms are made of complex lines, because FFTW's estimated plans for real and
// strided data are up to three times slower. Two real rows travel as one complex line.
#include "core/fft.hpp"

#include <algorithm>

#include "core/line_fft.hpp"
#include "core/vectorised.hpp"

namespace dipper {
namespace {

using Complex = std::complex<float>;
using FftDirection = LineFft::Direction;

/// In place. Columns are copied out and back a few at a time, to use whole cache lines.
void transform_columns(Spectrum& spectrum, FftDirection direction) {
  constexpr int block = 8;
  const int height = spectrum.height();
  const LineFft& fft = LineFft::of(height, direction);
  const long stride = (height / 8 + 1) * 8;  // aligned, and never a power of two
  std::vector<Complex> in(block * stride);
  std::vector<Complex> out(in.size());
  std::vector<Complex> workspace(fft.workspace());
  for (int first = 0; first < spectrum.columns(); first += block) {
    const int count = std::min(block, spectrum.columns() - first);
    for (int row = 0; row < height; ++row) {
      const Complex* values = &spectrum(first, row);
#pragma GCC unroll 8
      for (int i = 0; i < count; ++i) in[i * stride + row] = values[i];
    }
    for (int i = 0; i < count; ++i) fft.run(&in[i * stride], &out[i * stride], workspace.data());
    for (int row = 0; row < height; ++row) {
      Complex* values = &spectrum(first, row);
#pragma GCC unroll 8
      for (int i = 0; i < count; ++i) values[i] = out[i * stride + row];
    }
  }
}

/// The whole spectrum of a + ib, from the half spectra of the real rows a and b.
DIPPER_VECTORISED void join_rows(const Complex* a, const Complex* b, Complex* line, long width) {
  const auto* x = reinterpret_cast<const float*>(a);
  const auto* y = reinterpret_cast<const float*>(b);
  auto* z = reinterpret_cast<float*>(line);
  const long pairs = (width + 1) / 2;
#pragma omp simd
  for (long k = 1; k < pairs; ++k) {
    z[2 * k] = x[2 * k] - y[2 * k + 1];
    z[2 * k + 1] = x[2 * k + 1] + y[2 * k];
  }
  for (long k = 1; k < pairs; ++k)
    line[width - k] = {x[2 * k] + y[2 * k + 1], y[2 * k] - x[2 * k + 1]};
  line[0] = {x[0], y[0]};
  if (width % 2 == 0) line[pairs] = {x[width], y[width]};
}

DIPPER_VECTORISED void split_parts(const Complex* line, float* a, float* b, long width) {
  const auto* z = reinterpret_cast<const float*>(line);
#pragma omp simd
  for (long x = 0; x < width; ++x) {
    b[x] = z[2 * x + 1];
    a[x] = z[2 * x];
  }
}

}  // namespace

DIPPER_VECTORISED void Spectrum::filter(const Image& gains, float scale) {
  for (std::size_t i = 0; i < values_.size(); ++i) values_[i] *= scale * gains.pixels()[i];
}

Spectrum forward_fft(const Image& image) {
  const int width = image.width();
  Spectrum spectrum(width, image.height());
  const LineFft& fft = LineFft::of(width, FftDirection::forward);
  std::vector<Complex> in(width);
  std::vector<Complex> out(width);
  std::vector<Complex> workspace(fft.workspace());
  for (int row = 0; row < image.height(); row += 2) {
    const int next = std::min(row + 1, image.height() - 1);  // an odd last row pairs with itself
    for (int x = 0; x < width; ++x) in[x] = {image(x, row), image(x, next)};
    fft.run(in.data(), out.data(), workspace.data());
    for (int k = 0; k < spectrum.columns(); ++k) {
      const Complex mirror = std::conj(out[k == 0 ? 0 : width - k]);
      const Complex difference = 0.5F * (out[k] - mirror);
      spectrum(k, next) = {difference.imag(), -difference.real()};
      spectrum(k, row) = 0.5F * (out[k] + mirror);
    }
  }
  transform_columns(spectrum, FftDirection::forward);
  return spectrum;
}

Image inverse_fft_in_place(Spectrum& spectrum) {
  const int width = spectrum.width();
  transform_columns(spectrum, FftDirection::inverse);
  Image image(width, spectrum.height());
  const LineFft& fft = LineFft::of(width, FftDirection::inverse);
  std::vector<Complex> in(width);
  std::vector<Complex> out(width);
  std::vector<Complex> workspace(fft.workspace());
  for (int row = 0; row < image.height(); row += 2) {
    const int next = std::min(row + 1, image.height() - 1);
    join_rows(&spectrum(0, row), &spectrum(0, next), in.data(), width);
    fft.run(in.data(), out.data(), workspace.data());
    split_parts(out.data(), &image(0, row), &image(0, next), width);
  }
  return image;
}

Image inverse_fft(Spectrum spectrum) {
  return inverse_fft_in_place(spectrum);
}

}  // namespace dipper
