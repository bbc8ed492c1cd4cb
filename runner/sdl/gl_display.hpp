#pragma once

#include <optional>

#include "runner/findings.hpp"
#include "runner/sdl/full_screen.hpp"
#include "runner/sdl/painter.hpp"
#include "runner/steady_clock.hpp"

namespace dipper {

/// Shows frames in a window, at the monitor's refresh or by a timer, and says when they appeared.
class GlDisplay final : public Display {
 public:
  /// The background is on the screen when this returns.
  GlDisplay(const FullScreen& screen, const Station& station, Luminance background);

  /// Swaps empty frames with vsync on, and chooses the clock that stamps them.
  RefreshMeasure measure(int intervals);
  void pace_by(Sync sync);
  /// How many of the output's codes come back changed from the framebuffer. Sprites must be loaded
  /// afresh after this.
  int count_changed_codes();
  /// Shows two layers that fill the screen, which is more than most protocols ask. Sprites must be
  /// loaded afresh after this.
  DrawingMeasure time_drawing();

  void load(const Sprites& sprites) override;
  Seconds show(std::span<const Draw> draws) override;
  [[nodiscard]] std::string_view clock_name() const override;

 private:
  void make_painter();
  Seconds swap();
  void wait_for_tick();

  const FullScreen& screen_;
  const Station& station_;
  Luminance background_;
  SteadyClock clock_;
  std::optional<Painter> painter_;
  Sync sync_ = Sync::vsync;
  bool driver_stamps_ = false;
  double tick_ = 0;  // the timer's last, counted in frames from the clock's zero
};

}  // namespace dipper
