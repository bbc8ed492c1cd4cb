#include "runner/messages.hpp"

#include <algorithm>
#include <array>

#include "stimuli/typesetting.hpp"

namespace dipper {
namespace {

constexpr std::array<Draw, 1> first_sprite{};

}  // namespace

Interruption MessageScreen::wait_for_key(const std::string& text) {
  load(text);
  const Seconds onset = rig_.display.show(first_sprite);
  rig_.input.message_waits();
  for (;; rig_.display.show(first_sprite)) {
    while (const auto event = rig_.input.poll()) {
      if (event->kind == Event::Kind::stop) return Interruption::stop;
      if (event->kind == Event::Kind::press && event->time.value >= onset.value)
        return Interruption::none;
    }
  }
}

Interruption MessageScreen::show_until(const std::string& text, Seconds end) {
  load(text);
  return leave_until(first_sprite, end);
}

Interruption MessageScreen::leave_until(std::span<const Draw> draws, Seconds end) {
  Interruption interruption = Interruption::none;
  // The frame that follows comes one refresh after the last one here.
  while (interruption != Interruption::stop &&
         rig_.clock.now().value + 1.5 / station_.refresh.value < end.value) {
    rig_.display.show(draws);
    while (const auto event = rig_.input.poll())
      interruption = std::max(interruption, event->interruption());
  }
  return interruption;
}

void MessageScreen::load(const std::string& text) {
  rig_.display.load([&]() -> const std::vector<Sprite>& {
    return sprites_ = {message_sprite(text, station_, background_, station_.height * 9 / 10)};
  });
}

Sprite message_sprite(const std::string& text, const Station& station, Luminance background,
                      int height) {
  Image ink =
      typeset_message(text, std::max(12, station.height / 32), station.width * 2 / 3, height);
  // Dark ink, unless the background is too dark for it to be read.
  const ContrastRange range = station.range_about(background);
  ink *= static_cast<float>(range.low < -0.7 ? range.low : std::min(range.high, 20.0));
  return {Box::centred(ink.width(), ink.height()), std::move(ink)};
}

}  // namespace dipper
