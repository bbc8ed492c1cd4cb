#pragma once

// The verdicts on a station, apart from the hardware that is measured for them.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/station.hpp"

namespace dipper {

struct Finding {
  /// A session with a subject is refused for a `failed`, and told of a `doubtful`.
  enum class Verdict { ok, doubtful, failed };

  std::string topic;
  Verdict verdict = Verdict::ok;
  std::string text;
  std::string remedy;  ///< empty if all is well
};
std::string_view to_text(Finding::Verdict verdict);

/// The local date, as 2026-03-31.
std::string date_today();

struct RefreshMeasure {
  bool waits = false;  ///< swaps wait for a refresh of fixed rate
  Hertz rate;
  Seconds jitter;  ///< the sd of the intervals that missed no refresh
  int missed = 0;
  int intervals = 0;
};

/// `swap` idles for a time, swaps an empty frame, and returns when that appeared. A slow swap can
/// pass for 60 Hz, but only one that waits keeps its rate when it is asked for later.
RefreshMeasure measure_refresh(const std::function<Seconds(Seconds idle)>& swap, int intervals);

struct DrawingMeasure {
  int frames = 0;
  int late = 0;
  std::string renderer;  ///< as the graphics driver names itself
};

/// What lies between the window and the monitor.
enum class Desktop { plain_x11, composited_x11, xwayland, wayland };

Finding judge_refresh(const RefreshMeasure& measure, const Station& station);
Finding judge_jitter(const RefreshMeasure& measure);
/// `today` is a date like the calibration's own.
Finding judge_calibration(const Calibration& calibration, const std::string& today);
Finding judge_size(int width, int height, const Station& station);
Finding judge_depth(int channel_bits, const Station& station);
/// The graphics card's table for each of red, green and blue; empty if it has none.
Finding judge_ramp(std::span<const std::vector<std::uint16_t>> channels);
Finding judge_codes(int changed, const Station& station);
Finding judge_drawing(const DrawingMeasure& measure);
Finding judge_compositor(Desktop desktop);
Finding judge_input(Desktop desktop, const std::vector<std::string>& controllers);

}  // namespace dipper
