#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/report/plot_marks.hpp"

namespace dipper {
namespace {

/// Viridis at even steps. Its lightness only rises, so it also reads in grey.
constexpr std::array<Drawing::Colour, 9> heat_colours{
    0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};

Drawing::Colour heat_colour(double share) {
  const double place = share * (heat_colours.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(place), heat_colours.size() - 2);
  Drawing::Colour mixed = 0;
  for (const int shift : {16, 8, 0}) {
    const auto channel = [&](std::size_t i) { return (heat_colours[i] >> shift) & 0xff; };
    const double level =
        std::lerp(channel(below), channel(below + 1), place - static_cast<double>(below));
    mixed |= static_cast<Drawing::Colour>(std::lround(level)) << shift;
  }
  return mixed;
}

}  // namespace

std::vector<double> cell_edges(const std::vector<double>& centres, const Axis& axis) {
  if (centres.empty()) return {};
  if (centres.size() == 1) {
    return axis.logarithmic ? std::vector{centres[0] / 2, centres[0] * 2}
                            : std::vector{centres[0] - 0.5, centres[0] + 0.5};
  }
  const auto between = [&](double a, double b, double share) {
    return axis.logarithmic ? a * std::pow(b / a, share) : std::lerp(a, b, share);
  };
  std::vector<double> edges{between(centres[0], centres[1], -0.5)};
  for (std::size_t i = 1; i < centres.size(); ++i)
    edges.push_back(between(centres[i - 1], centres[i], 0.5));
  edges.push_back(between(centres[centres.size() - 2], centres.back(), 1.5));
  return edges;
}

void draw_heat_map(const HeatMap& map, const AxisScale& scale, const Plot& plot,
                   const PlotArea& area, double bar_left, double bar_right, Drawing& drawing) {
  // Values fall into bands, as between contours. A band is one shape, however fine the grid.
  constexpr int band_count = 20;
  std::vector<Drawing::Shape> bands;
  for (int i = 0; i < band_count; ++i) {
    const double low = 1.0 * i / band_count;
    const double high = (i + 1.0) / band_count;
    // The outline closes the hairlines that smoothing leaves between neighbours.
    bands.push_back(
        {{Drawing::rectangle({bar_left, std::lerp(area.bottom, area.top, low)},
                             {bar_right, std::lerp(area.bottom, area.top, high)})},
         {heat_colour((low + high) / 2), 0.6, Drawing::Paint::Fill::solid},
         fmt::format("{}: {} to {}", map.scale.label, scale.text(scale.value_at(low), 3),
                     scale.text(scale.value_at(high), 3))});
  }
  const std::vector<double> xs = cell_edges(map.x, plot.x);
  const std::vector<double> ys = cell_edges(map.y, plot.y);
  const auto band_at = [&](std::size_t row, std::size_t column) {
    const std::size_t cell = row * map.x.size() + column;
    if (cell >= map.values.size() || std::isnan(map.values[cell])) return -1;
    return std::min(static_cast<int>(band_count * scale.share(map.values[cell])), band_count - 1);
  };
  for (std::size_t row = 0; row < map.y.size(); ++row) {
    for (std::size_t from = 0, to = 0; from < map.x.size(); from = to) {
      const int band = band_at(row, from);
      while (to < map.x.size() && band_at(row, to) == band) ++to;
      if (band < 0 || std::isnan(xs[from] + xs[to] + ys[row] + ys[row + 1])) continue;
      bands[band].lines.push_back(Drawing::rectangle({area.x(xs[from]), area.y(ys[row])},
                                                     {area.x(xs[to]), area.y(ys[row + 1])}));
    }
  }
  drawing.marks.insert(drawing.marks.end(), bands.begin(), bands.end());
}

}  // namespace dipper
