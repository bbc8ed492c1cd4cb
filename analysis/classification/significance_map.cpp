// A randomisation test on the largest statistic (Nichols & Holmes 2002). Giving the parts random
// signs makes sums that are as likely as the real one if there is no template, whatever the noise's
// spectrum, window or checks.
#include "analysis/classification/significance_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/classification/noise_sums.hpp"
#include "analysis/fits/matrix.hpp"
#include "core/fft.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"

namespace dipper {
namespace {

constexpr int sign_patterns = 400;  // the first is the real sum

/// Gains that flatten the noise's spectrum, or its strongest frequencies would hide the rest. They
/// do not depend on the parts' signs, so the test stays exact.
Image whitening_gains(const std::vector<Image>& parts) {
  Image gains = power_spectrum(parts);
  const double floor = std::max(0.2 * mean(gains), 1e-30);
  for (float& gain : gains.pixels()) gain = static_cast<float>(1 / std::sqrt(gain + floor));
  return gains;
}

std::vector<Image> blurred_parts(std::vector<Image> parts, Image gains, double sigma) {
  const int width = parts.front().width();
  const int height = parts.front().height();
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < gains.width(); ++column) {
      const double cycles =
          std::hypot(1.0 * column / width, 1.0 * signed_frequency(row, height) / height);
      // Stopping at exp(-30) avoids subnormal numbers, which are slow.
      const double decay = std::min(30.0, 2 * std::pow(std::numbers::pi * sigma * cycles, 2));
      gains(column, row) *= static_cast<float>(std::exp(-decay));
    }
  }
  parallel_for(static_cast<int>(parts.size()), [&](int i) {
    Spectrum spectrum = forward_fft(parts[i]);
    spectrum.filter(gains, 1);
    parts[i] = inverse_fft(std::move(spectrum));
  });
  return parts;
}

/// Sets `real` to each pixel's sum over the root of its sum of squares, and gives the largest size
/// of that under each pattern of signs. Pixels without noise are 0.
std::vector<double> signed_peaks(const std::vector<Image>& parts, const std::vector<bool>& noisy,
                                 const Matrix& signs, Image& real) {
  constexpr int stretch = 240;
  const auto pixels = static_cast<int>(noisy.size());
  std::vector<std::vector<double>> peaks((pixels + stretch - 1) / stretch);
  parallel_for(static_cast<int>(peaks.size()), [&](int i) {
    const int first = i * stretch;
    Matrix values(signs.columns(), std::min(stretch, pixels - first));
    for (int j = 0; j < values.columns(); ++j) {
      const std::span<double> own = values.column(j);
      for (int g = 0; g < values.rows() && noisy[first + j]; ++g)
        own[g] = parts[g].pixels()[first + j];
      const double gain = 1 / std::sqrt(std::max(inner(own, own), 1e-300));
      for (double& value : own) value *= gain;
    }
    const Matrix sums = product(signs, values);
    std::vector<double>& peak = peaks[i] = std::vector<double>(sign_patterns);
    for (int j = 0; j < values.columns(); ++j) {
      const std::span<const double> own = sums.column(j);
      real.pixels()[first + j] = static_cast<float>(own[0]);
      for (int b = 0; b < sign_patterns; ++b) peak[b] = std::max(peak[b], std::abs(own[b]));
    }
  });
  for (const std::vector<double>& peak : peaks) {
    for (int b = 0; b < sign_patterns; ++b) peaks[0][b] = std::max(peaks[0][b], peak[b]);
  }
  return peaks[0];
}

}  // namespace

SignificanceMap significance_map(const std::vector<Image>& parts) {
  const auto count = static_cast<int>(parts.size());
  const int width = parts.front().width();
  const int height = parts.front().height();
  Matrix signs(sign_patterns, count);
  for (int g = 0; g < count; ++g) {
    for (int b = 0; b < sign_patterns; ++b)
      signs(b, g) = b == 0 || Key(g).below(2, b) == 0 ? 1 : -1;
  }
  std::vector<bool> noisy(parts.front().pixels().size());
  for (const Image& part : parts) {
    for (std::size_t i = 0; i < noisy.size(); ++i) noisy[i] = noisy[i] || part.pixels()[i] != 0;
  }

  const Image gains = whitening_gains(parts);
  SignificanceMap map{.t = Image(width, height)};
  std::vector<double> peaks(sign_patterns);
  for (int sigma = 0; 16 * sigma <= std::max(width, height); sigma = std::max(1, 2 * sigma)) {
    Image real(width, height);
    const std::vector<double> own =
        signed_peaks(blurred_parts(parts, gains, sigma), noisy, signs, real);
    if (own[0] > peaks[0]) map = {static_cast<double>(sigma), std::move(real)};
    for (int b = 0; b < sign_patterns; ++b) peaks[b] = std::max(peaks[b], own[b]);
  }

  const auto as_t = [&](double size) {
    return size * std::sqrt((count - 1) / std::max(count - size * size, 1e-6));
  };
  for (float& value : map.t.pixels()) value = static_cast<float>(as_t(value));
  const auto as_high = std::ranges::count_if(peaks, [&](double one) { return one >= peaks[0]; });
  map.p = static_cast<double>(as_high) / sign_patterns;
  std::sort(peaks.begin() + 1, peaks.end(), std::greater());
  map.threshold = as_t(peaks[sign_patterns / 20]);
  return map;
}

}  // namespace dipper
