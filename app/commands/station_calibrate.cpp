#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "analysis/report/drawing.hpp"
#include "app/console.hpp"
#include "app/patch_readings.hpp"
#include "app/station_file.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "runner/findings.hpp"
#include "runner/photometry/smoothing.hpp"

namespace dipper {
namespace {

constexpr double most_white_drift = 0.02;

struct CalibrateSettings {
  int levels = 0;
  std::string date;
  bool exact = false;
};

CalibrateSettings read_calibrate_settings(Fields& fields) {
  return {fields.get<int>({"levels", "How many codes to measure.", "33", {5, 256}}),
          fields.maybe<std::string>({"date", "When a file's readings were made. Default: today."})
              .value_or(date_today()),
          fields.get<bool>({"exact", "Pass through each reading, with no smoothing.", "false"})};
}

/// White is measured first, and again among the rest, to show whether the display has warmed up.
std::vector<Reading> measure_codes(Station station, int levels, const Arguments& arguments) {
  station.calibration = {1, {0}, {1}};  // so that a luminance is a drive
  const int top = format_of(station.output).top_code;
  std::vector<Luminance> drives;
  for (int level = 0; level <= levels; ++level)
    drives.push_back({std::min(1.0, std::round(top * level / (levels - 1.0)) / top)});
  const std::vector<Luminance> measured = measure_patches(station, drives, arguments);
  if (const double drift = measured[levels - 1].value / measured[levels].value - 1;
      std::abs(drift) > most_white_drift) {
    say(
        fmt::format("Note: white changed by {:+.1f}% meanwhile. Let the display warm up for half "
                    "an hour, and calibrate again.",
                    100 * drift));
  }
  std::vector<Reading> readings;
  for (int level = 0; level <= levels; ++level)
    readings.push_back({drives[level].value, measured[level]});
  return readings;
}

std::string calibration_table(const Calibration& fitted, const std::vector<Reading>& readings,
                              int top) {
  std::string table = "code,luminance,measured\n";
  for (const auto& [drive, luminance] : readings) {
    table += fmt::format("{:.8g},{:.7g},{:.7g}\n", top * drive, fitted.luminance(drive).value,
                         luminance.value);
  }
  return table;
}

Plot calibration_plot(const Calibration& fitted, const std::vector<Reading>& readings, int top) {
  Series points{"Readings", Series::Style::points, 0};
  Series curve{"Fitted curve", Series::Style::line, 0};
  for (const Reading& reading : readings) points.add(top * reading.drive, reading.luminance.value);
  for (int i = 0; i <= 255; ++i) curve.add(top * i / 255.0, fitted.luminance(i / 255.0).value);
  return {{.label = "Code"}, {.label = "Luminance (cd/m²)", .includes = {0}}, {curve, points}};
}

/// Beside the station file, and never that of an earlier calibration.
std::string calibration_stem(const std::string& path, const std::string& date) {
  const std::string dated = std::filesystem::path(path).replace_extension().string() + "-" + date;
  std::string stem = dated;
  for (int count = 2; std::filesystem::exists(stem + ".csv"); ++count)
    stem = fmt::format("{}-{}", dated, count);
  return stem;
}

void calibrate_station(const Arguments& arguments) {
  const CalibrateSettings settings = arguments.read(read_calibrate_settings);
  const std::string path = station_path(arguments);
  const std::string text = decode(read_file(path), Place(path));
  // The old luminance is about to go, so it need not be sound, or there at all.
  const Station station = read_station(
      with_luminance(text, to_yaml(Calibration{1, {0}, {1}, {}, settings.date})), Place(path));
  const std::string stem = calibration_stem(path, settings.date);
  OutputFile table(stem + ".csv");

  std::optional<std::vector<Reading>> readings = readings_from_file(arguments);
  const Place source(arguments.text("--readings", "the readings"));
  if (!readings) readings = measure_codes(station, settings.levels, arguments);
  std::ranges::stable_sort(*readings, {}, &Reading::drive);
  Calibration fitted = calibration_through(*readings, source);
  if (!settings.exact) fitted = smoothed(fitted);

  const int top = format_of(station.output).top_code;
  table.write(calibration_table(fitted, *readings, top));
  table.finish();
  write_file(stem + ".svg", to_svg(draw(calibration_plot(fitted, *readings, top)),
                                   fmt::format("{}, {}", station.name, settings.date)));
  const Node name = Node::of_text(std::filesystem::path(stem + ".csv").filename());
  write_file(path, with_luminance(text, fmt::format("{{readings: {}, date: {}}}", to_json(name),
                                                    settings.date)));
  double worst = 0;
  for (const auto& [drive, luminance] : *readings)
    worst = std::max(worst, std::abs(fitted.luminance(drive).value - luminance.value));
  print(
      fmt::format("Black is {:.3g} cd/m2 and white {:.4g} cd/m2, and the nearest gamma is {:.2f}.\n"
                  "The curve lies within {:.2f}% of white of all {} readings.\n"
                  "{} now uses {}.csv, which {}.svg plots.\n",
                  fitted.min.value, fitted.max.value, fitted.gamma, 100 * worst / fitted.max.value,
                  readings->size(), path, stem, stem));
  say(fmt::format("Next: dipper station verify --station {}", path));
}

}  // namespace

Command station_calibrate_command() {
  return {"station calibrate", "Measure the luminance of each code, and store a fitted curve.",
          std::vector<Option>{station_file_option()} + photometer_options() +
              options_of(read_calibrate_settings),
          calibrate_station};
}

}  // namespace dipper
