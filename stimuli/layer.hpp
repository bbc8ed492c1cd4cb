#pragma once

#include <memory>
#include <optional>
#include <string>

#include "stimuli/pattern.hpp"
#include "stimuli/window.hpp"

namespace dipper {

struct Offset {
  Degrees x;
  Degrees y;
};

/// A pattern with its window, its place on the screen and its course in time. Layers add:
/// luminance = background x (1 + the sum over layers of gain x picture).
class Layer {
 public:
  /// Reads a stimulus in which `like` and variables are already resolved, and moves it by `offset`.
  /// Null if it has a mistake.
  static std::shared_ptr<const Layer> read(const Node& node, std::string name, Offset offset,
                                           const StimulusContext& context, const Scale& scale,
                                           Mistakes& mistakes);
  /// The fields that every stimulus has.
  static Description describe_fields();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The file that it shows, as written; empty if there is none.
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] Motion motion() const { return pattern_->motion(); }
  [[nodiscard]] const Features* features() const { return pattern_->features(); }
  /// The frame of its step at which it appears, and for how many; 0 if it stays to the step's end.
  [[nodiscard]] int delay() const { return delay_; }
  [[nodiscard]] int length() const { return length_; }
  /// Reports what a step of `frames` cannot show as it is written.
  void check_step(int frames, const Place& step, Mistakes& mistakes) const;

  /// How many different pictures a step of `frames` needs; `frames` is 0 if it has no set end.
  [[nodiscard]] int pictures(int frames) const;
  [[nodiscard]] int picture_at(int frame) const;
  /// The temporal envelope times the flicker; 0 on a frame without the layer.
  [[nodiscard]] double gain(int frame, int frames) const;
  /// The windowed pattern, which fills box().
  [[nodiscard]] Image picture(int index, Key key) const;

  /// The statistics of a noise's pictures, window included. See Noise.
  [[nodiscard]] bool is_noise() const { return pattern_->noise() != nullptr; }
  [[nodiscard]] Image variance() const;
  [[nodiscard]] Image covariance_times(Image image) const;
  [[nodiscard]] Image whiten(Image signal) const;

 private:
  void read_fields(Fields& fields, Offset& offset);
  void place_at(Offset offset);
  void check_window(Fields& fields) const;
  [[nodiscard]] int frames_in(int step_frames) const;
  [[nodiscard]] std::shared_ptr<const Image> window_image() const;
  [[nodiscard]] Image windowed(Image image) const;
  [[nodiscard]] Image shifted(Image image) const;

  std::string name_;
  std::string file_;
  Place place_;
  Scale scale_;
  std::shared_ptr<const Pattern> pattern_;
  Window window_;
  std::string window_recipe_;
  Window envelope_;
  Hertz flicker_;
  int delay_ = 0;
  int length_ = 0;
  Box box_;
  Grid grid_;
  double shift_right_ = 0;  // parts of a pixel
  double shift_down_ = 0;
};

/// Reads `x` and `y`.
Offset read_offset(Fields& fields);

}  // namespace dipper
