#include "app/tables/response_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "app/console.hpp"
#include "app/tables/cells.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

struct LabelUse {
  int first_row = 0;
  int count = 0;
};
using LabelRows = std::map<std::string, LabelUse>;
using LabelSet = std::set<std::string>;

/// The affirmative label, if these are a pair such as yes and no. Otherwise empty.
std::string affirmative_of(const LabelRows& labels) {
  constexpr std::array<std::array<std::string_view, 2>, 8> pairs{{{"1", "0"},
                                                                  {"1", "-1"},
                                                                  {"yes", "no"},
                                                                  {"y", "n"},
                                                                  {"true", "false"},
                                                                  {"t", "f"},
                                                                  {"present", "absent"},
                                                                  {"signal", "noise"}}};
  for (const auto& pair : pairs) {
    const auto in_pair = [&](const auto& label) {
      return label.first == pair[0] || label.first == pair[1];
    };
    if (std::ranges::all_of(labels, in_pair)) return std::string(pair[0]);
  }
  return "";
}

std::string list_labels(const LabelRows& labels) {
  std::vector<std::string> quoted;
  for (const auto& [label, use] : labels) quoted.push_back(quote(label));
  return shortened(join(quoted, ", "), 80);
}

void refuse_third_label(const Table& table, int column, const LabelRows& labels) {
  if (labels.size() <= 2) return;
  const auto count_of_label = [](const auto& label) { return label.second.count; };
  const int row = std::ranges::min_element(labels, {}, count_of_label)->second.first_row;
  throw BadInput(table.place(row),
                 fmt::format("{} is a third response in column {}, which has {}",
                             quote(table.text(row, column)), quote(table.names()[column]),
                             list_labels(labels)),
                 "Correct or remove the row, or list with --positive the responses that count as "
                 "one kind");
}

/// What --positive names. Each must be in the table, and each column of two labels needs one.
LabelSet named_positives(const Table& table, const std::vector<int>& columns,
                         const std::vector<LabelRows>& labels, const LabelRows& all,
                         const Arguments& arguments) {
  LabelSet positives;
  for (const std::string& word : arguments.list("--positive")) {
    if (!all.contains(*positives.insert(plain_label(word)).first)) {
      throw BadInput(Place("--positive"), "no row has the response " + quote(word),
                     "Choose from " + list_labels(all));
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto named = std::ranges::count_if(
        labels[i], [&](const auto& label) { return positives.contains(label.first); });
    if (labels[i].size() < 2 || (named > 0 && named < std::ssize(labels[i]))) continue;
    throw BadInput(Place("--positive"),
                   fmt::format("it names {} of the labels in column {}, which are {}",
                               named == 0 ? "none" : "all", quote(table.names()[columns[i]]),
                               list_labels(labels[i])),
                   "Name the positive label of each column, as in --positive j,present");
  }
  return positives;
}

/// Yes rather than no, and otherwise the first in order: 1 of 1 and 2, or A of A and B.
LabelSet usual_positives(const Table& table, const std::vector<int>& columns,
                         const std::vector<LabelRows>& labels, const LabelRows& all) {
  for (std::size_t i = 0; i < columns.size(); ++i) refuse_third_label(table, columns[i], labels[i]);
  if (all.size() <= 2 && affirmative_of(all).empty()) return {all.begin()->first};
  LabelSet positives;
  for (const LabelRows& own : labels) positives.insert(affirmative_of(own));
  if (!positives.contains("")) return positives;
  throw BadInput(table.header_place(),
                 fmt::format("column {} has {} and column {} has {}, which cannot be matched",
                             quote(table.names()[columns.front()]), list_labels(labels.front()),
                             quote(table.names()[columns.back()]), list_labels(labels.back())),
                 "Use the same labels in each, or name each one's positive label, as in --positive "
                 "j,present");
}

}  // namespace

Option positive_option() {
  return {"--positive", "LABEL,...",
          "The response that counts as 1. Default: 1, yes, true or present, or else the first in "
          "alphabetical order."};
}

TwoWayColumns read_two_way(const Table& table, const std::vector<int>& rows,
                           const std::vector<int>& columns, const Arguments& arguments) {
  std::vector<LabelRows> labels(columns.size());
  std::map<std::string_view, std::string> plain;  // of each cell as it is written
  LabelRows all;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const int row : rows) {
      const auto [known, is_new] = plain.try_emplace(table.text(row, columns[i]));
      if (is_new) known->second = plain_label(table.value(row, columns[i]));
      ++labels[i].try_emplace(known->second, LabelUse{row}).first->second.count;
    }
    all.insert(labels[i].begin(), labels[i].end());
  }
  const LabelSet positives = arguments.has("--positive")
                                 ? named_positives(table, columns, labels, all, arguments)
                                 : usual_positives(table, columns, labels, all);
  TwoWayColumns result;
  for (const int column : columns) {
    std::vector<bool>& is_positive = result.positive.emplace_back(table.rows());
    for (const int row : rows)
      is_positive[row] = positives.contains(plain[table.text(row, column)]);
  }
  std::vector<std::string> written;
  for (const auto& [label, use] : labels.front()) {
    if (positives.contains(label)) written.emplace_back(table.text(use.first_row, columns.front()));
  }
  LabelRows others = labels.front();
  std::erase_if(others, [&](const auto& label) { return positives.contains(label.first); });
  if (others.size() > 1) say(fmt::format("The responses {} count as one.", list_labels(others)));
  result.positive_label = join(written, " or ");
  result.is_yes_no =
      !affirmative_of(labels.front()).empty() && affirmative_of(labels.front()) != "1";
  return result;
}

}  // namespace dipper
