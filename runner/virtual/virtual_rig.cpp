#include "runner/virtual/virtual_rig.hpp"

namespace dipper {

void VirtualRig::load(const Sprites& sprites) {
  if (on_load) on_load(sprites);
}

Seconds VirtualRig::show(std::span<const Draw> draws) {
  refreshes_ += 1 + (on_frame ? on_frame(draws) : 0);
  return now();
}

std::optional<Event> VirtualRig::poll() {
  if (events.empty() || !has_reached(events.front().time)) return std::nullopt;
  const Event event = events.front();
  events.pop_front();
  return event;
}

void VirtualRig::play(Tone tone) {
  if (on_tone) on_tone(tone);
}

void VirtualRig::send(int byte) {
  if (on_trigger) on_trigger(byte);
}

}  // namespace dipper
