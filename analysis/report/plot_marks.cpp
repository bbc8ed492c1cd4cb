#include "analysis/report/plot_marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace dipper {
namespace {

using SeriesStyle = Series::Style;
using PaintFill = Drawing::Paint::Fill;

/// Okabe and Ito's colours, which stay distinct with any common colour vision.
constexpr std::array<Drawing::Colour, 7> series_colours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                        0xe69f00, 0x56b4e9, 0x000000};

/// How one series looks. Its place in the palette also sets the shape of its points, and past the
/// palette's end the dashes of its line, so colour is never the only difference.
class SeriesLook {
 public:
  SeriesLook(const Plot& plot, std::size_t index)
      : style_(plot.series[index].style),
        place_(plot.series[index].colour >= 0 ? plot.series[index].colour : index),
        colour_(series_colours[place_ % series_colours.size()]) {
    if (plot.series[index].colour >= 0) return;
    if (style_ == SeriesStyle::faint) colour_ = 0x777777;
    if (style_ == SeriesStyle::mark) colour_ = 0;
  }

  [[nodiscard]] bool has_line() const {
    return style_ == SeriesStyle::joined || style_ == SeriesStyle::line ||
           style_ == SeriesStyle::dashed || style_ == SeriesStyle::faint;
  }
  [[nodiscard]] bool has_bars() const {
    return style_ == SeriesStyle::bars || style_ == SeriesStyle::stacked;
  }
  [[nodiscard]] bool has_points() const { return style_ == SeriesStyle::joined || !has_line(); }

  [[nodiscard]] Drawing::Paint line() const {
    if (style_ == SeriesStyle::faint) return {.colour = colour_, .opacity = 0.45};
    const auto round = static_cast<double>(place_ / series_colours.size());  // NOLINT(*-division)
    return {colour_, 1.8, PaintFill::none, 1, style_ == SeriesStyle::dashed ? 5 : 9 * round};
  }
  [[nodiscard]] Drawing::Paint area(double opacity) const {
    return {colour_, 0, PaintFill::solid, opacity};
  }
  [[nodiscard]] Drawing::Paint error_bar() const {
    return {.colour = style_ == SeriesStyle::bars ? Drawing::text_colour : colour_, .opacity = 0.7};
  }

  void draw_point(Drawing::Point at, double r, std::string tip, Drawing& drawing) const {
    const auto [x, y] = at;
    if (style_ == SeriesStyle::dots)
      return drawing.marks.push_back(Drawing::Disc{at, 1.3, area(0.45), std::move(tip)});
    if (style_ == SeriesStyle::mark) {
      const std::vector<Drawing::Line> cross{{{x - 5, y - 5}, {x + 5, y + 5}},
                                             {{x - 5, y + 5}, {x + 5, y - 5}}};
      drawing.marks.push_back(Drawing::Shape{cross, {0xffffff, 5}, tip});
      return drawing.marks.push_back(Drawing::Shape{cross, {colour_, 2}, std::move(tip)});
    }
    const Drawing::Paint paint =
        style_ == SeriesStyle::hollow ? Drawing::Paint{colour_, 1.3, PaintFill::white} : area(1);
    if (place_ % 4 == 0)
      return drawing.marks.push_back(Drawing::Disc{at, r, paint, std::move(tip)});
    const double s = 0.89 * r;  // the shapes have equal areas
    const double d = 1.25 * r;
    const std::array<Drawing::Line, 3> shapes{
        Drawing::rectangle({x - s, y - s}, {x + s, y + s}),
        Drawing::Line{
            {x, y - 1.55 * r}, {x + 1.35 * r, y + 0.78 * r}, {x - 1.35 * r, y + 0.78 * r}},
        Drawing::Line{{x, y - d}, {x + d, y}, {x, y + d}, {x - d, y}}};
    drawing.marks.push_back(Drawing::Shape{{shapes[place_ % 4 - 1]}, paint, std::move(tip)});
  }

 private:
  SeriesStyle style_;
  std::size_t place_;
  Drawing::Colour colour_;
};

class SeriesPainter {
 public:
  SeriesPainter(const Plot& plot, std::size_t index, const PlotArea& area, Drawing& drawing)
      : plot_(plot),
        series_(plot.series[index]),
        count_(std::min(series_.x.size(), series_.y.size())),
        look_(plot, index),
        area_(area),
        drawing_(drawing) {
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
      const Series& other = plot.series[i];
      const SeriesLook look(plot, i);
      for (const double trials : other.trials) most_trials_ = std::max(most_trials_, trials);
      if (look.has_points())
        most_points_ = std::max(most_points_, static_cast<double>(other.x.size()));
      if (look.has_line() && !other.low.empty()) ++bands_;
    }
    if (series_.style == SeriesStyle::bars) place_bars();
  }

  void draw_band() {
    if (!look_.has_line() || count_ == 1) return;
    std::vector<Drawing::Line> outlines = runs_of(series_.high, &SeriesPainter::is_bounded);
    const std::vector<Drawing::Line> lower = runs_of(series_.low, &SeriesPainter::is_bounded);
    for (std::size_t i = 0; i < outlines.size(); ++i)
      outlines[i].insert(outlines[i].end(), lower[i].rbegin(), lower[i].rend());
    add({std::move(outlines), look_.area(bands_ > 3 ? 0.07 : 0.15)});
  }

  void draw_line() {
    if (series_.style == SeriesStyle::stacked) return draw_stack();
    if (look_.has_line())
      add({runs_of(series_.y, &SeriesPainter::is_shown), look_.line(), series_.name});
    for (std::size_t i = 0; i < count_ && series_.style == SeriesStyle::bars; ++i) {
      if (!is_shown(i)) continue;
      const auto [x, y] = at(i, series_.y);
      add({{Drawing::rectangle({x - bar_width_ / 2, area_.y(0)}, {x + bar_width_ / 2, y})},
           look_.area(1),
           tip(i)});
    }
    Drawing::Shape error_bars{.paint = look_.error_bar()};
    for (std::size_t i = 0; i < count_ && (!look_.has_line() || count_ == 1); ++i) {
      if (is_bounded(i)) error_bars.lines.push_back({at(i, series_.low), at(i, series_.high)});
    }
    add(std::move(error_bars));
  }

  void draw_points() {
    constexpr std::size_t most_points = 2000;
    constexpr std::size_t most_tips = 400;
    constexpr std::size_t line_tips = 48;  // over all of a plot's lines
    if (look_.has_bars()) return;
    const bool visible = look_.has_points() || count_ == 1;
    const std::size_t wanted =
        visible ? most_points : std::max<std::size_t>(line_tips / plot_.series.size(), 3);
    const std::size_t stride = (count_ + wanted - 1) / wanted;
    for (std::size_t i = 0; i < count_; ++i) {
      if (!is_shown(i) || (count_ - 1 - i) % stride != 0) continue;
      if (visible) {
        look_.draw_point(at(i, series_.y), radius(i), count_ <= most_tips ? tip(i) : "", drawing_);
      } else {
        drawing_.marks.push_back(Drawing::Disc{at(i, series_.y), 4, look_.area(0), tip(i)});
      }
    }
  }

 private:
  void draw_stack() {
    const double half = 0.35 * (area_.bottom - area_.top) / area_.up.span();
    const std::vector<double> ends = stack_ends(plot_, series_);
    for (std::size_t i = 0; i < count_; ++i) {
      if (!is_shown(i)) continue;
      const double y = area_.y(series_.y[i]);
      add({{Drawing::rectangle({area_.x(ends[i] - series_.x[i]), y - half},
                               {area_.x(ends[i]), y + half})},
           look_.area(1),
           fmt::format("{}: {} at {}", series_.name, area_.across.text(series_.x[i], 3),
                       area_.up.text(series_.y[i]))});
    }
  }

  void place_bars() {
    double bars = 0;
    double before = 0;
    double gap = (area_.right - area_.left) / 2;
    for (const Series& other : plot_.series) {
      if (other.style != SeriesStyle::bars) continue;
      if (&other == &series_) before = bars;
      ++bars;
      for (std::size_t i = 1; i < other.x.size(); ++i)
        gap = std::min(gap, std::abs(area_.x(other.x[i]) - area_.x(other.x[i - 1])));
    }
    if (!plot_.x.categories.empty()) gap = (area_.right - area_.left) / area_.across.span();
    bar_width_ = 0.8 * gap / bars;
    shift_ = bar_width_ * (before - (bars - 1) / 2);
  }

  [[nodiscard]] bool is_shown(std::size_t i) const {
    return area_.across.can_show(series_.x[i]) && area_.up.can_show(series_.y[i]);
  }
  [[nodiscard]] bool is_bounded(std::size_t i) const {
    return i < std::min(series_.low.size(), series_.high.size()) && is_shown(i) &&
           !std::isnan(series_.low[i]) && !std::isnan(series_.high[i]);
  }
  [[nodiscard]] Drawing::Point at(std::size_t i, const std::vector<double>& heights) const {
    return {area_.x(series_.x[i]) + shift_, area_.y(heights[i])};
  }

  [[nodiscard]] double radius(std::size_t i) const {
    if (i < series_.trials.size() && series_.trials[i] > 0)
      return std::max(5 * std::sqrt(series_.trials[i] / most_trials_), 1.5);
    return std::clamp(0.6 * (area_.right - area_.left) / most_points_, 1.8, 3.3);
  }

  /// Unbroken stretches, without the points that would not show.
  [[nodiscard]] std::vector<Drawing::Line> runs_of(const std::vector<double>& heights,
                                                   bool (SeriesPainter::*has)(std::size_t)
                                                       const) const {
    constexpr double least_step = 1;
    std::vector<Drawing::Line> runs;
    for (std::size_t i = 0; i < count_; ++i) {
      if (!(this->*has)(i)) continue;
      if (i == 0 || !(this->*has)(i - 1)) runs.emplace_back();
      Drawing::Line& run = runs.back();
      const auto is_near = [](Drawing::Point a, Drawing::Point b) {
        return std::abs(a.x - b.x) < least_step && std::abs(a.y - b.y) < least_step;
      };
      if (run.size() > 1 && is_near(run.back(), run[run.size() - 2])) run.pop_back();
      run.push_back(at(i, heights));
    }
    return runs;
  }

  [[nodiscard]] std::string tip(std::size_t i) const {
    std::string text = series_.name.empty() ? "" : series_.name + ": ";
    text += area_.up.text(series_.y[i], 3);
    if (is_bounded(i))
      text += fmt::format(" ({} to {})", area_.up.text(series_.low[i], 3),
                          area_.up.text(series_.high[i], 3));
    text += " at " + area_.across.text(series_.x[i]);
    if (i < series_.trials.size()) text += fmt::format(", n = {}", series_.trials[i]);
    return text;
  }

  void add(Drawing::Shape shape) {
    if (!shape.lines.empty()) drawing_.marks.emplace_back(std::move(shape));
  }

  const Plot& plot_;
  const Series& series_;
  std::size_t count_;
  SeriesLook look_;
  const PlotArea& area_;
  Drawing& drawing_;
  double most_trials_ = 0;
  double most_points_ = 1;
  int bands_ = 0;
  double bar_width_ = 0;
  double shift_ = 0;
};

}  // namespace

void draw_series(const Plot& plot, const PlotArea& area, Drawing& drawing) {
  std::vector<SeriesPainter> painters;
  for (std::size_t i = 0; i < plot.series.size(); ++i)
    painters.emplace_back(plot, i, area, drawing);
  for (const auto layer :
       {&SeriesPainter::draw_band, &SeriesPainter::draw_line, &SeriesPainter::draw_points}) {
    for (SeriesPainter& painter : painters) (painter.*layer)();
  }
}

void draw_series_key(const Plot& plot, std::size_t index, Drawing::Point centre, Drawing& drawing) {
  const SeriesLook look(plot, index);
  const auto [x, y] = centre;
  constexpr double half = series_key_width / 2;
  if (look.has_bars()) {
    return drawing.marks.push_back(
        Drawing::Shape{{Drawing::rectangle({x - 7, y - 5}, {x + 7, y + 5})}, look.area(1)});
  }
  if (look.has_line())
    drawing.marks.push_back(Drawing::Shape{{{{x - half, y}, {x + half, y}}}, look.line()});
  if (look.has_points()) look.draw_point(centre, 3.3, "", drawing);
}

std::vector<double> stack_ends(const Plot& plot, const Series& series) {
  std::vector<double> ends = series.x;
  for (const Series* under = plot.series.data(); under != &series; ++under) {
    for (std::size_t i = 0; under->style == SeriesStyle::stacked && i < ends.size(); ++i) {
      const std::size_t same = std::ranges::find(under->y, series.y.at(i)) - under->y.begin();
      if (same < under->x.size() && std::isfinite(under->x[same])) ends[i] += under->x[same];
    }
  }
  return ends;
}

}  // namespace dipper
