#pragma once

#include <span>

#include "analysis/result.hpp"

namespace dipper {

/// Stimuli of one kind that were each shown twice, by how often they drew one response: the right
/// one, or "yes".
struct PairCounts {
  int both = 0;
  int split = 0;
  int neither = 0;

  void add(bool first, bool second) { ++(first != second ? split : first ? both : neither); }
  [[nodiscard]] int pairs() const { return both + split + neither; }
};

/// Internal over external noise (Burgess & Colborne 1988), common to all the kinds of stimulus. It
/// is infinite where the passes agree no more than chance, and NaN if the pairs say nothing.
Interval noise_ratio(std::span<const PairCounts> kinds);

/// The same as a result, with the counts and its status.
Result fit_double_pass(std::span<const PairCounts> kinds);

}  // namespace dipper
