#include "stimuli/layer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/text.hpp"
#include "stimuli/geometry.hpp"
#include "stimuli/image_cache.hpp"

namespace dipper {
namespace {

constexpr double full_gain = 0.999;

/// Where a pattern is drawn, along one axis.
struct AxisPlacement {
  int first;
  int count;
  double centre;     // from the first pixel
  double shift = 0;  // the part of a pixel by which the drawing is then moved
};

/// A hard-edged shape is drawn where symmetry makes its centre of mass exact, and then moved: the
/// shares of the pixels that it covers would keep its area, but not its centre of mass.
AxisPlacement place_covered(double position, double size) {
  constexpr double rounding = 1e-6;
  // A shape of exactly 2, 4, 6... pixels is centred between two of them, so that its edges are
  // sharp. Any other keeps its exact position, so that shapes of different sizes line up.
  const bool even = std::abs(std::remainder(size, 2)) < rounding;
  const double pixel = std::floor(position + rounding);
  const double centre = pixel - (even ? 0.5 : 0);
  const auto first = static_cast<int>(std::floor(centre - size / 2 + 0.5 + rounding));
  const auto last = static_cast<int>(std::ceil(centre + size / 2 - 0.5 - rounding));
  return {first, last - first + 1, centre - first,
          position - pixel > rounding ? position - pixel : 0};
}

/// For a pattern `size` across whose centre is at `position`.
AxisPlacement place_on_axis(double position, double size, Footprint::Fit fit) {
  if (fit == Footprint::Fit::covered) return place_covered(position, size);
  const int whole = whole_pixels(size);
  const double nearest = std::round(position);
  const int first = static_cast<int>(nearest) - whole / 2;
  return {first, whole, (fit == Footprint::Fit::sampled ? position : nearest) - first};
}

/// The ellipse that a window fills, in pixels.
struct Aperture {
  Grid grid;  // about the window's centre
  double half_width;
  double half_height;
  Orientation orientation;
};

Aperture aperture_of(const Pattern& pattern, Grid grid) {
  const auto* turned = dynamic_cast<const TurnedPattern*>(&pattern);
  if (turned == nullptr) return {grid, grid.width / 2.0, grid.height / 2.0, Orientation()};
  grid.centre_column = (grid.width - 1) / 2.0;
  grid.centre_row = (grid.height - 1) / 2.0;
  return {grid, turned->upright().width / 2, turned->upright().height / 2, turned->orientation()};
}

}  // namespace

Offset read_offset(Fields& fields) {
  constexpr Range on_screen{-1000, 1000};
  return {fields.get<Degrees>({"x", "To the right of the screen's centre.", "0 deg", on_screen}),
          fields.get<Degrees>({"y", "Above the screen's centre.", "0 deg", on_screen})};
}

std::shared_ptr<const Layer> Layer::read(const Node& node, std::string name, Offset offset,
                                         const StimulusContext& context, const Scale& scale,
                                         Mistakes& mistakes) {
  auto chosen = choose_kind(node, pattern_kinds(), "stimulus", scale, mistakes);
  if (!chosen) return nullptr;
  Fields& fields = chosen->fields;
  auto layer = std::make_shared<Layer>();
  layer->name_ = std::move(name);
  if (const Node* file = node.find("file")) layer->file_ = file->text;
  layer->place_ = node.place;
  layer->scale_ = scale;
  mistakes.collect([&] { layer->pattern_ = pattern_kinds()[chosen->index].read(fields, context); });
  layer->read_fields(fields, offset);
  fields.finish();
  if (!fields.sound()) return nullptr;
  layer->place_at(offset);
  layer->check_window(fields);
  return fields.sound() ? layer : nullptr;
}

Description Layer::describe_fields() {
  return describe("every stimulus", "Each kind of stimulus also takes these.", [](Fields& fields) {
    Offset offset;
    Layer().read_fields(fields, offset);
  });
}

void Layer::read_fields(Fields& fields, Offset& offset) {
  const auto read_window = [&](const Node& node, WindowDomain domain) {
    return read_kind(node, window_kinds(), "window", fields.scale(), fields.mistakes(), domain)
        .value_or(Window{});
  };
  const Offset own = read_offset(fields);
  offset.x.value += own.x.value;
  offset.y.value += own.y.value;
  const auto window = fields.get<Node>(
      {"window", "A window in space; round, or an ellipse in an oblong layer.", "none"});
  window_ = read_window(window, WindowDomain::space);
  window_recipe_ = to_json(window);
  envelope_ = read_window(
      fields.get<Node>({"envelope",
                        "A window in time, over the frames that show it; its sizes are durations.",
                        "none"}),
      WindowDomain::time);
  flicker_ = fields.get<Hertz>(
      {"flicker", "Counterphase flicker: contrast follows a cosine from the layer's onset.", "0 Hz",
       not_negative});
  check_rate(flicker_, "flicker", "the flicker", fields);
  delay_ = whole_frames(
      fields.get<Seconds>({"delay", "From the step's onset to the layer's.", "0 s", {0, 3600}}),
      "delay", fields);
  const auto length =
      fields.maybe<Seconds>({"for",
                             "How long the layer stays. The default is to the step's end.",
                             required,
                             {0, 3600, true}});
  length_ = whole_frames(length.value_or(Seconds{}), "for", fields);
}

void Layer::check_window(Fields& fields) const {
  if (!window_) return;
  const double pixel = 1 / scale_.pixels_per_degree;
  const Aperture aperture = aperture_of(*pattern_, grid_);
  const double reach = std::min(aperture.half_width, aperture.half_height) * pixel;
  if (window_(0, reach + pixel / 2) < full_gain) {
    fields.mistake(
        "window",
        "the window's edge is wider than half the layer, so the contrast would never be reached",
        "Narrow the edge, or enlarge the layer");
  } else if (window_(pixel / 2, reach) < 0.5) {
    fields.mistake("window", "the window is narrower than a pixel of the station",
                   "Widen it, or sit further from the screen");
  }
}

void Layer::check_step(int frames, const Place& step, Mistakes& mistakes) const {
  const int shown = frames_in(frames);
  const double half = scale_.duration(shown + 1).value / 2;
  if (frames > 0 && delay_ + std::max(length_, 1) > frames) {
    mistakes.add(step,
                 fmt::format("{} needs {} with its delay, and the step has {}", quote(name_),
                             count_of(delay_ + std::max(length_, 1), "frame"), frames),
                 "Lengthen the step, or shorten the layer's `delay` or `for`");
  } else if (shown == 0 && (envelope_ || pictures(0) == 0)) {
    mistakes.add(step,
                 fmt::format("{} {}, so it needs a known length", quote(name_),
                             envelope_ ? "has an envelope" : "never repeats itself"),
                 "Give the step a `timeout`, or the layer a `for`");
  } else if (envelope_ && envelope_(0, half) < full_gain) {
    mistakes.add(step,
                 fmt::format("the envelope of {} has an edge longer than half of its {}, so the "
                             "contrast would never be reached",
                             quote(name_), count_of(shown, "frame")),
                 "Shorten the edge, or lengthen the step");
  }
}

/// The frames that show the layer; 0 if they have no set end.
int Layer::frames_in(int step_frames) const {
  return length_ > 0 ? length_ : std::max(0, step_frames - delay_);
}

void Layer::place_at(Offset offset) {
  const Footprint footprint = pattern_->footprint();
  const AxisPlacement across =
      place_on_axis(scale_.pixels(offset.x), footprint.width, footprint.fit);
  const AxisPlacement down =
      place_on_axis(-scale_.pixels(offset.y), footprint.height, footprint.fit);
  grid_ = {across.count, down.count, across.centre, down.centre};
  shift_right_ = across.shift;
  shift_down_ = down.shift;
  box_ = {across.first, down.first, across.count + (across.shift > 0 ? 1 : 0),
          down.count + (down.shift > 0 ? 1 : 0)};
}

/// By linear interpolation, which keeps the sum and moves the centre of mass exactly.
Image Layer::shifted(Image image) const {
  if (shift_right_ == 0 && shift_down_ == 0) return image;
  Image moved(box_.width, box_.height);
  for (const int y : {0, 1}) {
    for (const int x : {0, 1}) {
      const double share =
          (x == 1 ? shift_right_ : 1 - shift_right_) * (y == 1 ? shift_down_ : 1 - shift_down_);
      add(moved, {0, 0, box_.width, box_.height}, image, {x, y, image.width(), image.height()},
          static_cast<float>(share));
    }
  }
  return moved;
}

int Layer::pictures(int frames) const {
  const auto [hold, loop] = motion();
  if (hold == 0) return 1;
  const int shown = frames_in(frames);
  const int needed = shown > 0 ? (shown + hold - 1) / hold : loop;
  return loop > 0 ? std::min(needed, loop) : needed;
}

int Layer::picture_at(int frame) const {
  const auto [hold, loop] = motion();
  if (hold == 0) return 0;
  const int own = std::max(0, length_ > 0 ? std::min(frame - delay_, length_ - 1) : frame - delay_);
  return loop > 0 ? own / hold % loop : own / hold;
}

double Layer::gain(int frame, int frames) const {
  frame -= delay_;
  if (frame < 0 || (length_ > 0 && frame >= length_)) return 0;
  double gain = 1;
  if (flicker_.value > 0) {
    gain = std::cos(2 * std::numbers::pi * flicker_.value * scale_.duration(frame).value);
  }
  if (envelope_) {  // sampled at the middle of each frame
    const double half = scale_.duration(frames_in(frames)).value / 2;
    gain *= envelope_(std::abs((frame + 0.5) / scale_.refresh - half), half);
  }
  return gain;
}

Image Layer::picture(int index, Key key) const {
  return shifted(windowed(pattern_->draw(grid_, index, key)));
}

Image Layer::variance() const {
  return windowed(windowed(pattern_->noise()->variance()));
}

Image Layer::covariance_times(Image image) const {
  return windowed(pattern_->noise()->covariance_times(windowed(std::move(image))));
}

Image Layer::whiten(Image signal) const {
  if (!window_) return pattern_->noise()->whiten(signal);
  Image inverse = *window_image();
  for (float& gain : inverse.pixels()) gain = 1 / std::max(gain, 1e-3F);
  Image whitened = pattern_->noise()->whiten(signal *= inverse);
  return std::move(whitened *= inverse);
}

std::shared_ptr<const Image> Layer::window_image() const {
  const double per_degree = scale_.pixels_per_degree;
  const Aperture aperture = aperture_of(*pattern_, grid_);
  const Grid& grid = aperture.grid;
  const std::string recipe =
      fmt::format("window {} {} {} {} {} {} {} {} {}", window_recipe_, per_degree, grid.width,
                  grid.height, grid.centre_column, grid.centre_row, aperture.half_width,
                  aperture.half_height, aperture.orientation.angle().value);
  return cached_image(recipe, [&] {
    return grid.sample([&](double x, double y) {
      const double distance = std::sqrt(x * x + y * y);
      const double across = aperture.orientation.across(x, y) / aperture.half_width;
      const double along = aperture.orientation.along(x, y) / aperture.half_height;
      const double share = std::sqrt(across * across + along * along);
      const double reach =
          share > 0 ? distance / share : std::min(aperture.half_width, aperture.half_height);
      return window_(distance / per_degree, reach / per_degree);
    });
  });
}

Image Layer::windowed(Image image) const {
  if (window_) image *= *window_image();
  return image;
}

}  // namespace dipper
