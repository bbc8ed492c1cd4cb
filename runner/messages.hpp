#pragma once

#include <string>

#include "runner/rig.hpp"

namespace dipper {

/// The screens between trials.
class MessageScreen {
 public:
  MessageScreen(const Station& station, Luminance background, const Rig& rig)
      : station_(station), background_(background), rig_(rig) {}

  /// Shows text until a key is pressed. Presses before it appeared do not count.
  Interruption wait_for_key(const std::string& text);
  /// Shows text until a time, or until the experimenter interrupts.
  Interruption show_until(const std::string& text, Seconds end);
  /// Leaves the screen as it is until a time.
  Interruption leave_until(std::span<const Draw> draws, Seconds end);

 private:
  void load(const std::string& text);

  const Station& station_;
  Luminance background_;
  const Rig& rig_;
  std::vector<Sprite> sprites_;
};

/// Text as a sprite in the middle of a station's screen, at most `height` pixels high.
Sprite message_sprite(const std::string& text, const Station& station, Luminance background,
                      int height);

}  // namespace dipper
