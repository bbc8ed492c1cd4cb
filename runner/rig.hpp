#pragma once

// The hardware that a trial loop needs. There is a real rig (sdl/) and a simulated one (virtual/),
// and the loop never asks which it has. All times are on one clock.

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "protocols/frames.hpp"

namespace dipper {

class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Seconds now() const = 0;

  [[nodiscard]] Seconds after(Seconds duration) const { return {now().value + duration.value}; }
  [[nodiscard]] bool has_reached(Seconds time) const { return now().value >= time.value; }
};

class Display {
 public:
  /// Makes the sprites. A display that draws no pixels never calls it.
  using Sprites = std::function<const std::vector<Sprite>&()>;

  virtual ~Display() = default;
  /// Replaces the sprites that frames are made of. This is the slow part.
  virtual void load(const Sprites& sprites) = 0;
  /// Shows the background plus these terms at the next refresh, and returns when that was.
  /// It allocates nothing and touches no disk.
  virtual Seconds show(std::span<const Draw> draws) = 0;
  /// Where the times from show() come from.
  [[nodiscard]] virtual std::string_view clock_name() const = 0;
};

/// What the experimenter asked for while something was on the screen, in rising order of urgency.
enum class Interruption { none, pause, stop };

struct Event {
  enum class Kind { press, stop, pause };
  Kind kind = Kind::press;
  std::string_view key;  ///< one of key_names(), "." or "backspace"; empty for any other key
  Seconds time;          ///< of the press itself

  [[nodiscard]] Interruption interruption() const {
    if (kind == Kind::press) return Interruption::none;
    return kind == Kind::stop ? Interruption::stop : Interruption::pause;
  }
};

class Input {
 public:
  virtual ~Input() = default;
  /// The oldest event not yet given. It never waits, and never gives a key's auto-repeat.
  virtual std::optional<Event> poll() = 0;

  /// What a person would see for themselves, told to a model that answers in their place.
  virtual void trial_comes(const Trial& /*trial*/) {}
  virtual void response_is_due(Seconds /*since*/, std::optional<Seconds> /*timeout*/) {}
  virtual void trial_ended(const Trial& /*trial*/) {}
  virtual void message_waits() {}
};

enum class Tone { onset, right, wrong };

class Audio {
 public:
  virtual ~Audio() = default;
  /// Starts a tone and returns at once.
  virtual void play(Tone tone) = 0;
};

class Triggers {
 public:
  virtual ~Triggers() = default;
  virtual void send(int byte) = 0;
};

struct Rig {
  Clock& clock;
  Display& display;
  Input& input;
  Audio& audio;
  Triggers& triggers;
};

}  // namespace dipper
