#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "runner/rig.hpp"
#include "runner/sdl/subsystem.hpp"
#include "runner/sdl/x_server.hpp"

namespace dipper {

/// The keyboard, the mouse and game controllers. Escape, closing the window, SIGINT, SIGTERM and
/// SIGHUP stop a run. Pause, F1, and losing the keyboard's focus pause it.
class Controls final : public Input {
 public:
  /// Without a server, a press is stamped when it is read.
  explicit Controls(const XServer* server);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;
  ~Controls() override;

  std::optional<Event> poll() override;
  [[nodiscard]] std::vector<std::string> controller_names() const;

 private:
  std::optional<Event> translate(const SDL_Event& event);
  Event press(std::string_view key, const SDL_Event& event);
  void open_controller(int device);

  const XServer* server_;
  Subsystem controllers_{SDL_INIT_GAMECONTROLLER};
  std::vector<SDL_GameController*> opened_;
  std::optional<Seconds> server_time_;  // of the X event that SDL is about to translate
  std::atomic<bool> closing_ = false;
  std::thread watcher_;
  void (*on_hangup_)(int) = nullptr;  // as it was before
};

}  // namespace dipper
