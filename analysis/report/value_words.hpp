#pragma once

// A protocol's values in words, with each `$name` resolved as it was on the analysed trials.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/data_set.hpp"

namespace dipper {

class ValueWords {
 public:
  /// The subjects must outlive it.
  explicit ValueWords(std::span<const DataSet> subjects);

  /// Each different value that a text took. Empty if it uses a name that no trial has.
  [[nodiscard]] std::vector<Node> values_taken(const std::string& text) const;

  /// "2, 4 or 8 cpd", a range if there were many values, or "gaussian (sigma 1 deg)".
  [[nodiscard]] std::string words_for(const Node& node) const;
  /// "size 3.8 deg, contrast 5%, window hann", from all of a map's fields but those in `except`.
  [[nodiscard]] std::string fields_of(const Node& map, const std::set<std::string>& except) const;
  [[nodiscard]] std::string values_of(const std::string& variable) const;

 private:
  [[nodiscard]] std::string words_for_text(const std::string& text) const;
  [[nodiscard]] std::string listed(const std::vector<Node>& values, bool are_levels) const;
  /// Empty unless the text is one variable that is drawn at random, and that nothing overrides.
  [[nodiscard]] std::string how_drawn(const std::string& text) const;

  const Protocol& protocol_;
  std::vector<const Node*> bindings_;  // the trials' variables
};

}  // namespace dipper
