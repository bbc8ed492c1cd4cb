#pragma once

#include <functional>
#include <string>
#include <vector>

#include "protocols/protocol.hpp"

namespace dipper {

/// The most that the pictures of one trial may take, in memory and again on the graphics card.
inline constexpr double picture_budget_bytes = 1024.0 * 1024 * 1024;
/// The largest share of a noise's pixels that may be expected to clip.
inline constexpr double most_clipping = 0.01;

/// What a protocol will do on its station, over all conditions, levels and draws.
struct Survey {
  struct StepLength {
    std::string name;
    int number = 0;
    Seconds asked_least;
    Seconds asked_most;
    int frames_least = 0;
    int frames_most = 0;
    bool until_response = false;
    int plays = 1;  ///< in one trial
  };

  std::vector<StepLength> steps;
  Box extent;                    ///< around every layer
  ContrastRange contrast{0, 0};  ///< without the noise
  bool has_noise = false;
  double clipping = 0;  ///< the largest expected share of a noise's pixels
  double picture_bytes = 0;
  bool has_tones = false;
  bool has_triggers = false;
  Seconds trial_length;  ///< on average, allowing `assumed_response_time` for each wait

  static constexpr Seconds assumed_response_time{0.7};
};

/// Builds every condition and phase at its extreme levels and draws, and reports whatever the
/// station cannot show. `on_case` is called after each condition and draw, with how many there are
/// in all.
Survey check_protocol(const Protocol& protocol, Mistakes& mistakes,
                      const std::function<void(long)>& on_case = {});

}  // namespace dipper
