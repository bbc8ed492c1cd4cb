#pragma once

// Pieces of a page. All text that they are given is escaped.

#include <span>
#include <string>
#include <vector>

#include "analysis/report/tabulate.hpp"

namespace dipper {

/// An element that holds only text. `attributes` is markup, never a user's text.
std::string html_element(std::string_view tag, std::string_view text,
                         std::string_view attributes = "");
std::string html_list(const std::vector<std::string>& items, std::string_view attributes = "");
std::string html_table(const TextTable& table);
/// A table that opens on a click, and is not printed until then.
std::string html_folded_table(std::string_view summary, const TextTable& table);
std::string html_figures(std::span<const Figure> figures);
/// A table and figures, as markup, side by side where the page has room.
std::string html_beside(const std::string& parts);
/// One analysis of one subject: its findings, figures, table and warnings.
std::string html_section(std::span<const Result> section);
/// The same for each analysis among some results.
std::string html_sections(std::span<const Result> results);
/// Says that data are not a real subject's. Empty if they are.
std::string html_source_banner(DataSource source);

/// A whole page that needs no other file, and that may fetch and run nothing. Only the live page
/// has a `script`, which is markup, and may then ask its own server for more.
std::string html_page(std::string_view title, std::string_view body, std::string_view script = "");
/// A style sheet or script of this folder, by its name without the extension.
std::string_view embedded_page_file(std::string_view name);

}  // namespace dipper
