#include "app/station_file.hpp"

#include <sstream>
#include <utility>

#include "core/files.hpp"
#include "core/text.hpp"
#include "runner/real_rig.hpp"

namespace dipper {

Option station_file_option() {
  return {"--station", "FILE", "The station file. Default: station.yaml."};
}

std::string station_path(const Arguments& arguments) {
  return arguments.text("--station", "station.yaml");
}

Station load_station(const std::string& path) {
  return read_station(read_file(path), Place(path));
}

std::string with_luminance(const std::string& text, const std::string& luminance) {
  const std::string ending = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  std::string entry = "luminance: " + luminance + ending;
  std::string changed;
  std::string comments;  // kept if they prove to lie after the old entry, and not inside it
  bool inside = false;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view words = trim(line);
    if (inside && (words.empty() || words.starts_with('#'))) {
      comments += line + "\n";
    } else if (inside && line.find_first_of(" \t}") == 0) {
      comments.clear();
    } else {
      inside = trim(line.substr(0, line.find(':'))) == "luminance" && line.starts_with('l');
      changed += std::exchange(comments, "") + (inside ? std::exchange(entry, "") : line + "\n");
    }
  }
  return changed + comments + entry;
}

Station found_station(int monitor) {
  const ScreenFound screen = find_screen(monitor);
  Station station = assumed_station();
  station.name = "station";
  station.width = screen.width;
  station.height = screen.height;
  station.refresh = screen.refresh;
  station.monitor = monitor;
  if (screen.claimed_width.value >= 1) station.screen_width = screen.claimed_width;
  station.calibration.date = "never";
  return station;
}

Luminance mid_grey(const Station& station) {
  return {(station.calibration.min.value + station.calibration.max.value) / 2};
}

}  // namespace dipper
