#include <set>

#include "analysis/report/lettering.hpp"
#include "analysis/report/plot_marks.hpp"

namespace dipper {
namespace {

class LegendWriter {
 public:
  LegendWriter(double left, Drawing& drawing)
      : left_(left), pen_{drawing.width, 0}, drawing_(drawing) {}

  /// Adds the names that are not there yet.
  void add(const Plot& plot) {
    // Grey lines all look alike, so different names for them are given only on hover.
    const auto is_grey = [](const Series& series) {
      return series.style == Series::Style::faint && series.colour < 0;
    };
    std::set<std::string> grey_names;
    for (const Series& series : plot.series) {
      if (is_grey(series) && !series.name.empty()) grey_names.insert(series.name);
    }
    const bool many_grey = grey_names.size() > 1;
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
      const Series& series = plot.series[i];
      if (!series.x.empty() && !(many_grey && is_grey(series)) && is_new(series.name))
        draw_series_key(plot, i, write(series.name), drawing_);
    }
    for (const Guide& guide : plot.guides) {
      if (!is_new(guide.name)) continue;
      const auto [x, y] = write(guide.name);
      const auto [across, down] =
          guide.at == Guide::At::x ? Drawing::Point{0, 7} : Drawing::Point{series_key_width / 2, 0};
      drawing_.marks.push_back(
          Drawing::Shape{{{{x - across, y - down}, {x + across, y + down}}}, guide_paint});
    }
  }

  [[nodiscard]] double height() const { return pen_.y; }

 private:
  bool is_new(const std::string& name) { return !name.empty() && named_.insert(name).second; }

  /// Gives the centre of the sample that goes beside the name.
  Drawing::Point write(const std::string& name) {
    constexpr double text_start = series_key_width + 5;
    constexpr double half_line = Drawing::line_height / 2;
    const double right = drawing_.width;
    const std::vector<std::string> lines = wrap_label(name, right - left_ - text_start, 2);
    const double length = lines.size() == 1 ? text_start + label_width(lines[0]) : right;
    if (pen_.x + length > right) pen_ = {left_, pen_.y + Drawing::line_height + 1};
    const Drawing::Point key{pen_.x + series_key_width / 2, pen_.y - half_line};
    for (const std::string& line : lines) {
      if (&line != lines.data()) pen_.y += Drawing::line_height;
      drawing_.marks.push_back(
          Drawing::Label{{pen_.x + text_start, pen_.y - half_line + Drawing::baseline_drop},
                         line,
                         Drawing::Label::Anchor::start});
    }
    pen_.x += length + 10;
    return key;
  }

  double left_;
  Drawing::Point pen_;
  Drawing& drawing_;
  std::set<std::string> named_;
};

}  // namespace

double draw_legend(const Plot& plot, double left, Drawing& drawing) {
  LegendWriter legend(left, drawing);
  legend.add(plot);
  return legend.height();
}

Drawing draw_legend(const Panels& panels, double width) {
  Drawing drawing{.width = width};
  LegendWriter legend(8, drawing);
  for (const Panels::Panel& panel : panels.panels) legend.add(panel.plot);
  drawing.height = legend.height() + 2;
  return drawing;
}

}  // namespace dipper
