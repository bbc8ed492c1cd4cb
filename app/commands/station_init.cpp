#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>

#include "app/console.hpp"
#include "app/station_file.hpp"
#include "core/files.hpp"
#include "runner/card_screen.hpp"
#include "runner/real_rig.hpp"

namespace dipper {
namespace {

constexpr Range station_lengths{1, 10000};

struct InitSettings {
  std::optional<std::string> name;
  std::optional<Centimetres> width;
  std::optional<Centimetres> distance;
  int monitor = 1;
  bool ruler = false;
};

InitSettings read_init_settings(Fields& fields) {
  return {fields.maybe<std::string>({"name", "The station's name. Default: the file's."}),
          fields.maybe<Centimetres>(
              {"width", "The picture's width, as in 52cm.", required, station_lengths}),
          fields.maybe<Centimetres>(
              {"distance", "From the eye to the screen, as in 100cm.", required, station_lengths}),
          fields.get<int>({"monitor", "Which of the computer's monitors.", "1", {1, 64}}),
          fields.get<bool>({"ruler", "Show the ruler even with no terminal.", "false"})};
}

Centimetres width_by_ruler(CardScreen& screen, const Station& station) {
  const int pixels = station.width * 4 / 5;
  const double share = static_cast<double>(pixels) / station.width;
  const double expected = share * station.screen_width.value;
  const std::string question = fmt::format(
      "Measure this bar from tip to tip. It should be {:.1f} cm.\nIf it is not, type its length in "
      "cm. Then press Return.",
      expected);
  return {screen.ask_number(screen.ruler(pixels), question, {1, 7000}, expected) / share};
}

/// Opens the window to measure the refresh and, if someone is there, the width and the distance.
Finding measure_station(Station& station, InitSettings& settings) {
  const auto real =
      open_real_rig({.station = station, .background = mid_grey(station), .pilot = true});
  const RefreshMeasure measure = real->measure_refresh();
  if (measure.waits && judge_refresh(measure, station).verdict != Finding::Verdict::ok)
    station.refresh = {std::round(10 * measure.rate.value) / 10};
  if (settings.ruler || isatty(STDIN_FILENO) != 0) {
    CardScreen screen(station, mid_grey(station), real->rig());
    settings.width = width_by_ruler(screen, station);
    if (!settings.distance) {
      settings.distance = Centimetres{screen.ask_number(
          screen.patch(mid_grey(station)),
          "Type the distance from the eye to the screen in cm, and Return.", station_lengths)};
    }
  }
  station.screen_width = settings.width.value_or(station.screen_width);
  station.distance = settings.distance.value_or(station.distance);
  return judge_refresh(measure, station);
}

std::string commented_station(const Station& station, const InitSettings& settings) {
  const auto doubt = [](bool measured) { return measured ? "" : "NOT MEASURED: "; };
  return fmt::format(
      "# A display station. 'dipper station check' tests it.\n"
      "dipper: 1\n"
      "name: {}\n"
      "screen:\n"
      "  pixels: [{}, {}]\n"
      "  width: {:.4g} cm  # {}of the picture, without the bezel\n"
      "  distance: {:g} cm  # {}from the eye to the screen\n"
      "  refresh: {:g} Hz  # measured again before each session\n"
      "  monitor: {}\n"
      "\n"
      "# 'dipper station calibrate' fills this in. While its date is `never`, only pilots may "
      "run.\n"
      "luminance: {}\n"
      "\n"
      "output: noisy_bit  # or plain, ten_bit, noisy_ten_bit, mono16\n"
      "sync: vsync  # or timer, for a display with no vertical blank\n"
      "# triggers: {{port: /dev/ttyUSB0, baud: 115200}}\n",
      to_json(Node::of_text(station.name)), station.width, station.height,
      station.screen_width.value, doubt(settings.width.has_value()), station.distance.value,
      doubt(settings.distance.has_value()), station.refresh.value, station.monitor,
      to_yaml(station.calibration));
}

void init_station(const Arguments& arguments) {
  const std::string path = arguments.text("-o", station_path(arguments));
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable)) {
    throw BadInput(Place(path), "this file exists already",
                   "Remove it, or choose another name with --station");
  }
  InitSettings settings = arguments.read(read_init_settings);
  OutputFile file(path);
  Station station = found_station(settings.monitor);
  station.name = settings.name.value_or(std::filesystem::path(path).stem());
  station.screen_width = settings.width.value_or(station.screen_width);
  const Finding refresh = measure_station(station, settings);
  file.write(commented_station(station, settings));
  file.finish();

  print(fmt::format("Wrote {}: {} x {} pixels at {:g} Hz, and {:.1f} pixels in a degree.\n", path,
                    station.width, station.height, station.refresh.value,
                    station.scale().pixels_per_degree));
  if (!settings.width || !settings.distance)
    say("Measure the lengths that the file marks as NOT MEASURED: they set every stimulus's size.");
  if (refresh.verdict != Finding::Verdict::ok)
    say(fmt::format("Note: {}. {}.", refresh.text, refresh.remedy));
  say(fmt::format("Next: dipper station calibrate --station {}", path));
}

}  // namespace

Command station_init_command() {
  return {"station init", "Write a station file for this display, with a ruler on the screen.",
          std::vector<Option>{station_file_option(), {"-o", "FILE", "The same as --station."}} +
              options_of(read_init_settings),
          init_station};
}

}  // namespace dipper
