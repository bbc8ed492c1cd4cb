#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocols/layer_reader.hpp"

namespace dipper {

/// One stretch of a trial, in which the same layers are shown.
struct Step {
  std::string name;
  Place place;
  int number = 0;    ///< its place in the timeline, from 1; negative for the gap in that step
  int interval = 1;  ///< from 1
  Seconds asked;
  int frames = 0;  ///< 0 if only a response ends it
  bool until_response = false;
  bool is_stimulus = false;  ///< it shows `$stimulus`
  bool tone = false;
  std::optional<int> trigger;
  int fade_in = 0;  ///< frames
  int fade_out = 0;
  std::size_t unfaded = 0;  ///< the last layers are the protocol's `always`, which do not fade
  /// For the stimulus, the layers with each of the task's contents. Otherwise there is one list.
  std::vector<Layers> layers{1};

  /// The step's own gain on a frame.
  [[nodiscard]] double fade(int frame) const;
  /// What multiplies the `index`th of `shown` on a frame: the layer's own gain, and the fade.
  [[nodiscard]] double gain(const Layers& shown, std::size_t index, int frame) const;
};

/// A step as it is written.
struct WrittenStep {
  Step step;
  Node show;
  Seconds gap;
  int gap_frames = 0;
};
WrittenStep read_step(Fields& fields);

}  // namespace dipper
