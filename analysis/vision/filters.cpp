#include "analysis/vision/filters.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fft.hpp"
#include "core/vectorised.hpp"

namespace dipper {
namespace {

/// Adds `factor` x `gains` x `from` to `to`, turned by `quarter_turns` (-1, 0 or 1) of phase, over
/// the frequencies of the smaller spectrum, to which the gains belong.
DIPPER_VECTORISED void add_filtered(Spectrum& to, Spectrum& from, const Image& gains, float factor,
                                    int quarter_turns) {
  const int side = gains.height();
  const float straight = quarter_turns == 0 ? factor : 0;
  const float turned = factor * static_cast<float>(quarter_turns);
  for (int row = 0; row < side; ++row) {
    const auto row_in = [&](Spectrum& spectrum) {
      const int own = 2 * row <= side ? row : row - side + spectrum.height();
      return reinterpret_cast<float*>(&spectrum(0, own));
    };
    const float* in = row_in(from);
    float* out = row_in(to);
    const std::span<const float> gain = gains.row(row);
#pragma omp simd
    for (std::size_t x = 0; x < gain.size(); ++x) {
      out[2 * x] += gain[x] * (straight * in[2 * x] - turned * in[2 * x + 1]);
      out[2 * x + 1] += gain[x] * (straight * in[2 * x + 1] + turned * in[2 * x]);
    }
  }
}

class FilterBank final : public Filters {
 public:
  FilterBank(int side, std::vector<Subband> bands, Image prefilter)
      : side_(side), bands_(std::move(bands)), prefilter_(prefilter), undo_(std::move(prefilter)) {
    for (const Subband& band : bands_)
      starts_.push_back(starts_.back() + static_cast<std::size_t>(band.side) * band.side);
    for (float& gain : undo_.pixels()) gain = gain != 0 ? 1 / gain : 0;
  }

  [[nodiscard]] const std::vector<std::size_t>& band_starts() const override { return starts_; }
  [[nodiscard]] Responses apply(const Image& image) const override { return split(image, Map::f); }
  [[nodiscard]] Image transposed(const Responses& responses) const override {
    return join(responses, Map::f);
  }
  [[nodiscard]] Image reconstruct(const Responses& responses) const override {
    return join(responses, Map::r);
  }
  [[nodiscard]] Responses reconstruct_transposed(const Image& image) const override {
    return split(image, Map::r);
  }

  // A response's variance is the pixels' variances convolved with its squared receptive field.
  [[nodiscard]] Responses variances(const Image& of_pixels) const override {
    Spectrum pixels = forward_fft(of_pixels);
    Responses all;
    for (const Subband& band : bands_) {
      Spectrum impulse(band.side, band.side);
      std::ranges::fill(impulse.values(), 1);
      Spectrum sum(side_, side_);
      add_filtered(sum, impulse, band.gains, factor(band, Map::f), band.odd ? 1 : 0);
      filter(sum, Map::f);
      Image field = inverse_fft(std::move(sum));
      field *= field;
      Spectrum product = forward_fft(field);
      for (std::size_t i = 0; i < product.values().size(); ++i)
        product.values()[i] = pixels.values()[i] * product.values()[i].real();
      const Image blurred = inverse_fft(std::move(product));
      const auto count = static_cast<float>(blurred.pixels().size());
      const int step = side_ / band.side;
      for (int y = 0; y < side_; y += step) {
        for (int x = 0; x < side_; x += step) all.push_back(std::max(0.F, blurred(x, y) / count));
      }
    }
    return all;
  }

 private:
  enum class Map { f, r };

  [[nodiscard]] float factor(const Subband& band, Map map) const {
    return static_cast<float>(map == Map::f ? band.weight / band.side / band.side
                                            : 1 / band.weight / side_ / side_);
  }

  void filter(Spectrum& spectrum, Map map) const {
    if (!prefilter_.empty()) spectrum.filter(map == Map::f ? prefilter_ : undo_, 1);
  }

  [[nodiscard]] Responses split(const Image& image, Map map) const {
    Spectrum whole = forward_fft(image);
    filter(whole, map);
    Responses all;
    all.reserve(starts_.back());
    for (const Subband& band : bands_) {
      Spectrum part(band.side, band.side);
      add_filtered(part, whole, band.gains, factor(band, map), band.odd ? 1 : 0);
      const Image samples = inverse_fft(std::move(part));
      all.insert(all.end(), samples.pixels().begin(), samples.pixels().end());
    }
    return all;
  }

  [[nodiscard]] Image join(const Responses& responses, Map map) const {
    Spectrum whole(side_, side_);
    for (std::size_t b = 0; b < bands_.size(); ++b) {
      const Subband& band = bands_[b];
      Image samples(band.side, band.side);
      std::copy_n(&responses[starts_[b]], samples.pixels().size(), samples.pixels().begin());
      Spectrum part = forward_fft(samples);
      add_filtered(whole, part, band.gains, factor(band, map), band.odd ? -1 : 0);
    }
    filter(whole, map);
    return inverse_fft(std::move(whole));
  }

  int side_;
  std::vector<Subband> bands_;
  Image prefilter_;
  Image undo_;
  std::vector<std::size_t> starts_{0};
};

/// Rises from 0 to 1 over the octave below `cycles`.
double high_pass(double right, double down, double cycles) {
  const double square = (right * right + down * down) / (cycles * cycles);
  if (square >= 1) return 1;
  return square <= 0.25 ? 0 : std::cos(std::numbers::pi / 4 * std::log2(square));
}

double low_pass(double right, double down, double cycles) {
  const double high = high_pass(right, down, cycles);
  return std::sqrt(1 - high * high);
}

}  // namespace

std::shared_ptr<const Filters> filter_bank(int side, std::vector<Subband> bands, Image prefilter) {
  return std::make_shared<const FilterBank>(side, std::move(bands), std::move(prefilter));
}

std::vector<Subband> steerable_pyramid(int side, int scales) {
  constexpr int orientations = 4;
  std::vector<Subband> bands;
  bands.push_back({side, over_half_spectrum(side, [&](double right, double down) {
                     return high_pass(right, down, side / 2.0);
                   })});
  for (int scale = 0; scale < scales; ++scale, side /= 2) {
    const Image ring = over_half_spectrum(side, [&](double right, double down) {
      return low_pass(right, down, side / 2.0) * high_pass(right, down, side / 4.0);
    });
    for (int orientation = 0; orientation < orientations; ++orientation) {
      const double cosine = std::cos(std::numbers::pi * orientation / orientations);
      const double sine = std::sin(std::numbers::pi * orientation / orientations);
      // The sixth powers of the four cosines sum to 1 / 0.8.
      Image gains = over_half_spectrum(side, [&](double right, double down) {
        const double along =
            (right * cosine + down * sine) / std::max(1.0, std::sqrt(right * right + down * down));
        return std::sqrt(0.8) * along * along * along;
      });
      bands.push_back({side, std::move(gains *= ring), true});
    }
  }
  bands.push_back({side, over_half_spectrum(side, [&](double right, double down) {
                     return low_pass(right, down, side / 2.0);
                   })});
  return bands;
}

Image resample(const Image& square, int side) {
  const int given = square.width();
  if (given == side) return square;
  // The Nyquist frequency has no phase, so it is left out.
  const int highest = (std::min(given, side) - 1) / 2;
  const int centre_from = given / 2;
  const int centre_to = side / 2;
  const double shift = 1.0 * centre_from / given - 1.0 * centre_to / side;
  std::vector<std::complex<float>> turns;
  for (int k = -highest; k <= highest; ++k)
    turns.emplace_back(std::polar(1.0 / given, 2 * std::numbers::pi * k * shift));
  Spectrum from = forward_fft(square);
  Spectrum to(side, side);
  for (int down = -highest; down <= highest; ++down) {
    const std::complex<float>* in = &from(0, (down + given) % given);
    std::complex<float>* out = &to(0, (down + side) % side);
    for (int right = 0; right <= highest; ++right)
      out[right] = in[right] * turns[highest + right] * turns[highest + down];
  }
  return inverse_fft(std::move(to));
}

}  // namespace dipper
