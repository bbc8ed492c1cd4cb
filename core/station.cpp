#include "core/station.hpp"

#include <fmt/core.h>

#include <array>
#include <numbers>

#include "core/yaml.hpp"

namespace dipper {
namespace {

constexpr std::array<OutputFormat, 5> output_formats{{{"noisy_bit", 255, 8, true},
                                                      {"plain", 255, 8, false},
                                                      {"ten_bit", 1023, 10, false},
                                                      {"noisy_ten_bit", 1023, 10, true},
                                                      {"mono16", 65535, 8, false}}};

std::vector<std::string> output_names() {
  std::vector<std::string> names;
  names.reserve(output_formats.size());
  for (const OutputFormat& format : output_formats) names.emplace_back(format.name);
  return names;
}

std::vector<std::string> sync_names() {
  return {"vsync", "timer"};
}

void read_screen(Fields& fields, Station& station) {
  const auto pixels = fields.get<std::vector<int>>(
      {"pixels", "Width and height, as in [1920, 1080].", required, {16, largest_image_side}});
  station.screen_width = fields.get<Centimetres>(
      {"width", "The width of the picture, without the bezel.", required, {1, 10000}});
  station.distance =
      fields.get<Centimetres>({"distance", "From the eye to the screen.", required, {1, 10000}});
  station.refresh = fields.get<Hertz>({"refresh", "Frames a second.", required, {10, 2000}});
  station.monitor =
      fields.get<int>({"monitor", "Which of the computer's monitors it is.", "1", {1, 64}});
  if (pixels.size() == 2) {
    station.width = pixels[0];
    station.height = pixels[1];
  } else if (fields.has("pixels")) {
    fields.mistake("pixels", "pixels needs two numbers", "Write it like [1920, 1080]");
  }
}

void read_trigger_port(Fields& fields, Station& station) {
  station.trigger_port = fields.get<std::string>({"port", "A serial port, such as /dev/ttyUSB0."});
  station.trigger_baud = fields.get<int>(
      {"baud", "Its speed, with 8 data bits, no parity and 1 stop bit.", "115200", positive});
}

Station read_station_fields(Fields& fields) {
  Station station;
  read_format_version(fields);
  station.name = fields.get<std::string>({"name", "The name that sessions record."});
  const auto screen =
      fields.get<Node>({"screen", "The screen's pixels, size, distance and refresh."});
  const auto luminance = fields.get<Node>({"luminance", "The screen's measured luminance."});
  station.output = static_cast<Output>(fields.choice(
      {"output",
       "The noisy outputs dither between codes, and the others take the nearest. mono16 is for "
       "Bits# Mono++ and VPixx M16.",
       "noisy_bit"},
      output_names()));
  station.sync = static_cast<Sync>(fields.choice(
      {"sync", "What paces frames: timer is for a display with no vertical blank.", "vsync"},
      sync_names()));
  if (const auto triggers = fields.maybe<Node>({"triggers", "Where a step's trigger is sent."})) {
    fields.within(*triggers, "the triggers",
                  [&](Fields& inner) { read_trigger_port(inner, station); });
  }
  if (fields.has("screen")) {
    fields.within(screen, "the screen", [&](Fields& inner) { read_screen(inner, station); });
  }
  if (fields.has("luminance")) {
    fields.within(luminance, "the luminance",
                  [&](Fields& inner) { station.calibration = read_calibration(inner); });
  }
  return station;
}

}  // namespace

const OutputFormat& format_of(Output output) {
  return output_formats.at(static_cast<std::size_t>(output));
}

Scale Station::scale() const {
  const double centimetres_per_degree = distance.value * std::numbers::pi / 180;
  return {centimetres_per_degree * width / screen_width.value, refresh.value};
}

Station read_station(std::string_view bytes, const Place& file) {
  Mistakes mistakes;
  Fields fields(parse_yaml(bytes, file, mistakes), "the station", Scale{}, mistakes);
  Station station = read_station_fields(fields);
  fields.finish();
  mistakes.throw_if_any();
  return station;
}

std::string to_yaml(const Station& station) {
  std::string yaml = fmt::format(
      "dipper: 1\nname: {}\n"
      "screen: {{pixels: [{}, {}], width: {} cm, distance: {} cm, refresh: {} Hz, monitor: {}}}\n"
      "luminance: {}\noutput: {}\nsync: {}\n",
      to_json(Node::of_text(station.name)), station.width, station.height,
      station.screen_width.value, station.distance.value, station.refresh.value, station.monitor,
      to_yaml(station.calibration), format_of(station.output).name,
      sync_names()[static_cast<int>(station.sync)]);
  if (!station.trigger_port.empty()) {
    yaml += fmt::format("triggers: {{port: {}, baud: {}}}\n",
                        to_json(Node::of_text(station.trigger_port)), station.trigger_baud);
  }
  return yaml;
}

Station assumed_station() {
  return {.name = "assumed",
          .width = 1920,
          .height = 1080,
          .screen_width = {52},
          .distance = {100},
          .refresh = {60},
          .calibration = {.gamma = 2.2, .min = {0.3}, .max = {120}}};
}

std::vector<Description> describe_station() {
  Station ignored;
  return {describe("station", "The top level of a station file.", read_station_fields),
          describe("screen", "Sets the pixels in a degree, and the length of a frame.",
                   [&](Fields& fields) { read_screen(fields, ignored); }),
          describe("luminance",
                   "Either readings, or the model min + (max - min) x (code / 255) ^ gamma.",
                   read_calibration),
          describe("triggers", "The serial port that takes a byte at each step with a trigger.",
                   [&](Fields& fields) { read_trigger_port(fields, ignored); })};
}

void read_format_version(Fields& fields) {
  const int version = fields.get<int>({"dipper", "The version of the file's format, which is 1."});
  if (version != 1) {
    fields.mistake("dipper", fmt::format("this program reads format 1, not {}", version),
                   "Write 'dipper: 1', or use a newer dipper");
  }
}

}  // namespace dipper
