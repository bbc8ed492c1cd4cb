#include "core/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <filesystem>

#include "core/files.hpp"
#include "core/table.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr int fewest_drives = 5;
constexpr int most_readings = 20'000;
/// A reading may lie this share of white below an earlier one, and still pass for noise.
constexpr double deepest_dip = 0.03;
constexpr double least_top_drive = 0.9;

int first_column(const Table& table, const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (const std::vector<int> found = table.find(pattern); !found.empty()) return found.front();
  }
  return table.column(patterns.front(), "");
}

/// Pools adjacent violators, and repeats of one drive, which gives the least-squares monotone fit.
std::vector<Reading> monotone_means(const std::vector<Reading>& sorted) {
  struct Pool {
    double sum = 0;
    int count = 0;
    std::size_t end = 0;  // in `means`
  };
  std::vector<Reading> means;
  std::vector<Pool> pools;
  for (std::size_t i = 0; i < sorted.size();) {
    means.push_back(sorted[i]);
    Pool pool{.end = means.size()};
    for (; i < sorted.size() && sorted[i].drive == means.back().drive; ++i, ++pool.count)
      pool.sum += sorted[i].luminance.value;
    while (!pools.empty() && pools.back().sum / pools.back().count > pool.sum / pool.count) {
      pool.sum += pools.back().sum;
      pool.count += pools.back().count;
      pools.pop_back();
    }
    pools.push_back(pool);
  }
  std::size_t i = 0;
  for (const Pool& pool : pools) {
    for (; i < pool.end; ++i) means[i].luminance = {pool.sum / pool.count};
  }
  return means;
}

void require_no_deep_dip(const std::vector<Reading>& sorted, const Place& place) {
  const double white = sorted.back().luminance.value;
  const Reading* brightest = &sorted.front();
  for (const Reading& reading : sorted) {
    if (reading.luminance.value > brightest->luminance.value) brightest = &reading;
    if (brightest->luminance.value - reading.luminance.value <= deepest_dip * white) continue;
    throw BadInput(place,
                   fmt::format("luminance falls from {:.4g} cd/m2 at code {:.4g} to {:.4g} cd/m2 "
                               "at code {:.4g}",
                               brightest->luminance.value, 255 * brightest->drive,
                               reading.luminance.value, 255 * reading.drive),
                   "Measure those again, with the monitor's dynamic contrast off");
  }
}

/// The slope of log luminance on log drive, weighted as least squares in luminance would be.
double nearest_gamma(const Calibration& calibration) {
  double products = 0;
  double squares = 0;
  for (const Reading& reading : calibration.readings) {
    const double share = (reading.luminance.value - calibration.min.value) /
                         (calibration.max.value - calibration.min.value);
    if (share <= 0) continue;
    const double x = std::log(reading.drive / calibration.readings.back().drive);
    products += share * share * x * std::log(share);
    squares += share * share * x * x;
  }
  return squares > 0 ? std::clamp(products / squares, 0.5, 4.0) : 1;
}

/// A monotone cubic (Fritsch & Butland 1984) through the readings' gamma-th roots. Those lie near a
/// line, so a few readings are enough, and a pure power law comes back exactly.
double root_at(const Calibration& calibration, double drive) {
  const std::vector<Reading>& knots = calibration.readings;
  const auto root = [&](long i) {
    return std::pow((knots[i].luminance.value - calibration.min.value) /
                        (calibration.max.value - calibration.min.value),
                    1 / calibration.gamma);
  };
  const auto width = [&](long i) { return knots[i + 1].drive - knots[i].drive; };
  const auto chord = [&](long i) { return (root(i + 1) - root(i)) / width(i); };
  const long last = std::ssize(knots) - 1;
  const auto slope = [&](long i) {
    if (i == 0 || i == last) return chord(std::min(i, last - 1));
    const double before = chord(i - 1);
    const double after = chord(i);
    const double weight = (1 + width(i) / (width(i - 1) + width(i))) / 3;
    return before * after > 0 ? 1 / (weight / before + (1 - weight) / after) : 0;
  };
  if (drive >= knots.back().drive) return 1;
  const long i = std::ranges::upper_bound(knots, drive, {}, &Reading::drive) - knots.begin() - 1;
  const double t = (drive - knots[i].drive) / width(i);
  const double bend = (1 - t) * (slope(i) - chord(i)) - t * (slope(i + 1) - chord(i));
  return std::max(0.0, root(i) + width(i) * t * (chord(i) + (1 - t) * bend));
}

std::vector<Reading> listed_readings(Fields& fields, const Node& list) {
  std::vector<Reading> readings;
  for (const Node& item : list.as_list()) {
    if (!item.is_list() || item.items.size() != 2) {
      throw BadInput(item.place, "a reading needs a drive and a luminance",
                     "Write it like [0.5, 26.3 cd/m2]");
    }
    readings.push_back(
        {fields.convert<double>(item.items[0], {"drive", "", required, {0, 1}}),
         fields.convert<Luminance>(item.items[1], {"luminance", "", required, not_negative})});
  }
  return readings;
}

Calibration measured_calibration(Fields& fields, const Node& readings) {
  if (!readings.is_text()) {
    std::vector<Reading> listed = listed_readings(fields, readings);
    return fields.sound() ? calibration_through(std::move(listed), readings.place) : Calibration{};
  }
  const std::string path =
      (std::filesystem::path(readings.place.file()).parent_path() / readings.text).string();
  return calibration_through(read_readings(read_file(path, readings.place), Place(path)),
                             Place(path));
}

std::optional<std::chrono::sys_days> parse_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto part = [&](int start, int length) {
    const std::string_view digits = text.substr(start, length);
    const bool whole = digits.find_first_not_of("0123456789") == std::string_view::npos;
    return whole ? static_cast<int>(parse_number(digits).value_or(0)) : 0;
  };
  const std::chrono::year_month_day day = std::chrono::year(part(0, 4)) / part(5, 2) / part(8, 2);
  if (part(0, 4) == 0 || !day.ok()) return std::nullopt;
  return day;
}

}  // namespace

Luminance Calibration::luminance(double drive) const {
  drive = std::clamp(drive, 0.0, 1.0);
  const double root = readings.empty() ? drive : root_at(*this, drive);
  return {min.value + (max.value - min.value) * std::pow(root, gamma)};
}

std::optional<int> Calibration::age_on(std::string_view day) const {
  const auto measured = parse_date(date);
  const auto then = parse_date(day.substr(0, date.size()));
  if (!measured || !then) return std::nullopt;
  return static_cast<int>((*then - *measured).count());
}

std::vector<Reading> read_readings(std::string_view bytes, const Place& file) {
  const std::vector<std::string> code_names{"code",  "drive", "level",  "gr*y*", "dac*",
                                            "input", "rgb",   "pixel*", "value"};
  const std::vector<std::string> luminance_names{"luminance", "lum*", "*cd*m*", "nits", "y"};
  std::vector<std::string> wanted = code_names;
  wanted.insert(wanted.end(), luminance_names.begin(), luminance_names.end());
  const Table table(bytes, file, wanted);
  const int codes = first_column(table, code_names);
  const int luminances = first_column(table, luminance_names);
  if (table.rows() > most_readings) {
    throw BadInput(file, fmt::format("it has more than {} readings", most_readings),
                   "Keep fewer; a few dozen are enough");
  }
  std::vector<Reading> readings;
  double highest = 0;
  for (int row = 0; row < table.rows(); ++row) {
    const Reading reading{table.number(row, codes), {table.number(row, luminances)}};
    if (reading.drive < 0 || reading.drive > 65535 || reading.luminance.value < 0) {
      throw BadInput(table.place(row), "the code or the luminance is out of range",
                     "Give a code from 0 to 255, 1023 or 65535, and cd/m2 from 0");
    }
    highest = std::max(highest, reading.drive);
    readings.push_back(reading);
  }
  constexpr std::array<double, 4> whites{1, 255, 1023, 65535};
  const double white = *std::ranges::lower_bound(whites, highest);
  for (Reading& reading : readings) reading.drive /= white;
  return readings;
}

Calibration calibration_through(std::vector<Reading> readings, const Place& place) {
  std::ranges::stable_sort(readings, {}, &Reading::drive);
  Calibration calibration{.readings = monotone_means(readings)};
  const std::vector<Reading>& means = calibration.readings;
  if (std::ssize(means) < fewest_drives) {
    throw BadInput(place, "there are readings at only " + count_of(std::ssize(means), "code"),
                   fmt::format("Measure {} or more, from black to white", fewest_drives));
  }
  if (means.front().drive > 0 || means.back().drive < least_top_drive) {
    throw BadInput(place, "the readings do not run from black to white",
                   "Measure code 0, and the highest code: 255, 1023 or 65535, or 1 as a fraction");
  }
  require_no_deep_dip(readings, place);
  calibration.min = means.front().luminance;
  calibration.max = means.back().luminance;
  if (calibration.max.value <= 2 * calibration.min.value) {
    throw BadInput(place,
                   fmt::format("luminance only rises from {:.4g} to {:.4g} cd/m2",
                               calibration.min.value, calibration.max.value),
                   "Check that the photometer was uncapped, and aimed at the patch");
  }
  calibration.gamma = nearest_gamma(calibration);
  return calibration;
}

Calibration read_calibration(Fields& fields) {
  const auto gamma =
      fields.maybe<double>({"gamma", "The exponent from code to luminance.", required, {0.5, 4}});
  const auto min =
      fields.maybe<Luminance>({"min", "The luminance of black.", required, not_negative});
  const auto max = fields.maybe<Luminance>({"max", "The luminance of white.", required, positive});
  const auto readings = fields.maybe<Node>(
      {"readings",
       "In place of those three: a CSV file with the columns code and luminance, or a list of "
       "pairs like [0.5, 26.3 cd/m2]."});
  const auto date = fields.maybe<std::string>(
      {"date", "When it was measured, as 2026-03-31. With `never`, only pilots may run."});

  Calibration calibration{gamma.value_or(1), min.value_or(Luminance{0}),
                          max.value_or(Luminance{1})};
  for (const char* name : {"gamma", "min", "max"}) {
    if (readings && fields.has(name)) {
      fields.mistake(name, fmt::format("the luminance has both readings and {}", name),
                     "Give the readings alone, or gamma, min and max");
    } else if (!readings && !fields.has(name)) {
      fields.mistake(name, fmt::format("the luminance needs '{}'", name),
                     "Give gamma, min and max, or readings");
    }
  }
  if (fields.sound() && calibration.max.value <= calibration.min.value)
    fields.mistake("max", "max is not above min", "Check the two readings");
  if (readings)
    fields.mistakes().collect([&] { calibration = measured_calibration(fields, *readings); });
  if (date && *date != "never" && !parse_date(*date))
    fields.mistake("date", quote(*date) + " is not a date", "Write it like 2026-03-31");
  calibration.date = date.value_or("");
  return calibration;
}

std::string to_yaml(const Calibration& calibration) {
  std::vector<std::string> pairs;
  pairs.reserve(calibration.readings.size());
  for (const Reading& reading : calibration.readings)
    pairs.push_back(fmt::format("[{}, {} cd/m2]", reading.drive, reading.luminance.value));
  const std::string curve =
      pairs.empty() ? fmt::format("gamma: {}, min: {} cd/m2, max: {} cd/m2", calibration.gamma,
                                  calibration.min.value, calibration.max.value)
                    : fmt::format("readings: [{}]", join(pairs, ", "));
  return fmt::format("{{{}{}{}}}", curve,
                     calibration.date.empty() ? "" : ", date: ", calibration.date);
}

}  // namespace dipper
