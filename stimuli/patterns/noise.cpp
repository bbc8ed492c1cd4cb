// Gaussian noise that is stationary on a lattice of checks, and periodic across it. Its covariance
// is E C E', where E spreads each check over its pixels and C is diagonal in the Fourier basis.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fft.hpp"
#include "stimuli/geometry.hpp"
#include "stimuli/noise_filter.hpp"

namespace dipper {
namespace {

/// Which check each pixel belongs to. One-dimensional noise is a single row of long checks.
class Lattice {
 public:
  Lattice() = default;
  Lattice(int width, int height, int check, std::optional<Orientation> bars)
      : width_(width), height_(height), check_(check), bars_(bars) {
    const Footprint span{static_cast<double>(width), static_cast<double>(height)};
    span_ = bars ? bars->turn(span).width : width;
    columns_ = static_cast<int>(std::ceil(span_ / check));
    rows_ = bars ? 1 : (height + check - 1) / check;
  }

  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] Image uniform(float value) const { return {width_, height_, value}; }

  [[nodiscard]] Image spread(Image checks) const {
    if (check_ == 1 && !bars_) return checks;
    Image image(width_, height_);
    for (int y = 0; y < height_; ++y) {
      if (!bars_ && y % check_ != 0) {
        std::ranges::copy(image.row(y - 1), image.row(y).begin());
        continue;
      }
      for (int x = 0; x < width_; ++x) image(x, y) = checks.pixels()[index(x, y)];
    }
    return image;
  }

  /// The transpose of spread(): the sum over each check.
  [[nodiscard]] Image gather(const Image& image) const {
    Image checks(columns_, rows_);
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) checks.pixels()[index(x, y)] += image(x, y);
    }
    return checks;
  }

 private:
  [[nodiscard]] int index(int x, int y) const {
    if (!bars_) return y / check_ * columns_ + x / check_;
    const double across = bars_->across(x - (width_ - 1) / 2.0, (height_ - 1) / 2.0 - y);
    return std::clamp(static_cast<int>((across + span_ / 2) / check_), 0, columns_ - 1);
  }

  int width_ = 0;
  int height_ = 0;
  int check_ = 1;
  std::optional<Orientation> bars_;
  double span_ = 0;
  int columns_ = 0;
  int rows_ = 0;
};

int read_check_pixels(Fields& fields) {
  const double pixels = fields.scale().pixels(
      fields.get<Degrees>({"check", "The side of each uniform check.", "1 px", positive}));
  const int whole = whole_pixels(pixels);
  if (fields.sound() && fields.scale().strict_rounding && std::abs(whole - pixels) > 0.1 * pixels) {
    fields.mistake(
        "check",
        fmt::format("a check is {:.3g} pixels on the station, over 10% from a whole number",
                    pixels),
        fmt::format("Use {} px", whole));
  }
  return whole;
}

/// Independent Gaussian coefficients with the symmetry of a real image's transform.
/// The memory is the thread's own, since asking for it anew costs as much as the transform.
Spectrum& random_spectrum(int width, int height, Key key) {
  thread_local Spectrum spectrum(0, 0);
  if (spectrum.width() != width || spectrum.height() != height) spectrum = Spectrum(width, height);
  const auto values = spectrum.values();
  key.fill_normal({reinterpret_cast<float*>(values.data()), 2 * values.size()});
  for (int column = 0; column < spectrum.columns(); ++column) {
    if (!is_own_mirror(column, width)) continue;
    for (int row = 0; 2 * row <= height; ++row) {
      std::complex<float>& value = spectrum(column, row);
      if (is_own_mirror(row, height)) {
        value = value.real() * std::numbers::sqrt2_v<float>;
      } else {
        spectrum(column, height - row) = std::conj(value);
      }
    }
  }
  return spectrum;
}

class PixelNoise final : public Pattern, public Noise {
 public:
  explicit PixelNoise(Fields& fields)
      : rms_(static_cast<float>(
            fields
                .get<Fraction>(
                    {"rms", "The expected RMS contrast, before the window.", required, {0, 1}})
                .value)),
        footprint_(read_size(fields, Footprint::Fit::pixels)),
        filter_(fields) {
    const bool bars =
        fields.choice({"dimensions", "1 gives bars, at `orientation`.", "2"}, {"1", "2"}) == 0;
    const int check = read_check_pixels(fields);
    const auto hold = fields.maybe<Seconds>(
        {"fresh_every", "How long each sample lasts. Without it the noise is static.", required,
         positive});
    if (hold) hold_ = whole_frames(*hold, "fresh_every", fields);
    if (!fields.sound()) return;
    lattice_ = Lattice(whole_pixels(footprint_.width), whole_pixels(footprint_.height), check,
                       bars ? std::optional(filter_.orientation()) : std::nullopt);
    checks_ = {lattice_.columns(), lattice_.rows(), fields.scale().pixels_per_degree / check};
    if (check > std::max(whole_pixels(footprint_.width), whole_pixels(footprint_.height))) {
      fields.mistake("check", "one check is larger than the noise, which would be uniform",
                     "Use smaller checks, or enlarge the noise");
    }
    if (fields.sound()) filter_.check(checks_, bars, fields);
    if (fields.sound() && bars) check_oblique_bars(check, fields);
  }

  [[nodiscard]] Footprint footprint() const override { return footprint_; }
  [[nodiscard]] Motion motion() const override { return {.hold = rms_ > 0 ? hold_ : 0}; }
  [[nodiscard]] const Noise* noise() const override { return rms_ > 0 ? this : nullptr; }

  [[nodiscard]] Image draw(const Grid& /*grid*/, int picture, Key key) const override {
    if (rms_ == 0) return lattice_.uniform(0);
    if (filter_.white()) {
      Image checks(lattice_.columns(), lattice_.rows());
      (key / picture).fill_normal(checks.pixels());
      return lattice_.spread(std::move(checks *= rms_));
    }
    Spectrum& spectrum = random_spectrum(lattice_.columns(), lattice_.rows(), key / picture);
    spectrum.filter(*filter_.amplitudes(checks_), rms_ / std::numbers::sqrt2_v<float>);
    return lattice_.spread(inverse_fft_in_place(spectrum));
  }

  [[nodiscard]] Image variance() const override { return lattice_.uniform(rms_ * rms_); }

  [[nodiscard]] Image covariance_times(const Image& image) const override {
    return lattice_.spread(times_power(lattice_.gather(image), false));
  }

  [[nodiscard]] Image whiten(const Image& signal) const override {
    Image per_pixel = lattice_.gather(lattice_.uniform(1));
    for (float& count : per_pixel.pixels()) count = count > 0 ? 1 / count : 0;
    Image checks = lattice_.gather(signal);
    checks = times_power(std::move(checks *= per_pixel), true);
    return lattice_.spread(std::move(checks *= per_pixel));
  }

 private:
  /// Each pixel takes the nearest bar, so oblique bars are jagged. Of the power at f cycles a
  /// pixel, all but sinc^2(f) goes to other frequencies and orientations.
  void check_oblique_bars(int check, Fields& fields) const {
    constexpr double most_strayed = 0.02;
    if (filter_.white() || std::fmod(filter_.orientation().angle().value, 90) == 0) return;
    const auto amplitudes = filter_.amplitudes(checks_);
    double strayed = 0;
    for (int column = 1; column < amplitudes->width(); ++column) {
      const double angle = std::numbers::pi * column / checks_.columns / check;
      strayed +=
          2 * std::pow((*amplitudes)(column, 0), 2) * (1 - std::pow(std::sin(angle) / angle, 2));
    }
    if (strayed <= most_strayed) return;
    fields.mistake("orientation",
                   fmt::format("oblique bars this fine are jagged, and about {:.0f}% of their "
                               "power would leave the filter's frequencies and orientation",
                               100 * strayed),
                   "Use lower frequencies, or 'dimensions: 2' with a narrow orientation_band, or "
                   "sit further from the screen");
  }

  /// C, or its inverse, times the checks. Where the noise has no power, the inverse takes it to
  /// have a millionth of its peak.
  [[nodiscard]] Image times_power(Image checks, bool inverse) const {
    const float variance = inverse ? 1 / (rms_ * rms_) : rms_ * rms_;
    if (filter_.white()) return std::move(checks *= variance);
    Image power = *filter_.amplitudes(checks_);
    power *= power;
    if (inverse) {
      const float least = 1e-6F * std::ranges::max(power.pixels());
      const auto count = static_cast<float>(checks.pixels().size());
      for (float& value : power.pixels()) value = 1 / (std::max(value, least) * count * count);
    }
    Spectrum spectrum = forward_fft(checks);
    spectrum.filter(power, variance);
    return inverse_fft(std::move(spectrum));
  }

  float rms_;
  Footprint footprint_;
  NoiseFilter filter_;
  int hold_ = 0;
  Lattice lattice_;
  NoiseFilter::Checks checks_;
};

}  // namespace

PatternKind noise_kind() {
  return {"noise", "Gaussian noise: white unless filtered, and drawn afresh for every interval.",
          make_pattern<PixelNoise>};
}

}  // namespace dipper
