#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "analysis/report/axis_scale.hpp"
#include "analysis/report/drawing.hpp"
#include "analysis/report/figure_files.hpp"
#include "analysis/report/lettering.hpp"
#include "core/png.hpp"
#include "core/random.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "tests/support/browser.hpp"

namespace dipper {
namespace {

std::string tick_labels(const Axis& axis, const std::vector<double>& values) {
  std::vector<std::string> labels;
  for (const AxisScale::Tick& tick : AxisScale(axis, values).ticks()) {
    if (!tick.label.empty()) labels.push_back(tick.label);
  }
  return join(labels, " ");
}

const Drawing::Shape& shape_with_tip(const Drawing& drawing, const std::string& tip) {
  for (const Drawing::Mark& mark : drawing.marks) {
    const auto* shape = std::get_if<Drawing::Shape>(&mark);
    if (shape != nullptr && shape->tip.starts_with(tip)) return *shape;
  }
  throw std::runtime_error("no shape has the tip " + tip);
}

Drawing::Point extent_of(const Drawing::Line& line) {
  const auto [left, right] = std::ranges::minmax(line, {}, &Drawing::Point::x);
  const auto [top, bottom] = std::ranges::minmax(line, {}, &Drawing::Point::y);
  return {right.x - left.x, bottom.y - top.y};
}

std::string awkward_label(Key key) {
  const std::vector<std::string> words{
      "W",   "threshold", "cd/m\u00b2",         "<b>&amp;", "WWWWWWWWWWWWWWWWWWWWWWWW",
      "15%", "noise,",    "\u0416\u0429\u042e", "a\nb",     "illi"};
  std::string label = words[key.below(10)];
  for (int i = key.below(key.below(3, 1) == 0 ? 14 : 3, 2); i > 0; --i)
    label += " " + words[key.below(10, 2 + i)];
  return label;
}

/// Any style, scale and label, with gaps and wild intervals.
Plot awkward_plot(Key key) {
  Plot plot{.equal_axes = key.below(6) == 0};
  const int count = key.below(30, 1);
  for (Axis* axis : {&plot.x, &plot.y}) {
    const Key own = key / (axis == &plot.x ? "x" : "y");
    *axis = {awkward_label(own / "label"), own.below(3) == 0, own.below(5, 1) == 0};
    axis->percent = own.below(4, 2) == 0;
    for (int i = 0; own.below(4, 3) == 0 && !axis->logarithmic && i < count; ++i)
      axis->categories.push_back(awkward_label(own / i));
  }
  const auto draw_value = [&](const Axis& axis, int i, Key own) {
    if (!axis.categories.empty()) return 1.0 * i;
    const double size = std::pow(10, (key / axis.label).below(19) - 9);
    return own.below(15, 1) == 0 ? std::nan("") : size * std::exp(own.normal()) * own.below(9, 2);
  };
  for (int s = key.below(10, 2); s > 0; --s) {
    Series& series = plot.series.emplace_back(
        Series{awkward_label(key / s), static_cast<Series::Style>((key / s).below(10, 30))});
    for (int i = 0; i < count; ++i) {
      const double y = draw_value(plot.y, i, key / s / i / "y");
      series.add(draw_value(plot.x, i, key / s / i),
                 {y, -y, i == 3 ? std::numeric_limits<double>::infinity() : 2 * y});
    }
  }
  if (key.below(4, 3) == 0) plot.guides = {{Guide::At::x, 1, awkward_label(key / "guide")}};
  if (key.below(6, 4) == 0)
    plot.heat_map = {{awkward_label(key / "heat")}, {1, 2}, {10, 1000}, {-1e6, 0, std::nan(""), 5}};
  return plot;
}

}  // namespace

TEST_CASE("axes are ticked at round numbers, in the axis's own terms") {
  CHECK(tick_labels({}, {0, 1}) == "0 0.2 0.4 0.6 0.8 1");
  CHECK(tick_labels({.percent = true}, {0.5, 1}) == "50% 60% 70% 80% 90% 100%");
  CHECK(tick_labels({.whole_numbers = true}, {1, 3}) == "1 2 3");
  CHECK(tick_labels({.logarithmic = true}, {1, 50}) == "1 2 5 10 20 50");
  CHECK(tick_labels({.logarithmic = true}, {1e-4, 10}) == "0.0001 0.001 0.01 0.1 1 10");
  CHECK(tick_labels({.categories = {"left", "right"}}, {0}) == "left right");
  CHECK(tick_labels(Axis::of("", Unit::arcseconds), {0, 0.01}) == "0 10 20 30");
  CHECK(tick_labels(Axis::of("", Unit::arcminutes, true), {1.0 / 60, 0.5}) == "1 2 5 10 20");
}

TEST_CASE("a logarithmic axis gives equal ratios equal lengths, and 0 a place of its own") {
  const Axis axis{.logarithmic = true};
  const AxisScale scale(axis, {0, 1, 100});
  CHECK(scale.share(10) - scale.share(1) == doctest::Approx(scale.share(100) - scale.share(10)));
  CHECK(scale.can_show(0));
  CHECK(scale.share(0) < scale.share(1) - 0.1);
  CHECK(scale.ticks().front().label == "0");
  CHECK_FALSE(AxisScale(axis, {1, 100}).can_show(0));
}

TEST_CASE("labels wrap at spaces, and are cut only between characters") {
  CHECK(wrap_label("spatial frequency (cpd)", 130, 2) ==
        std::vector<std::string>{"spatial frequency", "(cpd)"});
  for (double width = 30; width < 200; width += 7) {
    for (const std::string& line : wrap_label(
             "\u5bf9\u6bd4\u5ea6\u9608\u503c\u0416\u0429\u042e\u5bf9\u6bd4\u5ea6", width, 2)) {
      CHECK(is_utf8(line));
      CHECK(label_width(line) <= width + 1e-3);
    }
  }
}

TEST_CASE("with equal axes a circle is round, whatever else the plot holds") {
  for (const double far : {0.0, 7.0, 4000.0}) {
    Series circle{"circle", Series::Style::line};
    for (int i = 0; i <= 8; ++i)
      circle.add(far / 9 * std::cos(i * std::numbers::pi / 4) + std::cos(i * std::numbers::pi / 4),
                 (far / 9 + 1) * std::sin(i * std::numbers::pi / 4));
    for (const bool wide : {true, false}) {
      Plot plot{.series = {circle}, .equal_axes = true};
      (wide ? plot.x : plot.y).includes = {far};
      const auto [width, height] = extent_of(shape_with_tip(draw(plot), "circle").lines.at(0));
      CHECK(width == doctest::Approx(height));
    }
  }
}

TEST_CASE("a missing value breaks a line, and stacked bars lie end to end") {
  const Drawing broken = draw(
      Plot{.series = {
               {"broken", Series::Style::line, -1, {1, 2, 3, 4, 5}, {1, 2, std::nan(""), 4, 5}}}});
  CHECK(shape_with_tip(broken, "broken").lines.size() == 2);

  const Drawing stacked = draw(Plot{.y = {.categories = {"only"}},
                                    .series = {{"early", Series::Style::stacked, -1, {0.25}, {0}},
                                               {"late", Series::Style::stacked, -1, {0.75}, {0}}}});
  const Drawing::Line& early = shape_with_tip(stacked, "early: 0.25 at only").lines.at(0);
  const Drawing::Line& late = shape_with_tip(stacked, "late: 0.75 at only").lines.at(0);
  CHECK(extent_of(late).x == doctest::Approx(3 * extent_of(early).x));
  CHECK(late.front().x == doctest::Approx(early[1].x));
}

TEST_CASE("grey lines are in the legend if they share one name") {
  const auto svg_with = [](const std::string& second) {
    return to_svg(draw(Plot{.series = {{"each", Series::Style::faint, -1, {1, 2}, {1, 2}},
                                       {second, Series::Style::faint, -1, {1, 2}, {2, 1}}}}),
                  "");
  };
  CHECK(contains(svg_with("each"), ">each</text>"));
  CHECK_FALSE(contains(svg_with("other"), ">each</text>"));
}

TEST_CASE("a figure's CSV gives back its numbers exactly, and its labels as text") {
  Series series{"=1+1, \"a\"", Series::Style::points};
  series.add(1, {0.1 + 0.2, -1e-9, 1e9});
  const std::string csv =
      to_csv({.content = Plot{.x = {.label = "side", .categories = {"left", "right"}},
                              .series = {series},
                              .heat_map = HeatMap{{"error"}, {0, 1}, {5}, {7, 8}}}});
  const Table table(csv, Place("figure.csv"), {"series", "x", "y"});
  REQUIRE(table.rows() == 3);
  CHECK(contains(csv, "\"'=1+1, \"\"a\"\"\""));
  CHECK(table.text(0, table.column("x", "")) == "right");
  CHECK(table.number(0, table.column("y", "")) == 0.1 + 0.2);
  CHECK(table.number(0, table.column("low", "")) == -1e-9);
  CHECK(table.number(2, table.column("value", "")) == 8);
}

TEST_CASE("a figure's PDF shows its cells in the right places, and keeps its text as text") {
  const Folder folder;
  if (Process({"/bin/sh", "-c", "command -v pdftoppm"}, folder).wait().status != 0)
    return fmt::print("SKIPPED: poppler-utils is not installed\n");
  // Only the cell at high x and high y is high, and so light.
  const Plot plot{
      {"early noise"}, {"late noise"}, {}, {}, HeatMap{{"error"}, {1, 2}, {1, 2}, {0, 0, 0, 1}}};
  write_figure_files({"surface", {"Surface", "", plot}}, folder.path());
  CHECK(contains(Process({"pdftotext", "surface.pdf", "-"}, folder).wait().out, "early noise"));
  Process({"pdftoppm", "-png", "-r", "96", "-singlefile", "surface.pdf", "page"}, folder).wait();
  const Image page = read_png(folder.read("page.png"), Place("page.png")).grey;
  CHECK(page.width() == 420);
  CHECK(page(260, 60) > 0.7);
  for (const auto& [x, y] : {std::pair{120, 60}, {120, 190}, {260, 190}}) CHECK(page(x, y) < 0.2);
}

TEST_CASE("in a browser, no label of any plot overlaps another or is cut off") {
  const auto browser = Browser::start();
  if (!browser) return;
  Result result{.analysis = "awkward"};
  Panels panels;
  for (int i = 0; i < 90; ++i) {
    result.figures.push_back({std::to_string(i), "", awkward_plot(Key(9) / i)});
    if (i < 30) panels.panels.push_back({awkward_label(Key(8) / i), awkward_plot(Key(7) / i)});
  }
  result.figures.push_back({"panels", "", panels});
  const Folder folder;
  const std::string page = results_page("Awkward", {&result, 1});
  CHECK_FALSE(contains(page, "nan "));
  folder.write("page.html", page);
  browser->open("file://" + folder.path("page.html"));
  CHECK(browser->layout_faults() == "");
  browser->evaluate(
      R"(document.querySelectorAll("svg").forEach((s) => s.style.font = "13px DejaVu Sans") ?? 0)");
  CHECK(browser->layout_faults() == "");
  CHECK(join(browser->console(), "\n") == "");

  // The check can fail: larger letters do collide.
  browser->evaluate(
      R"(document.querySelectorAll("svg").forEach((s) => s.style.fontSize = "24px") ?? 0)");
  CHECK(contains(browser->layout_faults(), "overlap"));

  write_figure_files({"panels", result.figures.back()}, folder.path());
  browser->open("file://" + folder.path("panels.svg"));
  browser->show_as(3000);
  CHECK(browser->evaluate(R"(document.querySelectorAll("parsererror").length)") == "0");
  CHECK(browser->layout_faults() == "");
}

}  // namespace dipper
