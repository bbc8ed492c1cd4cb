#include "core/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace dipper {
namespace {

struct Spelling {
  std::string_view text;
  Unit unit;
  double per_unit;  // how many make one of `unit`; 0 where the station decides
};

// The first spelling of each unit is its symbol.
constexpr std::array<Spelling, 21> spellings{{
    {"", Unit::none, 1},           {"%", Unit::fraction, 100},
    {"deg", Unit::degrees, 1},     {"\u00b0", Unit::degrees, 1},
    {"arcmin", Unit::degrees, 60}, {"arcsec", Unit::degrees, 3600},
    {"px", Unit::degrees, 0},      {"cpd", Unit::cpd, 1},
    {"c/deg", Unit::cpd, 1},       {"s", Unit::seconds, 1},
    {"ms", Unit::seconds, 1000},   {"min", Unit::seconds, 1.0 / 60},
    {"frames", Unit::seconds, 0},  {"frame", Unit::seconds, 0},
    {"Hz", Unit::hertz, 1},        {"cm", Unit::centimetres, 1},
    {"mm", Unit::centimetres, 10}, {"m", Unit::centimetres, 0.01},
    {"cd/m2", Unit::candelas, 1},  {"cd/m\u00b2", Unit::candelas, 1},
    {"dB", Unit::decibels, 1},
}};

struct Written {
  double number;
  const Spelling* spelling;
};

std::optional<Written> split_measure(std::string_view text) {
  std::string small = lower(trim(text));
  for (const std::string_view space : {"\u00a0", "\u2009", "\u202f"}) {  // as typesetters write it
    if (const std::size_t at = small.find(space); at != std::string::npos)
      small.replace(at, space.size(), " ");
  }
  for (const Spelling& spelling : spellings) {
    if (!small.ends_with(lower(spelling.text))) continue;
    const std::string_view digits(small.data(), small.size() - spelling.text.size());
    if (const auto number = parse_number(digits)) return Written{*number, &spelling};
  }
  return std::nullopt;
}

}  // namespace

int Scale::frames(Seconds duration) const {
  if (duration.value <= 0) return 0;
  return static_cast<int>(std::clamp(std::round(duration.value * refresh), 1.0, 1e8));
}

std::string Measure::text() const {
  return symbol(unit).empty() ? fmt::format("{}", value)
                              : fmt::format("{} {}", value, symbol(unit));
}

std::string Measure::label() const {
  const double shown = shown_unit(unit).times * value;
  const bool whole = std::abs(shown) >= 100 && std::abs(shown) < 1e12;
  const std::string number = whole ? fmt::format("{:.0f}", shown) : fmt::format("{:.3g}", shown);
  if (unit == Unit::fraction) return number + "%";
  return unit == Unit::none ? number : fmt::format("{} {}", number, shown_unit(unit).symbol);
}

double linear_value(const Measure& measure) {
  return measure.unit == Unit::decibels ? std::pow(10, measure.value / 20) : measure.value;
}

std::optional<Measure> parse_measure(std::string_view text, const Scale& scale) {
  const auto written = split_measure(text);
  if (!written) return std::nullopt;
  const Spelling& spelling = *written->spelling;
  const double by_station =
      spelling.unit == Unit::degrees ? scale.pixels_per_degree : scale.refresh;
  const double value = written->number / (spelling.per_unit > 0 ? spelling.per_unit : by_station);
  if (!std::isfinite(value)) return std::nullopt;
  return Measure{value, spelling.unit, spelling.text == "px" && value != 0};
}

bool depends_on_station(std::string_view text) {
  const auto written = split_measure(text);
  return written && written->spelling->per_unit == 0;
}

std::string_view symbol(Unit unit) {
  if (unit == Unit::rotation || unit == Unit::arcminutes || unit == Unit::arcseconds)
    unit = Unit::degrees;
  return unit == Unit::fraction ? "" : std::ranges::find(spellings, unit, &Spelling::unit)->text;
}

ShownUnit shown_unit(Unit unit) {
  if (unit == Unit::arcminutes) return {"arcmin", 60};
  if (unit == Unit::arcseconds) return {"arcsec", 3600};
  return unit == Unit::fraction ? ShownUnit{"%", 100} : ShownUnit{symbol(unit)};
}

Unit written_unit(std::string_view text) {
  const auto written = split_measure(text);
  if (!written) return Unit::none;
  for (const Unit unit : {Unit::arcminutes, Unit::arcseconds}) {
    if (written->spelling->text == shown_unit(unit).symbol) return unit;
  }
  return written->spelling->unit;
}

UnitHelp unit_help(Unit unit) {
  switch (unit) {
    case Unit::none:
      break;
    case Unit::fraction:
      return {"fraction", "5% or 0.05"};
    case Unit::degrees:
    case Unit::arcminutes:
    case Unit::arcseconds:
      return {"angle", "2 deg or 64 px"};
    case Unit::rotation:
      return {"rotation", "45 deg"};
    case Unit::cpd:
      return {"spatial frequency", "4 cpd"};
    case Unit::seconds:
      return {"duration", "300 ms, 1.5 s or 6 frames"};
    case Unit::hertz:
      return {"rate", "60 Hz"};
    case Unit::centimetres:
      return {"length", "57 cm"};
    case Unit::candelas:
      return {"luminance", "30 cd/m2"};
    case Unit::decibels:
      return {"ratio", "3 dB"};
  }
  return {"number", "1.5"};
}

std::vector<std::string> unit_spellings(Unit unit) {
  std::vector<std::string> ways;
  for (const Spelling& spelling : spellings) {
    const bool rotates = spelling.unit == Unit::degrees && spelling.text != "px";
    if (unit == Unit::rotation ? rotates : spelling.unit == unit) ways.emplace_back(spelling.text);
  }
  if (unit == Unit::fraction) ways.emplace_back(symbol(Unit::decibels));
  return ways;
}

}  // namespace dipper
