#include "runner/model_input.hpp"

#include <algorithm>
#include <utility>

namespace dipper {

std::optional<Event> ModelInput::poll() {
  while (const auto event = rig_input_.poll()) {
    if (event->kind == Event::Kind::stop) return event;
  }
  if (!press_ || !clock_.has_reached(press_->time)) return std::nullopt;
  return std::exchange(press_, std::nullopt);
}

void ModelInput::trial_comes(const Trial& trial) {
  const std::optional<int> response = observer_.respond(trial);
  answer_ = response ? std::string_view(trial.protocol().task.responses[*response].key) : "";
  delay_ = {0.15 + 0.2 * (trial.observer_key() / "delay").uniform()};
  press_.reset();
}

void ModelInput::response_is_due(Seconds since, std::optional<Seconds> timeout) {
  if (answer_.empty() && !timeout) {
    throw BadInput(Place("--observer"),
                   "the observer gives no answer, and the protocol would wait for ever",
                   "Give the waiting step a `timeout`");
  }
  const double delay = timeout ? std::min(delay_.value, timeout->value / 2) : delay_.value;
  if (!answer_.empty()) press_ = Event{.key = answer_, .time = {since.value + delay}};
}

void ModelInput::trial_ended(const Trial& trial) {
  observer_.learn(trial);
}

void ModelInput::message_waits() {
  press_ = Event{.key = "space", .time = clock_.after({0.2})};
}

}  // namespace dipper
