#include "app/pilot_protocol.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/console.hpp"
#include "runner/real_rig.hpp"

namespace dipper {
namespace {

/// With pixels of the assumed size.
Station station_showing(const ScreenFound& screen) {
  Station station = assumed_station();
  station.name = "pilot";
  station.screen_width.value *= static_cast<double>(screen.width) / station.width;
  station.width = screen.width;
  station.height = screen.height;
  station.refresh = screen.refresh;
  return station;
}

/// How many times too small the screen is; at most 1 if `extent` fits.
double overflow_of(const Box& extent, const Station& station) {
  return 2 * std::max(std::max(-extent.left, extent.right()) / static_cast<double>(station.width),
                      std::max(-extent.top, extent.bottom()) / static_cast<double>(station.height));
}

}  // namespace

CheckedProtocol load_pilot_protocol(const Arguments& arguments, const Assets::Files& derived) {
  // The protocol's mistakes are worth hearing of even where there is no display.
  Station station = assumed_station();
  Mistakes no_display;
  no_display.collect([&] { station = station_showing(find_screen()); });
  const auto examine = [&] {
    return examine_protocol(arguments.text("PROTOCOL"), arguments.all("--set"), station, derived);
  };
  ExaminedProtocol examined = examine();
  if (const double overflow = overflow_of(examined.checked.survey.extent, station); overflow > 1) {
    constexpr double margin = 1.02;  // for sizes that round up to whole pixels
    station.distance.value /= overflow * margin;
    examined = examine();
  }
  examined.mistakes.throw_if_any();
  no_display.throw_if_any();
  say(fmt::format(
      "No --station, so this is a pilot on an uncalibrated screen: {} x {} at {:.4g} Hz, with "
      "{:.1f} pixels a degree.",
      station.width, station.height, station.refresh.value, station.scale().pixels_per_degree));
  return std::move(examined.checked);
}

}  // namespace dipper
