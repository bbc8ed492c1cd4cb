#include "runner/findings.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"

namespace dipper {
namespace {

using Verdict = Finding::Verdict;

/// Lets 59.94 Hz pass for 60 Hz.
constexpr double rate_tolerance = 0.005;
/// What Psychtoolbox asks of a display before it starts.
constexpr Seconds most_jitter{0.2e-3};
constexpr const char* use_x11 = "Log in with an X11 (Xorg) session";

std::vector<double> swap_intervals(const std::function<Seconds(Seconds)>& swap, Seconds idle,
                                   int count) {
  std::vector<double> intervals(count);
  double last = swap({0}).value;
  for (double& interval : intervals) {
    const double time = swap(idle).value;
    interval = time - last;
    last = time;
  }
  std::ranges::sort(intervals);
  return intervals;
}

}  // namespace

std::string_view to_text(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"ok", "doubtful", "failed"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string date_today() {
  return fmt::format("{:%F}", fmt::localtime(std::time(nullptr)));
}

RefreshMeasure measure_refresh(const std::function<Seconds(Seconds idle)>& swap, int intervals) {
  std::vector<double> prompt = swap_intervals(swap, {0}, intervals);
  const double typical = prompt[prompt.size() / 2];
  const std::vector<double> delayed =
      swap_intervals(swap, {0.5 * typical}, std::max(5, intervals / 4));
  // A swap that does not wait takes half as long again. One that waits has little spread too, which
  // tells it from a busy machine whose load has happened to fall.
  const auto near = [&](double interval) { return std::abs(interval / typical - 1) < 0.2; };
  const auto mostly_near = [&](const std::vector<double>& all) {
    return 3 * std::ranges::count_if(all, near) >= 2 * std::ssize(all);
  };
  RefreshMeasure measure{.waits = mostly_near(prompt) && mostly_near(delayed),
                         .intervals = intervals};
  measure.missed = static_cast<int>(
      std::erase_if(prompt, [&](double interval) { return interval > 1.5 * typical; }));
  // A stamp that came late makes one interval long and the next short, so both must go.
  std::erase_if(prompt, [&](double interval) { return interval < 0.5 * typical; });
  const auto count = static_cast<double>(prompt.size());
  double period = 0;
  for (const double interval : prompt) period += interval / count;
  double variance = 0;
  for (const double interval : prompt) variance += std::pow(interval - period, 2) / count;
  measure.rate = {1 / period};
  measure.jitter = {std::sqrt(variance)};
  return measure;
}

Finding judge_refresh(const RefreshMeasure& measure, const Station& station) {
  if (station.sync == Sync::timer) {
    return {"refresh", Verdict::doubtful,
            fmt::format("a timer paces the frames at {:g} Hz, so they may tear, and a mistimed "
                        "trial is flagged but kept",
                        station.refresh.value),
            "Write 'sync: vsync' in the station file if the display has a vertical blank"};
  }
  if (!measure.waits) {
    return {"refresh", Verdict::failed,
            fmt::format("swaps do not wait for a steady refresh (vsync): they came {:.0f} times a "
                        "second, where the station says {:g} Hz",
                        measure.rate.value, station.refresh.value),
            "Turn vsync on and variable refresh off in the graphics driver; for a display with no "
            "vertical blank, write 'sync: timer' in the station file"};
  }
  const std::string text =
      fmt::format("the refresh measures {:.2f} Hz, and the station says {:g} Hz",
                  measure.rate.value, station.refresh.value);
  if (std::abs(measure.rate.value / station.refresh.value - 1) <= rate_tolerance)
    return {"refresh", Verdict::ok, text};
  return {"refresh", Verdict::failed, text,
          "Set the monitor's mode with xrandr, or correct 'refresh' in the station file"};
}

Finding judge_jitter(const RefreshMeasure& measure) {
  const std::string text =
      fmt::format("frame intervals have an sd of {:.2f} ms, and {} of {} were late",
                  1000 * measure.jitter.value, measure.missed, measure.intervals);
  if (measure.waits && measure.jitter.value <= most_jitter.value &&
      measure.missed * 50 <= measure.intervals)
    return {"jitter", Verdict::ok, text};
  return {"jitter", Verdict::doubtful, text,
          measure.waits ? "Close other programs, turn off power saving, and use one monitor"
                        : "Frames are steady only where swaps wait for the refresh"};
}

Finding judge_calibration(const Calibration& calibration, const std::string& today) {
  if (calibration.date == "never") {
    return {"calibration", Verdict::failed, "the station's luminance has never been measured",
            "Run 'dipper station calibrate', or write your own measurement and its date"};
  }
  if (calibration.date.empty())
    return {"calibration", Verdict::ok, "the station file gives a luminance, with no date"};
  const std::string text = "the luminance was measured on " + calibration.date;
  if (calibration.age_on(today) <= calibration_lasts_days)
    return {"calibration", Verdict::ok, text};
  return {"calibration", Verdict::doubtful,
          fmt::format("{}, over {} days ago", text, calibration_lasts_days),
          "Run 'dipper station calibrate' again, as displays drift"};
}

Finding judge_size(int width, int height, const Station& station) {
  const std::string text =
      fmt::format("the window has {} x {} pixels, and the station says {} x {}", width, height,
                  station.width, station.height);
  if (width == station.width && height == station.height) return {"size", Verdict::ok, text};
  return {"size", Verdict::failed, text,
          "Set the monitor's own resolution with scaling at 100%, or correct 'pixels' or 'monitor' "
          "in the station file"};
}

Finding judge_depth(int channel_bits, const Station& station) {
  const OutputFormat& format = format_of(station.output);
  const std::string text = fmt::format("the framebuffer has {} bits a channel, and {} needs {}",
                                       channel_bits, format.name, format.channel_bits);
  if (channel_bits == format.channel_bits) return {"depth", Verdict::ok, text};
  return {"depth", Verdict::failed, text,
          fmt::format("Start the X server at depth {}, or change 'output' in the station file",
                      3 * format.channel_bits)};
}

Finding judge_ramp(std::span<const std::vector<std::uint16_t>> channels) {
  // A server with no hardware behind it gives a table that was never filled in.
  const auto is_ramp = [](const std::vector<std::uint16_t>& ramp) {
    return !ramp.empty() && std::ranges::is_sorted(ramp) && ramp.back() > ramp.front();
  };
  if (std::ranges::none_of(channels, is_ramp))
    return {"gamma ramp", Verdict::ok, "the display reports no gamma ramp"};
  double worst = 0;
  for (const std::vector<std::uint16_t>& ramp : channels) {
    for (std::size_t i = 0; i < ramp.size(); ++i) {
      const double identity = static_cast<double>(i) / static_cast<double>(ramp.size() - 1);
      worst = std::max(worst, 255 * std::abs(ramp[i] / 65535.0 - identity));
    }
  }
  // Some drivers write the identity as i << 8, which ends one code short of 65535.
  if (worst <= 1) return {"gamma ramp", Verdict::ok, "the gamma ramp is the identity"};
  return {"gamma ramp", Verdict::failed,
          fmt::format("the gamma ramp is not the identity: it moves codes by up to {:.0f} in 255",
                      worst),
          "Turn off the night light and any colour profile, or run 'xrandr --output NAME --gamma "
          "1:1:1 --brightness 1'"};
}

Finding judge_codes(int changed, const Station& station) {
  const int codes = format_of(station.output).top_code + 1;
  if (changed == 0) {
    return {"pass-through", Verdict::ok,
            fmt::format("all {} codes reach the framebuffer unchanged", codes)};
  }
  return {"pass-through", Verdict::failed,
          fmt::format("{} of {} codes reach the framebuffer changed", changed, codes),
          "Check the depth, and turn off the driver's antialiasing and sharpening"};
}

Finding judge_drawing(const DrawingMeasure& measure) {
  const std::string text =
      fmt::format("{} of {} frames with two full-screen layers were late, on {}", measure.late,
                  measure.frames, measure.renderer);
  if (measure.late == 0) return {"drawing", Verdict::ok, text};
  return {"drawing", Verdict::doubtful, text,
          "Install the graphics card's driver and close other programs, or keep stimuli small"};
}

Finding judge_compositor(Desktop desktop) {
  if (desktop == Desktop::plain_x11) return {"compositor", Verdict::ok, "no compositor is running"};
  if (desktop == Desktop::composited_x11) {
    return {"compositor", Verdict::doubtful,
            "a compositor is running; it is asked to stand aside, and adds a frame's delay if not",
            "Turn it off, or measure the delay with the photodiode protocol"};
  }
  return {"compositor", Verdict::doubtful,
          "this is a Wayland desktop, whose compositor may delay frames and change their codes",
          use_x11};
}

Finding judge_input(Desktop desktop, const std::vector<std::string>& controllers) {
  if (desktop == Desktop::wayland) {
    return {"input", Verdict::doubtful,
            "without X11 a press is timed when it is read, up to a frame late", use_x11};
  }
  return {"input", Verdict::ok,
          "the X server times keys and mouse buttons; game controllers: " +
              (controllers.empty() ? "none" : join(controllers, ", "))};
}

}  // namespace dipper
