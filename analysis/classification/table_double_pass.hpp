#pragma once

#include <span>

#include "analysis/result.hpp"

namespace dipper {

/// One stimulus that was shown twice, in a task with two responses.
struct PassPair {
  bool first = false;
  bool second = false;
  bool truth = true;
  int level = 0;  ///< the rank of its signal's strength
};

/// The noise ratio that all levels share. With `allow_bias`, each right answer has its own rate of
/// being chosen. Without it, a bias that is found adds a ratio that allows for it.
Result fit_table_double_pass(std::span<const PassPair> pairs, bool allow_bias);

}  // namespace dipper
