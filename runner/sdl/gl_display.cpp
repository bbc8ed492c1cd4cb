#include "runner/sdl/gl_display.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "runner/sdl/gl.hpp"

namespace dipper {

GlDisplay::GlDisplay(const FullScreen& screen, const Station& station, Luminance background)
    : screen_(screen), station_(station), background_(background) {
  make_painter();
  painter_->paint({});
  swap();
}

void GlDisplay::make_painter() {
  painter_.emplace(screen_.box(), station_.calibration, background_, format_of(station_.output));
}

RefreshMeasure GlDisplay::measure(int intervals) {
  pace_by(Sync::vsync);
  const auto empty_frame = [&](Seconds idle) {
    painter_->clear();
    clock_.sleep_until(clock_.after(idle));
    return swap();
  };
  // The driver's stamps are used only if they prove to be on our clock. A stamp is the start of
  // scanning, which may lie a little after the driver has spoken.
  driver_stamps_ = screen_.server() != nullptr;
  for (int frame = 0; frame < 4; ++frame) {
    const double asked = clock_.now().value;
    const double stamp = empty_frame({0}).value;
    driver_stamps_ = driver_stamps_ && stamp >= asked && stamp <= clock_.now().value + 2e-3;
  }
  return measure_refresh(empty_frame, intervals);
}

void GlDisplay::pace_by(Sync sync) {
  sync_ = sync;
  if (sync == Sync::timer) driver_stamps_ = false;
  SDL_GL_SetSwapInterval(sync == Sync::vsync ? 1 : 0);
}

int GlDisplay::count_changed_codes() {
  const OutputFormat& format = format_of(station_.output);
  const Box screen = screen_.box();
  // With this calibration a contrast of c asks for the code (1 + c) x top_code / 2.
  painter_.emplace(screen, Calibration{1, {0}, {2}}, Luminance{1}, format);
  int changed = 0;
  for (int first = 0; first <= format.top_code; first += screen.width) {
    const Box row{screen.left, 0, std::min(screen.width, format.top_code + 1 - first), 1};
    Image ramp(row.width, 1);
    for (int x = 0; x < row.width; ++x)
      ramp(x, 0) = static_cast<float>(2.0 * (first + x) / format.top_code - 1);
    painter_->load({{row, ramp}});
    painter_->paint(std::array<Draw, 1>{});
    const std::vector<int> codes = painter_->read_codes(row);
    for (int x = 0; x < row.width; ++x) changed += codes[x] == first + x ? 0 : 1;
  }
  make_painter();
  return changed;
}

DrawingMeasure GlDisplay::time_drawing() {
  const Box box = screen_.box();
  painter_->load(std::vector<Sprite>(2, {box, Image(box.width, box.height)}));
  const std::array<Draw, 2> draws{{{0}, {1}}};
  DrawingMeasure measure{.frames = 30,
                         .renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER))};
  double last = show(draws).value;
  for (int frame = 0; frame < measure.frames; ++frame) {
    const double time = show(draws).value;
    if ((time - std::exchange(last, time)) * station_.refresh.value > 1.5) ++measure.late;
  }
  return measure;
}

void GlDisplay::load(const Sprites& sprites) {
  if (const Box now = screen_.box(); now != painter_->screen()) {
    if (now != station_.screen()) {
      throw std::runtime_error(fmt::format(
          "The window has changed to {} x {} pixels, so stimuli would have the wrong size. Set the "
          "screen back to {} x {}, and run again.",
          now.width, now.height, station_.width, station_.height));
    }
    make_painter();  // a slow window manager has only now made it fill the screen
  }
  painter_->load(sprites());
}

Seconds GlDisplay::show(std::span<const Draw> draws) {
  painter_->paint(draws);
  if (sync_ == Sync::timer) wait_for_tick();
  return swap();
}

std::string_view GlDisplay::clock_name() const {
  if (sync_ == Sync::timer) return "timer";
  return driver_stamps_ ? "vsync, GLX_OML_sync_control" : "vsync, end of swap";
}

Seconds GlDisplay::swap() {
  SDL_GL_SwapWindow(screen_.window());
  if (driver_stamps_) {
    if (const auto stamp = screen_.server()->flip_time()) return *stamp;
    driver_stamps_ = false;
  }
  // A swap is only queued. Drawing to the next back buffer cannot finish until it has happened.
  glScissor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glFinish();
  return clock_.now();
}

void GlDisplay::wait_for_tick() {
  glFinish();
  // A frame that is only just late goes at once, rather than a whole period later.
  tick_ = std::max(tick_ + 1, std::ceil(clock_.now().value * station_.refresh.value - 0.25));
  clock_.sleep_until({tick_ / station_.refresh.value});
}

}  // namespace dipper
