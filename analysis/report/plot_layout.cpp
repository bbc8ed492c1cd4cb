// A plot's axes and labels. Margins grow to hold the text, so none overlaps or is cut off.
#include <algorithm>
#include <cmath>

#include "analysis/report/lettering.hpp"
#include "analysis/report/plot_marks.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

using LabelAnchor = Drawing::Label::Anchor;
using AxisTicks = std::vector<AxisScale::Tick>;

constexpr double label_line = Drawing::line_height;
constexpr Drawing::Paint axis_paint{0x555555};

AxisScale fitted_scale(const Plot& plot, Guide::At which) {
  const bool across = which == Guide::At::x;
  const Axis& axis = across ? plot.x : plot.y;
  if (plot.heat_map)
    return {axis,
            cell_edges(across ? plot.heat_map->x : plot.heat_map->y, axis),
            {},
            AxisScale::Ends::exact};
  std::vector<double> values;
  std::vector<double> bounds;
  const auto append = [](std::vector<double>& to, const std::vector<double>& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  for (const Series& series : plot.series) {
    if (series.style == Series::Style::stacked && across) {
      values.push_back(0);
      append(values, stack_ends(plot, series));
    }
    append(values, across ? series.x : series.y);
    if (series.style == Series::Style::bars && across) append(values, cell_edges(series.x, axis));
    if (across) continue;
    if (series.style == Series::Style::bars && !axis.logarithmic) values.push_back(0);
    append(bounds, series.low);
    append(bounds, series.high);
  }
  for (const Guide& guide : plot.guides) {
    if (guide.at == which) values.push_back(guide.value);
  }
  return {axis, values, bounds};
}

double plot_width(const Plot& plot, bool is_panel) {
  if (!is_panel) return 420;
  return plot.heat_map ? 340 : 250;
}

class PlotLayout {
 public:
  /// A plot with a title is a panel.
  PlotLayout(const Plot& plot, const std::string* title)
      : plot_(plot),
        title_(title),
        area_{fitted_scale(plot, Guide::At::x), fitted_scale(plot, Guide::At::y),
              !plot.y.categories.empty()},
        width_(plot_width(plot, title != nullptr)),
        height_(axes_height()) {
    drawing_.width = width_;
    if (plot.heat_map)
      heat_.emplace(plot.heat_map->scale, plot.heat_map->values, std::vector<double>(),
                    AxisScale::Ends::exact);
    place_sides();
    if (plot.equal_axes) make_axes_equal();
  }

  Drawing draw() {
    area_.top = draw_head() + 12;
    area_.bottom = area_.top + height_;
    if (heat_) draw_heat();
    draw_upright_axis(area_.up, area_.left, -1);
    draw_upright_title(plot_.y.label, 2);
    double below = draw_level_axis();
    for (const Guide& guide : plot_.guides) draw_guide(guide);
    add_lines({{{area_.left, area_.top}, {area_.left, area_.bottom}, {area_.right, area_.bottom}}},
              axis_paint);
    draw_series(plot_, area_, drawing_);
    for (std::string& line : wrap_label(plot_.x.label, area_.right - area_.left, 3))
      add_label({{(area_.left + area_.right) / 2, below += label_line}, std::move(line)});
    drawing_.height = below + 7;
    return std::move(drawing_);
  }

 private:
  static constexpr double bar_gap = 10;
  static constexpr double bar_width = 12;

  [[nodiscard]] double widest_tick_label() const { return 0.42 * width_; }
  [[nodiscard]] double widest_label(const AxisTicks& ticks) const {
    double widest = 0;
    for (const AxisScale::Tick& tick : ticks) widest = std::max(widest, label_width(tick.label));
    return std::min(widest, widest_tick_label());
  }
  [[nodiscard]] double title_room(const std::string& title) const {
    return label_line * static_cast<double>(wrap_label(title, height_, 3).size());
  }

  [[nodiscard]] double axes_height() const {
    constexpr double tallest = 900;
    constexpr double least_of_a_list = 48;
    const double share = plot_.equal_axes ? 0.72 : title_ == nullptr ? 0.52 : 0.56;
    const bool is_list = area_.reads_down && plot_.y.label.empty();
    std::size_t lines = 0;
    for (const std::string& name : plot_.y.categories)
      lines = std::max(lines, wrap_label(name, widest_tick_label(), 2).size());
    const double row = static_cast<double>(lines) * label_line + (is_list ? 8 : 4);
    return std::clamp(row * static_cast<double>(plot_.y.categories.size()),
                      is_list ? least_of_a_list : share * width_, tallest);
  }

  void place_sides() {
    area_.left = title_room(plot_.y.label) + widest_label(area_.up.ticks()) + 16;
    area_.right = width_ - 16;
    if (heat_)
      area_.right -= bar_gap + bar_width + widest_label(heat_->ticks()) +
                     title_room(plot_.heat_map->scale.label);
  }

  /// Widening the upright axis changes its labels, and so the room that is left for the other.
  void make_axes_equal() {
    const auto scale = [&] {
      return std::max(area_.across.span() / (area_.right - area_.left), area_.up.span() / height_);
    };
    area_.up.widen_to(scale() * height_);
    place_sides();
    const double units_per_pixel = scale();
    height_ = area_.up.span() / units_per_pixel;
    area_.across.widen_to(units_per_pixel * (area_.right - area_.left));
  }

  /// A panel's title, or else the legend. Gives its height.
  double draw_head() {
    if (title_ == nullptr) return draw_legend(plot_, std::min(area_.left, 56.0), drawing_);
    // Every panel has room for two lines, so that the axes of a row line up.
    const std::vector<std::string> lines = wrap_label(*title_, width_ - 12, 3);
    double baseline = lines.size() < 2 ? label_line : 0;
    for (const std::string& line : lines) add_label({{width_ / 2, baseline += label_line}, line});
    return baseline;
  }

  void draw_heat() {
    const double left = area_.right + bar_gap;
    draw_heat_map(*plot_.heat_map, *heat_, plot_, area_, left, left + bar_width, drawing_);
    draw_upright_axis(*heat_, left + bar_width, 1);
    const std::string& title = plot_.heat_map->scale.label;
    draw_upright_title(title, width_ - title_room(title) - 2);
  }

  /// `side` is -1 for ticks and labels to the left of `x`, and 1 for the right.
  void draw_upright_axis(const AxisScale& scale, double x, double side) {
    std::vector<Drawing::Line> marks;
    std::vector<Drawing::Line> grid;
    const AxisTicks ticks = scale.ticks();
    const int most_lines = height_ / static_cast<double>(ticks.size()) > 2 * label_line ? 2 : 1;
    double last = -height_;
    for (const AxisScale::Tick& tick : ticks) {
      const double y = side < 0 ? area_.y(tick.value)
                                : std::lerp(area_.bottom, area_.top, scale.share(tick.value));
      marks.push_back({{x, y}, {x + side * (tick.label.empty() ? 2.5 : 5), y}});
      if (tick.label.empty() || std::abs(y - last) < label_line) continue;
      if (!heat_ && !area_.reads_down) grid.push_back({{area_.left, y}, {area_.right, y}});
      const auto lines = wrap_label(tick.label, widest_tick_label(), most_lines);
      double middle = y - label_line * (static_cast<double>(lines.size()) + 1) / 2;
      for (const std::string& line : lines)
        add_label({{x + side * 8, (middle += label_line) + Drawing::baseline_drop},
                   line,
                   side < 0 ? LabelAnchor::end : LabelAnchor::start});
      last = y;
    }
    add_lines(std::move(grid), {0xe8e8e8});
    add_lines(std::move(marks), axis_paint);
  }

  void draw_upright_title(const std::string& title, double left) {
    for (std::string& line : wrap_label(title, height_, 3)) {
      add_label({{left + 12, (area_.top + area_.bottom) / 2},
                 std::move(line),
                 LabelAnchor::middle,
                 true});
      left += label_line;
    }
  }

  /// Whether the names of the categories fit side by side with no word broken.
  [[nodiscard]] bool categories_fit(double slot) const {
    return std::ranges::all_of(plot_.x.categories, [&](const std::string& name) {
      return join(wrap_label(name, slot, 3), " ") == trim(one_line(name));
    });
  }

  /// Gives how far down its labels reach.
  double draw_level_axis() {
    const bool named = !plot_.x.categories.empty();
    const double slot = named ? (area_.right - area_.left) / area_.across.span() - 4 : width_;
    const bool upwards = !categories_fit(slot);
    std::vector<Drawing::Line> marks;
    double taken = 0;  // a label that would touch the one before, or the edge, is left out
    double depth = 0;
    for (const AxisScale::Tick& tick : area_.across.ticks()) {
      const double x = area_.x(tick.value);
      marks.push_back({{x, area_.bottom}, {x, area_.bottom + (tick.label.empty() ? 2.5 : 5)}});
      const std::vector<std::string> lines =
          upwards ? wrap_label(tick.label, widest_tick_label(), slot < 2 * label_line ? 1 : 2)
                  : wrap_label(tick.label, slot, 3);
      double length = 0;
      for (const std::string& line : lines) length = std::max(length, label_width(line));
      const double stack = label_line * static_cast<double>(lines.size());
      const double half = (upwards ? stack : length + 3) / 2;
      if (lines.empty() || x - half < taken || x + half > width_) continue;
      double offset = 0;
      for (const std::string& line : lines) {
        add_label(upwards ? Drawing::Label{{x - half + offset + 12.5, area_.bottom + 8},
                                           line,
                                           LabelAnchor::end,
                                           true}
                          : Drawing::Label{{x, area_.bottom + 21 + offset}, line});
        offset += label_line;
      }
      taken = x + half;
      depth = std::max(depth, upwards ? length : stack);
    }
    add_lines(std::move(marks), axis_paint);
    return area_.bottom + 8 + depth;
  }

  void draw_guide(const Guide& guide) {
    const bool upright = guide.at == Guide::At::x;
    const AxisScale& scale = upright ? area_.across : area_.up;
    if (!scale.can_show(guide.value)) return;
    const double x = area_.x(guide.value);
    const double y = area_.y(guide.value);
    drawing_.marks.push_back(
        Drawing::Shape{{upright ? Drawing::Line{{x, area_.top}, {x, area_.bottom}}
                                : Drawing::Line{{area_.left, y}, {area_.right, y}}},
                       guide_paint,
                       (guide.name.empty() ? "" : guide.name + ": ") + scale.text(guide.value)});
  }

  void add_label(Drawing::Label label) { drawing_.marks.emplace_back(std::move(label)); }
  void add_lines(std::vector<Drawing::Line> lines, const Drawing::Paint& paint) {
    if (!lines.empty()) drawing_.marks.push_back(Drawing::Shape{std::move(lines), paint});
  }

  const Plot& plot_;
  const std::string* title_;
  PlotArea area_;
  std::optional<AxisScale> heat_;
  double width_;
  double height_;  // inside the axes
  Drawing drawing_;
};

}  // namespace

Drawing draw(const Plot& plot) {
  return PlotLayout(plot, nullptr).draw();
}

Drawing draw(const Panels::Panel& panel) {
  return PlotLayout(panel.plot, &panel.title).draw();
}

}  // namespace dipper
