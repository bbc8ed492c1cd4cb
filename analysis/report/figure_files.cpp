#include "analysis/report/figure_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/report/drawing.hpp"
#include "analysis/report/outline.hpp"
#include "core/csv.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Safe as part of a file's name on any system, whatever the text.
std::string file_name_part(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string part;
  for (const char letter : lower(text.substr(0, longest))) {
    const bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (kept || (!part.empty() && part.back() != '-')) part += kept ? letter : '-';
  }
  if (!part.empty() && part.back() != '-') part += '-';
  return part;
}

class FigureCsv {
 public:
  void operator()(const Plot& plot) {
    out = columns;
    add_plot("", plot);
  }

  void operator()(const Panels& panels) {
    out = columns;
    for (const Panels::Panel& panel : panels.panels) add_plot(panel.title, panel.plot);
  }

  void operator()(const Gallery& gallery) {
    int widest = 0;
    for (const Gallery::Picture& picture : gallery.pictures)
      widest = std::max(widest, picture.image.width());
    out = "picture,label,row";
    for (int x = 1; x <= widest; ++x) out += fmt::format(",column_{}", x);
    out += '\n';
    for (std::size_t i = 0; i < gallery.pictures.size(); ++i) {
      const Image& image = gallery.pictures[i].image;
      for (int y = 0; y < image.height(); ++y) {
        out += std::to_string(i + 1) + ',';
        add_text(gallery.pictures[i].label);
        out += std::to_string(y + 1);
        for (const float pixel : image.row(y))
          fmt::format_to(std::back_inserter(out), ",{}", pixel);
        out.append(widest - image.width(), ',') += '\n';
      }
    }
  }

  std::string out;

 private:
  static constexpr std::string_view columns =
      "panel,series,x_axis,y_axis,x,y,low,high,trials,value\n";

  void add_text(std::string_view text) {
    append_csv_text(out, text);
    out += ',';
  }

  /// In the unit that the axis's label names.
  static std::string number_at(const std::vector<double>& values, std::size_t i,
                               const Axis& axis = {}) {
    return i < values.size() && !std::isnan(values[i]) ? fmt::format("{}", axis.times * values[i])
                                                       : "";
  }

  void add_place(const Axis& axis, double place) {
    if (place >= 0 && place < static_cast<double>(axis.categories.size()) - 0.5)
      return add_text(axis.categories[std::lround(place)]);
    out += number_at({place}, 0, axis) + ',';
  }

  void add_plot(const std::string& panel, const Plot& plot) {
    const auto start_row = [&](const std::string& series, double x, double y) {
      for (const std::string* text : {&panel, &series, &plot.x.label, &plot.y.label})
        add_text(*text);
      add_place(plot.x, x);
      add_place(plot.y, y);
    };
    for (const Series& series : plot.series) {
      const std::string name = series.name.empty()
                                   ? fmt::format("series {}", &series - plot.series.data() + 1)
                                   : series.name;
      for (std::size_t i = 0; i < std::min(series.x.size(), series.y.size()); ++i) {
        start_row(name, series.x[i], series.y[i]);
        out += fmt::format("{},{},{},\n", number_at(series.low, i, plot.y),
                           number_at(series.high, i, plot.y), number_at(series.trials, i));
      }
    }
    for (const Guide& guide : plot.guides) {
      const bool upright = guide.at == Guide::At::x;
      start_row(guide.name.empty() ? "guide" : guide.name, upright ? guide.value : std::nan(""),
                upright ? std::nan("") : guide.value);
      out += ",,,\n";
    }
    if (!plot.heat_map) return;
    const HeatMap& map = *plot.heat_map;
    for (std::size_t i = 0; i < map.x.size() * map.y.size(); ++i) {
      start_row(map.scale.label, map.x[i % map.x.size()], map.y[i / map.x.size()]);
      out += ",,," + number_at(map.values, i, map.scale) + '\n';
    }
  }
};

}  // namespace

std::vector<NamedFigure> named_figures(std::span<const Cohort> cohorts) {
  std::vector<NamedFigure> all;
  std::set<std::string> taken;
  for (const Cohort& cohort : cohorts) {
    const bool plain = cohorts.size() == 1 && cohort.subjects.front().source == DataSource::human;
    const std::string prefix = plain ? "" : file_name_part(cohort_label(cohorts, cohort));
    const auto add = [&](const std::string& part, std::vector<Figure> figures) {
      for (Figure& figure : figures) {
        std::string stem = prefix + file_name_part(part) + file_name_part(figure.title);
        stem.pop_back();
        std::string name = stem;
        for (int i = 2; !taken.insert(name).second; ++i) name = fmt::format("{}-{}", stem, i);
        all.push_back({name, std::move(figure)});
      }
    };
    Outline outline = outline_of(cohort);
    add("stimuli", std::move(outline.stimulus_figures));
    add("all subjects", figures_of(outline.group_results));
    add("all subjects", std::move(outline.overview_figures));
    for (const Outline::Subject& subject : outline.subjects)
      add("subject " + subject.data->subject, figures_of(subject.results));
    add("quality", std::move(outline.quality_figures));
  }
  return all;
}

std::string to_csv(const Figure& figure) {
  FigureCsv csv;
  std::visit(csv, figure.content);
  return std::move(csv.out);
}

void write_figure_files(const NamedFigure& named, const std::string& folder) {
  const Figure& figure = named.figure;
  const Drawing drawing =
      std::visit([](const auto& content) { return draw(content); }, figure.content);
  const std::string stem = folder + "/" + named.name;
  write_file(stem + ".svg", to_svg(drawing, figure.title) + '\n');
  write_file(stem + ".pdf", to_pdf(drawing, figure.title));
  write_file(stem + ".csv", to_csv(figure));
}

}  // namespace dipper
