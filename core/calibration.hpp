#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fields.hpp"

namespace dipper {

/// After this, a display may have drifted, and should be measured again.
inline constexpr int calibration_lasts_days = 90;

/// A photometer's reading at one drive, from 0 (black) to 1 (the highest code).
struct Reading {
  double drive = 0;
  Luminance luminance;
};

/// The luminance that a display gives for each drive: a power law, or a curve through readings.
struct Calibration {
  double gamma = 1;  ///< with readings, that of the nearest power law
  Luminance min;
  Luminance max;
  std::vector<Reading> readings;  ///< drives rise, and luminances never fall; or empty
  std::string date;               ///< of the measurement, as 2026-03-31; empty if it is unknown

  [[nodiscard]] Luminance luminance(double drive) const;
  /// Days from its measurement to a date, or a time, that starts like 2026-03-31. Empty if either
  /// date is unknown.
  [[nodiscard]] std::optional<int> age_on(std::string_view day) const;
};

/// A table of codes and luminances. Throws BadInput.
std::vector<Reading> read_readings(std::string_view bytes, const Place& file);

/// The monotone curve through some readings. Repeats are averaged, and so is a small dip with its
/// neighbours. Throws BadInput, at `place`, unless they rise from black to white.
Calibration calibration_through(std::vector<Reading> readings, const Place& place);

/// The `luminance` section of a station file.
Calibration read_calibration(Fields& fields);
/// That section on one line, with its readings in place.
std::string to_yaml(const Calibration& calibration);

}  // namespace dipper
