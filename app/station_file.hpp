#pragma once

#include <string>

#include "app/command.hpp"
#include "core/station.hpp"

namespace dipper {

/// --station, for the commands that set a station up.
Option station_file_option();
/// What that names, or else station.yaml.
std::string station_path(const Arguments& arguments);

Station load_station(const std::string& path);

/// A station file's text with another `luminance`. All else stays as it was written.
std::string with_luminance(const std::string& text, const std::string& luminance);

/// A monitor as the system describes it, with a guess at its luminance and distance.
Station found_station(int monitor);

/// Half way from black to white.
Luminance mid_grey(const Station& station);

}  // namespace dipper
