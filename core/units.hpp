#pragma once

#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dipper {

/// The units that values are held in. A fraction is a plain number that may be written as 5%.
/// `degrees` are of visual angle. A rotation is written the same way, but never in pixels, so only
/// a field can tell the two apart: no Measure is a rotation. Arcminutes and arcseconds are held in
/// degrees, and differ only in how they are shown.
enum class Unit {
  none,
  fraction,
  degrees,
  rotation,
  cpd,
  seconds,
  hertz,
  centimetres,
  candelas,
  decibels,
  arcminutes,
  arcseconds
};

template <Unit U>
struct Quantity {
  static constexpr Unit unit = U;
  double value = 0;
};

using Fraction = Quantity<Unit::fraction>;
using Degrees = Quantity<Unit::degrees>;
using Rotation = Quantity<Unit::rotation>;
using CyclesPerDegree = Quantity<Unit::cpd>;
using Seconds = Quantity<Unit::seconds>;
using Hertz = Quantity<Unit::hertz>;
using Centimetres = Quantity<Unit::centimetres>;
using Luminance = Quantity<Unit::candelas>;

/// Amplitude decibels: 20 dB is a factor of 10.
inline constexpr double log_ratio_per_decibel = std::numbers::ln10 / 20;

/// What turns `px` into degrees, and `frames` into seconds.
struct Scale {
  double pixels_per_degree = 1;
  double refresh = 1;
  /// Whether it is a mistake for a duration to be far from whole frames, or a noise's check from
  /// whole pixels. It is while a protocol is checked; a value that is drawn between two checked
  /// limits is simply rounded.
  bool strict_rounding = true;

  [[nodiscard]] double pixels(Degrees size) const { return size.value * pixels_per_degree; }
  /// The nearest whole number of frames; never 0 for a duration above 0.
  [[nodiscard]] int frames(Seconds duration) const;
  [[nodiscard]] Seconds duration(int frames) const { return {frames / refresh}; }
};

/// A value whose unit is known only once it has been read, such as a procedure's level.
struct Measure {
  double value = 0;
  Unit unit = Unit::none;
  bool from_pixels = false;  ///< it was written in px, or worked out from values that were

  /// Text that parses back to exactly this value. A fraction is a plain number.
  [[nodiscard]] std::string text() const;
  /// For people: three significant figures, with fractions as percentages.
  [[nodiscard]] std::string label() const;
};

/// The ratio that a value in dB stands for; any other value as it is.
double linear_value(const Measure& measure);

/// Reads "300 ms", "5%" or "2". Empty if the text is not a number with a known unit or none.
std::optional<Measure> parse_measure(std::string_view text, const Scale& scale);

/// Whether `text` gives a value in `px` or `frames`, whose size depends on the station.
bool depends_on_station(std::string_view text);

/// "deg", "s" and so on; empty for numbers and fractions.
std::string_view symbol(Unit unit);

/// How people are shown a value: multiplied by `times`, and followed by `symbol`.
struct ShownUnit {
  std::string_view symbol;
  double times = 1;
};
ShownUnit shown_unit(Unit unit);

/// The unit of parse_measure(), but with arcminutes and arcseconds told from degrees. None if the
/// text is no quantity.
Unit written_unit(std::string_view text);

/// What a value in this unit is and how to write one, for messages and the reference page.
struct UnitHelp {
  std::string_view noun;
  std::string_view example;
};
UnitHelp unit_help(Unit unit);

/// The ways to write a value that is held in this unit.
std::vector<std::string> unit_spellings(Unit unit);

}  // namespace dipper
