#include "analysis/report/tabulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace dipper {
namespace {

std::string cell_of(const Estimate& estimate, std::size_t item) {
  const auto at = [&](const Numbers& numbers) {
    return item < numbers.values.size() ? numbers.values[item] : std::nan("");
  };
  std::string text =
      to_label({at(estimate.value), at(estimate.low), at(estimate.high)}, estimate.unit);
  for (const auto& [name, numbers] : estimate.more) {
    if (name == "p") text += fmt::format(", p = {:.2g}", at(numbers));
  }
  return text;
}

/// Sets a cell of the last row, adding the column if it is new.
void set_cell(TextTable& table, const std::string& column, std::string text) {
  std::vector<std::string>& header = table.front();
  const std::size_t index = std::ranges::find(header, column) - header.begin();
  if (index == header.size()) header.push_back(column);
  table.back().resize(header.size());
  table.back()[index] = std::move(text);
}

TextTable squared(TextTable table) {
  if (table.front().empty()) return {};
  for (std::vector<std::string>& row : table) row.resize(table.front().size());
  return table;
}

}  // namespace

std::vector<std::span<const Result>> sections_of(std::span<const Result> results) {
  std::vector<std::span<const Result>> sections;
  while (!results.empty()) {
    const Result& first = results.front();
    const auto end = std::ranges::find_if(results, [&](const Result& other) {
      return other.analysis != first.analysis || other.subject != first.subject ||
             other.source != first.source || other.design != first.design;
    });
    sections.push_back(results.first(end - results.begin()));
    results = results.subspan(sections.back().size());
  }
  return sections;
}

std::string origin_of(const Result& result) {
  if (!result.source) return "";
  return fmt::format(
      "{} ({}{})", result.subject.empty() ? "all subjects" : "subject " + result.subject,
      to_text(*result.source), result.design.empty() ? "" : ", design " + result.design);
}

TextTable estimates_table(std::span<const Result> section) {
  TextTable table(1);
  for (const Result& result : section) {
    table.emplace_back();
    for (const GroupValue& value : result.group) set_cell(table, value.name, value.text);
    // A lab's variable may have an estimate's name, such as `width`.
    const auto add = [&](const std::string& label, std::string text) {
      const bool taken = std::ranges::count(result.group, label, &GroupValue::name) > 0;
      set_cell(table, taken ? label + " (result)" : label, std::move(text));
    };
    for (const Estimate& estimate : result.estimates) {
      if (estimate.value.rank == 0 && !estimate.label.empty())
        add(estimate.label, cell_of(estimate, 0));
    }
    if (result.status != Status::ok) add("status", std::string(to_text(result.status)));
  }
  return squared(std::move(table));
}

TextTable lists_table(const Result& result) {
  TextTable table(1);
  for (std::size_t item = 0;; ++item) {
    table.emplace_back();
    for (const Estimate& estimate : result.estimates) {
      if (estimate.value.rank != 1 || estimate.label.empty() ||
          item >= estimate.value.values.size())
        continue;
      set_cell(
          table, "",
          item < estimate.item_names.size() ? estimate.item_names[item] : std::to_string(item + 1));
      set_cell(table, estimate.label, cell_of(estimate, item));
    }
    if (table.back().empty()) break;
  }
  table.pop_back();
  return squared(std::move(table));
}

TextTable upright(const TextTable& table, std::vector<std::string> header) {
  TextTable result;
  if (!header.empty()) result.push_back(std::move(header));
  for (std::size_t i = 0; !table.empty() && i < table[0].size(); ++i)
    result.push_back({table[0][i], table[1][i]});
  return result;
}

std::vector<std::string> findings_of(std::span<const Result> results) {
  std::vector<std::string> findings;
  for (const Result& result : results) {
    if (!result.finding.empty()) findings.push_back(result.finding);
  }
  return findings;
}

std::vector<Figure> figures_of(std::span<const Result> results) {
  std::vector<Figure> figures;
  for (const Result& result : results)
    figures.insert(figures.end(), result.figures.begin(), result.figures.end());
  return figures;
}

std::vector<std::string> warnings_of(std::span<const Result> section) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> texts;
  for (const Result& result : section) {
    for (const std::string& warning : result.warnings) {
      if (std::ranges::find(texts, warning) == texts.end()) texts.push_back(warning);
    }
  }
  for (std::string& text : texts) {
    std::vector<std::string> groups;
    for (const Result& result : section) {
      if (!result.group.empty() && std::ranges::count(result.warnings, text) > 0)
        groups.push_back(to_label(result.group));
    }
    if (groups.size() == section.size()) groups.clear();
    if (groups.size() > most_named) {
      text = fmt::format("In {} of the {} rows: {}", groups.size(), section.size(), text);
    } else if (!groups.empty()) {
      text = fmt::format("For {}: {}", join(groups, "; "), text);
    }
    text = as_sentence(text);
  }
  return texts;
}

}  // namespace dipper
