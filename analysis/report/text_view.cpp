#include "analysis/report/text_view.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace dipper {
namespace {

std::size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string to_text(const TextTable& table) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], characters_in(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += "  " + one_line(row[i]) + std::string(widths[i] - characters_in(row[i]), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string results_to_text(std::span<const Result> results) {
  std::vector<std::string> parts;
  for (const std::span<const Result> section : sections_of(results)) {
    const Result& first = section.front();
    std::string text = as_title(first.analysis);
    if (first.source) text += ": " + origin_of(first);
    const TextTable table = estimates_table(section);
    text += '\n' + to_text(section.size() == 1 ? upright(table) : table);
    for (const Result& result : section) {
      // A study's lists are left to its report, unless there is only one.
      const TextTable lists =
          section.size() == 1 || !first.source ? lists_table(result) : TextTable();
      if (!lists.empty())
        text += (section.size() > 1 ? "\n  " + one_line(to_label(result.group)) : "") + '\n' +
                to_text(lists);
      if (!result.finding.empty()) text += "  " + one_line(result.finding) + '\n';
    }
    for (const std::string& warning : warnings_of(section))
      text += "  Note: " + one_line(warning) + '\n';
    parts.push_back(text);
  }
  return join(parts, "\n");
}

}  // namespace dipper
