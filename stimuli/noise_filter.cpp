#include "stimuli/noise_filter.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/fft.hpp"
#include "stimuli/image_cache.hpp"

namespace dipper {

NoiseFilter::NoiseFilter(Fields& fields)
    : exponent_(fields.get<double>({"exponent",
                                    "Amplitude falls as 1/f^exponent: 0 is white and 1 is pink.",
                                    "0",
                                    {-4, 4}})),
      band_(read_band(
          fields, {"band", "[low, high]: keep only these frequencies.", required, not_negative})),
      notch_(read_band(
          fields, {"notch", "[low, high]: remove these frequencies.", required, not_negative})),
      orientation_(read_orientation(fields)),
      orientation_band_(
          fields
              .get<Rotation>({"orientation_band",
                              "Keep only this full width of orientations about `orientation`.",
                              "180 deg",
                              {0, 180, true}})
              .value),
      orientation_notch_(
          fields
              .get<Rotation>({"orientation_notch",
                              "Remove this full width of orientations about `orientation`.",
                              "0 deg",
                              {0, 180}})
              .value) {}

std::optional<NoiseFilter::Band> NoiseFilter::read_band(Fields& fields, const Field& field) {
  const auto ends = fields.maybe<std::vector<CyclesPerDegree>>(field);
  if (!ends) return std::nullopt;
  if (ends->size() == 2 && ends->front().value < ends->back().value) {
    return Band{ends->front().value, ends->back().value};
  }
  fields.mistake(field.name, fmt::format("{} needs a low and a high frequency", field.name),
                 "Write it like [2 cpd, 4 cpd]");
  return std::nullopt;
}

void NoiseFilter::check(const Checks& checks, bool bars, Fields& fields) const {
  if (bars && oriented()) {
    return fields.mistake("dimensions", "one-dimensional noise has only one orientation",
                          "Remove orientation_band and orientation_notch");
  }
  if (!bars && fields.has("orientation") && !fields.has("orientation_band") &&
      !fields.has("orientation_notch")) {
    return fields.mistake(
        "orientation", "this noise holds every orientation, so `orientation` would change nothing",
        "Add orientation_band, orientation_notch or 'dimensions: 1'");
  }
  if (band_ && band_->high > checks.per_degree / 2) {
    return fields.mistake(
        "band",
        fmt::format("the band reaches {:.4g} cpd, and checks of this size carry only {:.4g} cpd",
                    band_->high, checks.per_degree / 2),
        "Lower the band, use smaller checks, or sit further from the screen");
  }
  if (white()) return;
  for (int row = 0; row < checks.rows; ++row) {
    for (int column = 0; 2 * column <= checks.columns; ++column) {
      if (gain(checks, column, row) > 0) return;
    }
  }
  fields.mistake("band", "this filter passes none of the frequencies that a field of this size has",
                 "Widen the band, narrow the notch, or enlarge the noise");
}

std::shared_ptr<const Image> NoiseFilter::amplitudes(const Checks& checks) const {
  const Band band = band_.value_or(Band{});
  const Band notch = notch_.value_or(Band{});
  return cached_image(
      fmt::format("filter {} {} {} {} {} {} {} {} {} {} {}", checks.columns, checks.rows,
                  checks.per_degree, exponent_, band.low, band.high, notch.low, notch.high,
                  oriented() ? orientation_.angle().value : 0, orientation_band_,
                  orientation_notch_),
      [&] { return make_amplitudes(checks); });
}

double NoiseFilter::gain(const Checks& checks, int column, int row) const {
  // A column that is its own mirror image must have the same gain above and below.
  const int cycles = signed_frequency(row, checks.rows);
  const int cycles_down = is_own_mirror(column, checks.columns) ? std::abs(cycles) : cycles;
  const double right = checks.per_degree * column / checks.columns;
  const double down = checks.per_degree * cycles_down / checks.rows;
  const double frequency = std::sqrt(right * right + down * down);
  if (frequency == 0 || (band_ && !band_->holds(frequency)) ||
      (notch_ && notch_->holds(frequency))) {
    return 0;
  }
  if (oriented()) {
    const double angle = std::atan2(down, right) * 180 / std::numbers::pi;
    const double width = 2 * std::abs(std::remainder(angle - orientation_.angle().value, 180));
    if (width > orientation_band_ || width < orientation_notch_) return 0;
  }
  return exponent_ == 1 ? 1 / frequency : std::pow(frequency, -exponent_);
}

Image NoiseFilter::make_amplitudes(const Checks& checks) const {
  Image gains(checks.columns / 2 + 1, checks.rows);
  double power = 0;
  for (int row = 0; row < checks.rows; ++row) {
    for (int column = 0; column < gains.width(); ++column) {
      const double value = gain(checks, column, row);
      gains(column, row) = static_cast<float>(value);
      power += (is_own_mirror(column, checks.columns) ? 1 : 2) * value * value;
    }
  }
  gains *= static_cast<float>(1 / std::sqrt(power));
  return gains;
}

}  // namespace dipper
