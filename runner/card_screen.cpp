#include "runner/card_screen.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "runner/messages.hpp"

namespace dipper {

Sprite CardScreen::patch(Luminance luminance) const {
  const int side = station_.height / 2;
  return {Box::centred(side, side),
          Image(side, side, static_cast<float>(luminance.value / background_.value - 1))};
}

Sprite CardScreen::ruler(int pixels) const {
  const int height = station_.height / 10;
  Sprite bar{Box::centred(pixels, height), Image(pixels, height)};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < pixels; ++x) {
      if (x < 2 || x >= pixels - 2 || std::abs(y - height / 2) <= 1) bar.image(x, y) = -1;
    }
  }
  return bar;
}

void CardScreen::show(Sprite card, const std::string& caption) {
  Sprite text = message_sprite(caption, station_, background_, station_.height / 5);
  text.box.top = station_.height * 11 / 40;
  sprites_ = {std::move(card), std::move(text)};
  rig_.display.load([&]() -> const std::vector<Sprite>& { return sprites_; });
  show_frame();
}

void CardScreen::hold_until(const std::function<bool()>& done) {
  while (!done()) {
    if (!poll_press()) show_frame();
  }
}

void CardScreen::hold_for(Seconds duration) {
  const Seconds end = rig_.clock.after(duration);
  hold_until([&] { return rig_.clock.has_reached(end); });
}

Event CardScreen::next_press() {
  for (;; show_frame()) {
    if (const auto press = poll_press()) return *press;
  }
}

double CardScreen::ask_number(const Sprite& card, const std::string& question, Range range,
                              std::optional<double> otherwise) {
  for (std::string typed;;) {
    show(card, question + "\n" + typed + "_");
    const std::string_view key = next_press().key;
    if (key == "return") {
      const std::optional<double> number = typed.empty() ? otherwise : parse_number(typed);
      if (number && *number >= range.low && *number <= range.high) return *number;
      typed.clear();
    } else if (key == "backspace" && !typed.empty()) {
      typed.pop_back();
    } else if (key.size() == 1 && key.find_first_of("0123456789.") == 0) {
      typed += key;
    }
  }
}

std::optional<Event> CardScreen::poll_press() {
  while (const auto event = rig_.input.poll()) {
    if (event->kind == Event::Kind::press) return event;
    if (event->kind == Event::Kind::stop) throw std::runtime_error("Stopped. No file has changed.");
  }
  return std::nullopt;
}

void CardScreen::show_frame() {
  rig_.display.show(std::array<Draw, 2>{{{0}, {1}}});
}

}  // namespace dipper
