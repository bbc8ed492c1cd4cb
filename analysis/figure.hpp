#pragma once

// Figures as data. analysis/report/ draws them, so an analysis needs no drawing code.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/image.hpp"
#include "core/statistics.hpp"
#include "core/units.hpp"

namespace dipper {

struct Axis {
  std::string label;  ///< with its unit
  bool logarithmic = false;
  bool whole_numbers = false;
  /// Values that the axis must reach, such as 0, beside those of the data.
  std::vector<double> includes;
  /// Names for the places 0, 1, 2 and so on, which are then the only ticks.
  std::vector<std::string> categories;
  bool percent = false;  ///< the values are fractions, and 0.05 is written as 5%
  double times = 1;      ///< from the values' unit to the label's, as from degrees to arcseconds

  /// Labelled with its unit, and in percent for a fraction.
  static Axis of(std::string label, Unit unit, bool logarithmic = false);
};

struct Series {
  enum class Style {
    points,   ///< with error bars
    joined,   ///< points on a line, with a band
    line,     ///< with a band
    dashed,   ///< a reference, such as the ideal
    hollow,   ///< open points with error bars, such as wrong answers or a second set of data
    faint,    ///< a thin line, such as one subject among many; grey unless it has a colour
    dots,     ///< a cloud of small points, such as samples
    bars,     ///< from 0, with error bars; several series stand side by side
    stacked,  ///< level bars laid end to end: x is a length, and y a place among y's categories
    mark,     ///< a cross, such as the best fit on a heat map
  };

  std::string name;  ///< empty to stay out of the legend
  Style style = Style::joined;
  /// A place in the palette, to pair data with their fit. By default it is the series' own place.
  int colour = -1;
  std::vector<double> x;    ///< in any order: a line follows it, so it can draw an ellipse
  std::vector<double> y;    ///< NaN breaks a line
  std::vector<double> low;  ///< both empty if there is no interval
  std::vector<double> high;
  /// The trials behind each point, which set its area. It may be empty.
  std::vector<double> trials;

  void add(double at, double value) {
    x.push_back(at);
    y.push_back(value);
  }
  void add(double at, const Interval& value) {
    add(at, value.value);
    low.push_back(value.low);
    high.push_back(value.high);
  }
};

/// A value at each point of a grid, such as an error surface.
struct HeatMap {
  Axis scale;             ///< of the colours; `label`, `logarithmic` and `includes` count
  std::vector<double> x;  ///< the cells' centres, rising
  std::vector<double> y;
  std::vector<double> values;  ///< x.size() of them for y[0], then for y[1]; NaN is left blank
};

/// A thin line right across a plot, such as chance or the start of a phase.
struct Guide {
  enum class At { x, y };
  At at = At::y;
  double value = 0;
  std::string name;  ///< for the legend; it may be empty
};

struct Plot {
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Guide> guides;
  std::optional<HeatMap> heat_map;  ///< under the series; the axes then end at its edges
  bool equal_axes = false;          ///< a unit is as long on both, so that a circle is round
};

/// Small plots side by side, under one legend. A name should have the same colour in each.
struct Panels {
  struct Panel {
    std::string title;
    Plot plot;
  };
  std::vector<Panel> panels;
};

/// Pictures side by side.
struct Gallery {
  struct Picture {
    std::string label;
    Image image;
    double full_scale = 0;  ///< the value shown as white; 0 for the image's own peak
  };
  std::vector<Picture> pictures;
};

struct Figure {
  std::string title;  ///< without a full stop; it also names the figure's files
  std::string caption;
  std::variant<Plot, Gallery, Panels> content;
};

}  // namespace dipper
