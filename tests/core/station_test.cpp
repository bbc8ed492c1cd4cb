#include "core/station.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/runner/monitors.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

std::string station_text(const std::string& luminance, const std::string& more = "") {
  return "dipper: 1\nname: booth\n"
         "screen: {pixels: [1920, 1080], width: 52 cm, distance: 100 cm, refresh: 60 Hz}\n"
         "luminance: " +
         luminance + "\n" + more;
}

/// The station file lies in a folder of its own, as a file of readings is found from there.
Station station_with_readings(const std::string& csv, const std::string& more = "") {
  const Folder folder;
  folder.write("lab/booth.csv", csv);
  return read_station(station_text("{readings: booth.csv, date: 2026-03-31}", more),
                      Place(folder.path("lab/booth.yaml")));
}

std::string readings_csv(const char* header, double white) {
  std::string csv = header;
  for (const Reading& reading : even_readings(s_shaped_monitor, 18))
    csv += fmt::format("\n{},{}", white * reading.drive, reading.luminance.value);
  return csv;
}

TEST_CASE("a few readings of a power law give it back exactly") {
  const Calibration calibration = calibration_through(even_readings(gamma_monitor, 5), {});
  CHECK(calibration.gamma == doctest::Approx(2.2));
  for (int code = 0; code <= 255; code += 5)
    CHECK(calibration.luminance(code / 255.0).value ==
          doctest::Approx(gamma_monitor(code / 255.0)));
}

TEST_CASE("the curve passes through its readings and never falls, even at a step or a dip") {
  const std::vector<double> luminances{1, 1, 1.2, 1.1, 5, 60, 61, 100, 100};
  const Calibration calibration = calibration_through(
      even_readings([&](double drive) { return luminances.at(std::lround(8 * drive)); }, 9), {});
  int falls = 0;
  for (int i = 0; i < 4000; ++i) {
    const double step =
        calibration.luminance((i + 1) / 4000.0).value - calibration.luminance(i / 4000.0).value;
    falls += step >= -1e-12 ? 0 : 1;
  }
  CHECK(falls == 0);
  CHECK(calibration.luminance(2 / 8.0).value == doctest::Approx(1.15));
  CHECK(calibration.luminance(5 / 8.0).value == doctest::Approx(60));
}

TEST_CASE("readings mean the same in 8-bit, 10-bit and 16-bit codes, and as fractions") {
  for (const std::string& csv :
       {readings_csv("code,luminance", 255), readings_csv("Grey level,Luminance (cd/m2)", 1023),
        readings_csv("DAC,cd/m²", 65535), readings_csv("drive,Y", 1)}) {
    const Calibration calibration = station_with_readings(csv).calibration;
    CHECK(calibration.luminance(0.5).value == doctest::Approx(s_shaped_monitor(0.5)).epsilon(5e-4));
    CHECK(calibration.max.value == doctest::Approx(s_shaped_monitor(1)));
  }
}

TEST_CASE("a stored station holds its whole calibration and date, and needs no other file") {
  const Station station = station_with_readings(
      readings_csv("code,luminance", 255),
      "output: mono16\nsync: timer\ntriggers: {port: /dev/tty USB, baud: 9600}\n");
  const Station again = read_station(to_yaml(station), Place("stored"));
  CHECK(to_yaml(again) == to_yaml(station));
  CHECK(again.calibration.date == "2026-03-31");
  CHECK(again.calibration.luminance(0.37).value == station.calibration.luminance(0.37).value);
  CHECK(again.output == Output::mono16);
  CHECK(again.sync == Sync::timer);
  CHECK(again.trigger_port == "/dev/tty USB");
  CHECK(again.trigger_baud == 9600);
}

TEST_CASE("a calibration's age is in days, if it has a date") {
  CHECK(Calibration{.date = "2024-02-01"}.age_on("2024-03-02T09:00:00Z") == 30);
  CHECK_FALSE(Calibration{.date = "never"}.age_on("2024-03-02"));
  CHECK_FALSE(Calibration{}.age_on("2024-03-02"));
}

TEST_CASE("readings that cannot be a display's are refused with their cause") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"code,luminance\n0,1\n128,20\n255,100", "only 3 codes"},
      {"code,luminance\n0,1\n64,50\n128,20\n192,60\n255,100", "falls from 50 cd/m2 at code 64"},
      {"code,luminance\n10,1\n64,5\n128,20\n192,60\n255,100", "from black to white"},
      {"code,luminance\n0,1\n25,5\n50,20\n75,60\n100,100", "from black to white"},
      {"code,luminance\n0,0\n64,0\n128,0\n192,0\n255,0", "only rises"},
      {"code,luminance\n0,1\n64,-1\n128,20\n192,60\n255,100", "booth.csv:3: "},
      {"code,luminance\n0,1\n64,ER10\n128,20\n192,60\n255,100", "booth.csv:3: "},
      {"code,volts\n0,1\n64,5\n128,20\n192,60\n255,100", "no column 'luminance'"},
      {"code,luminance\n", "booth.csv"}};
  for (const auto& fault : cases) {
    const std::string complaint = complaint_of([&] { station_with_readings(fault.first); });
    CHECK_MESSAGE(contains(complaint, fault.second), complaint);
  }
}

TEST_CASE("a station's luminance is a whole model or readings, with a real date") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"{gamma: 2.2, max: 100 cd/m2}", "needs 'min'"},
      {"{gamma: 2.2, min: 9 cd/m2, max: 1 cd/m2}", "max is not above min"},
      {"{gamma: 2.2, readings: a.csv}", "both readings and gamma"},
      {"{readings: absent.csv}", "absent.csv"},
      {"{readings: [1, 2]}", "a drive and a luminance"},
      {"{gamma: 2, min: 1 cd/m2, max: 9 cd/m2, date: 2026-02-30}", "not a date"},
      {"{gamma: 2, min: 1 cd/m2, max: 9 cd/m2, date: 01/02/2026}", "not a date"}};
  for (const auto& fault : cases) {
    const std::string complaint =
        complaint_of([&] { read_station(station_text(fault.first), Place("booth.yaml")); });
    CHECK_MESSAGE(contains(complaint, fault.second), complaint);
    CHECK(complaint.starts_with("booth.yaml:4: "));
  }
}

}  // namespace
}  // namespace dipper
