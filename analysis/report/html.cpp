#include "analysis/report/html.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/report/drawing.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Pictures and panels stay apart on a page, so that they can wrap to its width.
struct FigureMarkup {
  const std::string& title;

  std::string operator()(const Plot& plot) const { return to_svg(draw(plot), title); }

  std::string operator()(const Gallery& gallery) const {
    constexpr std::size_t few = 4;
    const bool large = std::ranges::any_of(gallery.pictures, [](const Gallery::Picture& picture) {
      return picture.label.size() > 24 || picture.image.width() > 128;
    });
    std::string html =
        fmt::format(R"(<div class="gallery{}">)", gallery.pictures.size() <= few ? " few"
                                                  : large                        ? " large"
                                                                                 : "");
    for (const Gallery::Picture& picture : gallery.pictures) {
      html += fmt::format(R"(<div><img alt="{0}" src="data:image/png;base64,{1}">{0}</div>)",
                          escape_markup(picture.label), base64(to_png(picture)));
    }
    return html + "</div>";
  }

  std::string operator()(const Panels& panels) const {
    std::string html = to_svg(draw_legend(panels, 420), "legend") + R"(<div class="panels">)";
    for (const Panels::Panel& panel : panels.panels) html += to_svg(draw(panel), panel.title);
    return html + "</div>";
  }
};

/// A cell that is not prose breaks only before its interval, and only if the table is too wide.
std::string html_cell(const std::string& text) {
  constexpr std::size_t longest_unbroken = 36;
  std::string html = escape_markup(text);
  if (text.size() > longest_unbroken) return R"(<td class="prose">)" + html;
  if (const std::size_t at = html.find(" ("); at != std::string::npos) html.insert(at + 1, "<wbr>");
  return "<td>" + html;
}

/// The items of lists, such as weights, for the last result that has a few. All are in the JSON.
std::string html_last_lists(std::span<const Result> section) {
  constexpr std::size_t most_rows = 65;
  for (auto result = section.rbegin(); result != section.rend(); ++result) {
    const TextTable lists = lists_table(*result);
    if (lists.empty() || lists.size() > most_rows) continue;
    return html_folded_table("Each value" + to_label(result->group, " for "), lists);
  }
  return "";
}

}  // namespace

std::string html_element(std::string_view tag, std::string_view text, std::string_view attributes) {
  return fmt::format("<{0}{1}{2}>{3}</{0}>\n", tag, attributes.empty() ? "" : " ", attributes,
                     escape_markup(text));
}

std::string html_list(const std::vector<std::string>& items, std::string_view attributes) {
  std::string html;
  for (const std::string& item : items) html += html_element("li", item);
  return html.empty()
             ? ""
             : fmt::format("<ul{}{}>{}</ul>\n", attributes.empty() ? "" : " ", attributes, html);
}

std::string html_table(const TextTable& table) {
  if (table.empty()) return "";
  std::string html = R"(<div class="scroll"><table><thead><tr>)";
  for (const std::string& name : table.front())
    html += "<th><span>" + escape_markup(name) + "</span>";
  html += "<tbody>";
  for (const auto& row : std::span(table).subspan(1)) {
    html += "\n<tr>";
    for (const std::string& cell : row) html += html_cell(cell);
  }
  return html + "</table></div>\n";
}

std::string html_folded_table(std::string_view summary, const TextTable& table) {
  if (table.empty()) return "";
  return "<details>" + html_element("summary", summary) + html_table(table) + "</details>\n";
}

std::string html_figures(std::span<const Figure> figures) {
  if (figures.empty()) return "";
  std::string html = R"(<div class="figures">)";
  for (const Figure& figure : figures) {
    html += fmt::format("<figure{}>{}<figcaption><b>{}.</b> {}</figcaption></figure>\n",
                        std::holds_alternative<Plot>(figure.content) ? "" : R"( class="wide")",
                        std::visit(FigureMarkup{figure.title}, figure.content),
                        escape_markup(figure.title), escape_markup(figure.caption));
  }
  return html + "</div>\n";
}

std::string html_beside(const std::string& parts) {
  return R"(<div class="beside">)" + parts + "</div>\n";
}

std::string html_section(std::span<const Result> section) {
  std::string html = html_element("h3", as_title(section.front().analysis));
  const std::vector<std::string> findings = findings_of(section);
  html += findings.size() == 1 ? html_element("p", findings.front()) : html_list(findings);
  html += html_list(warnings_of(section), R"(class="note")");
  const std::vector<Figure> figures = figures_of(section);
  const TextTable table = estimates_table(section);
  constexpr std::size_t most_columns = 4;
  const bool too_wide = table.size() == 2 && table.front().size() > most_columns;
  const std::string body =
      html_figures(figures) + html_table(too_wide ? upright(table, {"", "value"}) : table);
  const bool one_plot = figures.size() == 1 && std::holds_alternative<Plot>(figures[0].content);
  return html + (one_plot ? html_beside(body) : body) + html_last_lists(section);
}

std::string html_sections(std::span<const Result> results) {
  std::string html;
  for (const std::span<const Result> section : sections_of(results)) html += html_section(section);
  return html;
}

std::string html_source_banner(DataSource source) {
  if (source == DataSource::human) return "";
  return html_element("p",
                      source == DataSource::pilot
                          ? "PILOT DATA. The station's luminance, sizes and timing may not be what "
                            "the protocol asks for."
                          : "SIMULATED DATA. A model gave these responses, not a person.",
                      R"(class="banner")");
}

std::string_view embedded_page_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> embedded{
#include "style.inc"
  };
  return embedded.at(name);
}

std::string html_page(std::string_view title, std::string_view body, std::string_view script) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'{}">
<link rel="icon" href="data:,">
{}<style>
{}</style>
{}</head>
<body>
{}</body>
</html>
)",
                     script.empty() ? "" : "; script-src 'self'; connect-src 'self'",
                     html_element("title", title), embedded_page_file("report"), script, body);
}

}  // namespace dipper
