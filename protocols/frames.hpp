#pragma once

#include <optional>
#include <span>
#include <vector>

#include "protocols/trial.hpp"

namespace dipper {

/// A contrast image at its place on the screen.
struct Sprite {
  Box box;
  Image image;
};

/// One term of a frame: a sprite's position in its list, and its gain.
struct Draw {
  int sprite = 0;
  float gain = 1;
  bool operator==(const Draw&) const = default;
};

/// A trial as a list of sprites, and for each frame a weighted sum of them. Pixels are computed
/// only when someone asks for them. The trial must outlive this.
class Frames {
 public:
  explicit Frames(const Trial& trial);

  /// Every picture of every layer.
  const std::vector<Sprite>& sprites();

  /// A frame of the scene's `step`th step. It allocates nothing, and is valid until the next call.
  std::span<const Draw> draws(int step, int frame);

  /// What stays on the screen when the trial is over: the protocol's `always`.
  std::span<const Draw> afterwards();

  /// A frame's sum over `box`.
  Image compose(int step, int frame, const Box& box);
  /// The same, for the step's strongest_frame().
  Image strongest(int step, const Box& box);

  /// The largest share, in any frame, of the pixels under a step's layers that lie outside `range`.
  /// Empty unless sprites() has been called.
  std::optional<double> clipped(ContrastRange range);

 private:
  const Sprite& sprite(int index);
  double clipped_in(int step, ContrastRange range, const std::vector<double>& peaks);

  struct Origin {
    int step;
    int layer;
    int picture;
  };

  const Trial& trial_;
  std::vector<std::vector<int>> first_sprite_;  // by step and layer
  std::vector<Origin> origins_;
  std::vector<Sprite> sprites_;
  bool complete_ = false;
  std::vector<Draw> draws_;
};

/// The box around some layers.
Box bounds(const Layers& layers);
/// The box around a step, whichever of the task's contents it shows.
Box bounds(const Step& step);

/// The frames of a step that are looked at when it has no set end.
int frames_to_examine(const Step& step, const Scale& scale);

/// The frame at which a step is at its strongest; the first, if several are equal.
int strongest_frame(const Step& step, const Layers& layers, const Scale& scale);

}  // namespace dipper
