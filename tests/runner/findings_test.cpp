#include "runner/findings.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "core/random.hpp"
#include "tests/support/process.hpp"

namespace dipper {
namespace {

/// A display on which a swap takes `work`, and then waits for a refresh if `rate` is above 0.
RefreshMeasure measure_model_display(double rate, double work, double jitter = 0,
                                     int late_swap = -1) {
  double now = 0;
  int swaps = 0;
  return measure_refresh(
      [&](Seconds idle) {
        now += idle.value + work + (++swaps == late_swap ? 1 / rate : 0);
        if (rate > 0) now = std::ceil(now * rate) / rate;
        return Seconds{now + jitter * Key(7).normal(swaps)};
      },
      60);
}

bool is_ok(const Finding& finding) {
  return finding.verdict == Finding::Verdict::ok && finding.remedy.empty();
}

bool fails_with(const Finding& finding, std::string_view words) {
  return finding.verdict == Finding::Verdict::failed && contains(finding.text, words) &&
         !finding.remedy.empty();
}

TEST_CASE("the refresh is measured through jitter and a missed frame") {
  const RefreshMeasure measure = measure_model_display(59.94, 1e-3, 5e-5, 20);
  CHECK(measure.rate.value == doctest::Approx(59.94).epsilon(3e-4));
  CHECK(measure.jitter.value / 5e-5 == doctest::Approx(std::sqrt(2)).epsilon(0.15));
  CHECK(measure.missed == 1);
  CHECK(is_ok(judge_refresh(measure, assumed_station())));
  CHECK(is_ok(judge_jitter(measure)));
  CHECK(judge_jitter(measure_model_display(60, 1e-3, 5e-4)).verdict == Finding::Verdict::doubtful);
}

TEST_CASE("60 Hz where 120 Hz is declared is refused, and so is the reverse") {
  Station station = assumed_station();
  CHECK(fails_with(judge_refresh(measure_model_display(120, 1e-3), station), "120.00 Hz"));
  station.refresh = {120};
  CHECK(fails_with(judge_refresh(measure_model_display(60, 1e-3), station),
                   "measures 60.00 Hz, and the station says 120 Hz"));
}

TEST_CASE("swaps that do not wait are refused, even where each takes just one period") {
  Station station = assumed_station();
  for (const double work : {1e-4, 1 / 60.0})
    CHECK(fails_with(judge_refresh(measure_model_display(0, work), station), "do not wait"));
  station.sync = Sync::timer;
  CHECK(judge_refresh(measure_model_display(0, 1e-4), station).verdict != Finding::Verdict::failed);
}

TEST_CASE("a night light shows in the gamma ramp, and a way of writing the identity does not") {
  const auto ramp = [](int entries, const std::function<double(int)>& value) {
    std::vector<std::uint16_t> table(entries);
    for (int i = 0; i < entries; ++i) table[i] = static_cast<std::uint16_t>(value(i));
    return table;
  };
  const auto identity = ramp(256, [](int i) { return 257 * i; });
  CHECK(is_ok(judge_ramp(std::vector{identity, ramp(256, [](int i) { return i << 8; }),
                                     ramp(1024, [](int i) { return i << 6; })})));
  CHECK(is_ok(judge_ramp(std::vector(3, ramp(256, [](int) { return 0; })))));
  for (const double blue : {0.0, 0.9}) {
    CHECK(fails_with(judge_ramp(std::vector{identity, identity,
                                            ramp(256, [&](int i) { return 257 * i * blue; })}),
                     "not the identity"));
  }
}

TEST_CASE("a calibration that was never made is refused, and an old one is doubted") {
  CHECK(fails_with(judge_calibration({.date = "never"}, "2026-03-31"), "never been measured"));
  CHECK(is_ok(judge_calibration({.date = "2025-12-31"}, "2026-03-31")));
  CHECK(judge_calibration({.date = "2025-12-30"}, "2026-03-31").verdict ==
        Finding::Verdict::doubtful);
}

}  // namespace
}  // namespace dipper
