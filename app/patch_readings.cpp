#include "app/patch_readings.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <future>
#include <iterator>
#include <sstream>

#include "app/console.hpp"
#include "app/station_file.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "runner/card_screen.hpp"
#include "runner/photometry/photometer.hpp"
#include "runner/real_rig.hpp"

namespace dipper {
namespace {

constexpr int tries_for_a_patch = 3;

enum class Instrument { keyboard, spotread, minolta };

struct PhotometerSettings {
  Instrument instrument = Instrument::keyboard;
  std::string port;
  std::string spotread_options;
  Seconds settle;
  Seconds timeout;
};

PhotometerSettings read_photometer_settings(Fields& fields) {
  PhotometerSettings settings{
      static_cast<Instrument>(fields.choice(
          {"photometer", "With keyboard, you type what any photometer shows.", "keyboard"},
          {"keyboard", "spotread", "minolta"})),
      fields.get<std::string>({"port", "The Minolta LS-100 or LS-110's port.", "/dev/ttyUSB0"}),
      fields.maybe<std::string>({"spotread_options", "More for spotread, as in \"-y l\"."})
          .value_or(""),
      fields.get<Seconds>(
          {"settle", "How long a patch shows before it is read.", "0.5 s", {0, 60}})};
  settings.timeout =
      fields
          .maybe<Seconds>({"timeout",
                           "How long a reading may take. Default: 10 s, and 60 s for spotread.",
                           required,
                           {0.01, 600}})
          .value_or(Seconds{settings.instrument == Instrument::spotread ? 60.0 : 10.0});
  return settings;
}

/// Null for the keyboard.
std::unique_ptr<Photometer> open_photometer(const PhotometerSettings& settings) {
  if (settings.instrument == Instrument::keyboard) return nullptr;
  if (settings.instrument == Instrument::minolta)
    return minolta_photometer(settings.port, settings.timeout);
  std::istringstream words(settings.spotread_options);
  return spotread_photometer({std::istream_iterator<std::string>(words), {}}, settings.timeout);
}

/// Frames go on meanwhile, so that the dither is what a subject would see.
Luminance read_patch(Photometer& photometer, CardScreen& screen) {
  for (int tries = 1;; ++tries) {
    auto reading = std::async(std::launch::async, [&] { return photometer.read(); });
    screen.hold_until(
        [&] { return reading.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    try {
      return reading.get();
    } catch (const ReadingFailed& failure) {
      if (tries == tries_for_a_patch) {
        throw std::runtime_error(
            fmt::format("No reading in {} tries: {}. No file has changed.", tries, failure.what()));
      }
      say(fmt::format("Trying again: {}.", failure.what()));
    }
  }
}

}  // namespace

std::vector<Option> photometer_options() {
  return options_of(read_photometer_settings) +
         std::vector<Option>{
             {"--readings", "FILE", "Measure nothing, and take a table of code and luminance."}};
}

std::optional<std::vector<Reading>> readings_from_file(const Arguments& arguments) {
  if (!arguments.has("--readings")) return std::nullopt;
  if (arguments.has("--photometer")) {
    throw BadInput(Place("--readings"), "readings cannot come from both a file and a photometer",
                   "Leave out one of the options");
  }
  const std::string path = arguments.text("--readings");
  return read_readings(read_file(path), Place(path));
}

std::vector<Luminance> measure_patches(Station station, const std::vector<Luminance>& patches,
                                       const Arguments& arguments) {
  const PhotometerSettings settings = arguments.read(read_photometer_settings);
  // Timing does not matter here, but the depth and the gamma ramp do.
  station.sync = Sync::timer;
  const Luminance surround = mid_grey(station);
  const auto real = open_real_rig({.station = station, .background = surround});
  const std::unique_ptr<Photometer> photometer = open_photometer(settings);
  CardScreen screen(station, surround, real->rig());

  // An LS-100 may stop answering if its first reading is dark.
  const int count = static_cast<int>(patches.size());
  std::vector<int> order = Key(0).permutation(count - 1);
  order.insert(order.begin(), count - 1);
  if (photometer && isatty(STDIN_FILENO) != 0) {
    screen.show(screen.patch(patches.back()), "Aim the photometer at the square, and press a key.");
    screen.next_press();
  }
  std::vector<Luminance> readings(count);
  for (int done = 0; done < count; ++done) {
    const Sprite patch = screen.patch(patches[order[done]]);
    const std::string caption = fmt::format("Patch {} of {}", done + 1, count);
    Luminance& reading = readings[order[done]];
    if (photometer) {
      screen.show(patch, caption);
      screen.hold_for(settings.settle);
      reading = read_patch(*photometer, screen);
    } else {
      reading = {screen.ask_number(patch, caption + ". Type its luminance in cd/m², and Return.",
                                   not_negative)};
    }
    say(fmt::format("{}: {:g} cd/m2", caption, reading.value));
  }
  return readings;
}

}  // namespace dipper
