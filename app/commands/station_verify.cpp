#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/console.hpp"
#include "app/patch_readings.hpp"
#include "app/station_file.hpp"

namespace dipper {
namespace {

/// An error is a share of the luminance asked for, but of no less than this share of white: in the
/// dark a photometer's own floor would decide the verdict.
constexpr double darkest_reference = 0.05;

struct VerifySettings {
  int levels = 0;
  Fraction tolerance;
};

VerifySettings read_verify_settings(Fields& fields) {
  return {fields.get<int>({"levels", "How many luminances to measure.", "10", {2, 256}}),
          fields.get<Fraction>({"tolerance", "The largest error that passes.", "3%", positive})};
}

struct PatchPairs {
  std::vector<Luminance> asked;
  std::vector<Luminance> measured;
};

PatchPairs patch_pairs(const Station& station, int levels, const Arguments& arguments) {
  const Calibration& calibration = station.calibration;
  PatchPairs pairs;
  if (auto readings = readings_from_file(arguments)) {
    if (readings->empty()) {
      throw BadInput(Place(arguments.text("--readings")), "it has no readings",
                     "Give a row for each code that was measured");
    }
    for (const auto& [drive, luminance] : *readings) {
      pairs.asked.push_back(calibration.luminance(drive));
      pairs.measured.push_back(luminance);
    }
    return pairs;
  }
  for (int level = 0; level < levels; ++level) {
    pairs.asked.push_back(
        {std::lerp(calibration.min.value, calibration.max.value, (level + 0.5) / levels)});
  }
  pairs.measured = measure_patches(station, pairs.asked, arguments);
  return pairs;
}

/// The errors that are left when all luminances are allowed to be `gain` times those asked for.
std::vector<double> patch_errors(const PatchPairs& pairs, double gain, Luminance white) {
  std::vector<double> errors;
  for (std::size_t i = 0; i < pairs.asked.size(); ++i) {
    const double asked = pairs.asked[i].value;
    errors.push_back((pairs.measured[i].value / gain - asked) /
                     std::max(asked, darkest_reference * white.value));
  }
  return errors;
}

double largest_magnitude(const std::vector<double>& errors) {
  return std::max(-std::ranges::min(errors), std::ranges::max(errors));
}

void verify_station(const Arguments& arguments) {
  const VerifySettings settings = arguments.read(read_verify_settings);
  Station station = load_station(station_path(arguments));
  station.calibration.date.clear();  // a guess may be verified too
  const PatchPairs pairs = patch_pairs(station, settings.levels, arguments);

  std::vector<double> asked;
  std::vector<double> measured;
  double asked_sum = 0;
  double measured_sum = 0;
  for (std::size_t i = 0; i < pairs.asked.size(); ++i) {
    asked_sum += asked.emplace_back(pairs.asked[i].value);
    measured_sum += measured.emplace_back(pairs.measured[i].value);
  }
  const double gain = measured_sum > 0 && asked_sum > 0 ? measured_sum / asked_sum : 1;
  const std::vector<double> errors = patch_errors(pairs, 1, station.calibration.max);
  const double worst = largest_magnitude(errors);
  const double bend = largest_magnitude(patch_errors(pairs, gain, station.calibration.max));
  const bool passed = worst <= settings.tolerance.value;

  if (arguments.has("--json")) {
    const Result result{.analysis = "luminance_error",
                        .status = passed ? Status::ok : Status::failed,
                        .estimates = {{"largest_error", "", worst},
                                      {"gain", "", gain},
                                      {"largest_error_without_gain", "", bend},
                                      {"asked", "", asked},
                                      {"measured", "", measured},
                                      {"error", "", errors}}};
    print_results({&result, 1}, arguments);
  } else {
    print("asked cd/m2  measured cd/m2   error\n");
    for (std::size_t i = 0; i < asked.size(); ++i)
      print(fmt::format("{:11.2f}{:16.2f}{:+7.1f}%\n", asked[i], measured[i], 100 * errors[i]));
    print(fmt::format(
        "The largest error is {:.1f}%. Overall the light is {:.1f}% of that asked for, which "
        "changes no contrast;\nallowing for that, the largest error is {:.1f}%.\n",
        100 * worst, 100 * gain, 100 * bend));
  }
  if (passed)
    return say(fmt::format("The calibration holds within {:g}%.", 100 * settings.tolerance.value));
  throw std::runtime_error(fmt::format(
      "The calibration is out by more than {:g}%. Check the monitor's settings and the room's "
      "light, then run 'dipper station calibrate'.",
      100 * settings.tolerance.value));
}

}  // namespace

Command station_verify_command() {
  return {"station verify", "Measure again through the calibration, and report the error.",
          std::vector<Option>{station_file_option(), json_option()} + photometer_options() +
              options_of(read_verify_settings),
          verify_station};
}

}  // namespace dipper
