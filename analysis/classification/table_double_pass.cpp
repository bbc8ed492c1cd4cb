#include "analysis/classification/table_double_pass.hpp"

#include <array>
#include <cmath>
#include <map>

#include "analysis/classification/trial_classes.hpp"
#include "analysis/fits/double_pass.hpp"

namespace dipper {
namespace {

using CountsByLevel = std::map<int, PairCounts>;

/// Whether the two kinds of trial differ in how often they are answered rightly, at about 1%. The
/// passes are not independent, so each pair counts as one observation.
bool shows_bias(const std::array<PairCounts, 2>& kinds) {
  constexpr double z99 = 2.58;
  double difference = 0;
  double variance = 0;
  for (const PairCounts& kind : kinds) {
    const double mean = (kind.both + kind.split / 2.0) / kind.pairs();
    difference = mean - difference;
    variance += ((kind.both + kind.split / 4.0) / kind.pairs() - mean * mean) / kind.pairs();
  }
  return std::abs(difference) > z99 * std::sqrt(variance);
}

/// Adds a kind for each level, or for each run of levels that have too few pairs.
void add_kinds(const CountsByLevel& levels, std::vector<PairCounts>& kinds) {
  std::vector<int> sizes;
  std::size_t pairs = 0;
  for (const auto& [level, counts] : levels) pairs += sizes.emplace_back(counts.pairs());
  const std::vector<int> numbers = join_neighbours(sizes, double_pass_sizes(pairs));
  const std::size_t first = kinds.size();
  auto number = numbers.begin();
  for (const auto& [level, counts] : levels) {
    kinds.resize(first + *number++ + 1);
    kinds.back().both += counts.both;
    kinds.back().split += counts.split;
    kinds.back().neither += counts.neither;
  }
}

/// Adds `fair`, the ratio that allows for a response bias, to a fit that does not. The fit loses
/// its ratio if the bias alone could give its agreement. Few pairs also leave `fair` with no upper
/// bound, so that counts only if `fair` rules the fit's ratio out.
void add_ratio_with_bias(const Interval& fair, Result& result) {
  if (std::isfinite(fair.value) &&
      (std::isfinite(fair.high) || fair.low <= result.interval("noise_ratio").value)) {
    result.estimates.push_back(
        Estimate::of("noise_ratio_with_bias", "the same, allowing for bias", fair));
    result.warnings.emplace_back(
        "one response is favoured, which raises agreement; read the ratio that allows for bias");
    return;
  }
  std::erase_if(result.estimates, [](const Estimate& one) { return one.name == "noise_ratio"; });
  result.warnings.clear();
  if (std::isnan(fair.value)) {
    result.undetermined(
        "the same response was always given, so agreement says nothing; check the keys and the "
        "instructions");
    return;
  }
  result.estimates.push_back({"least_noise_ratio", "ratio is at least", fair.low});
  result.undetermined(
      "one response is favoured, and that alone could give this agreement, so the ratio may be "
      "infinite; check that the subject was not guessing, or use stronger noise");
}

}  // namespace

Result fit_table_double_pass(std::span<const PassPair> pairs, bool allow_bias) {
  std::array<PairCounts, 2> by_truth;
  std::array<CountsByLevel, 2> by_truth_and_level;
  CountsByLevel by_level;
  for (const PassPair& pair : pairs) {
    const int truth = pair.truth ? 1 : 0;
    for (PairCounts* counts :
         {&by_truth[truth], &by_truth_and_level[truth][pair.level], &by_level[pair.level]})
      counts->add(pair.first == pair.truth, pair.second == pair.truth);
  }
  std::vector<PairCounts> apart;
  for (const CountsByLevel& levels : by_truth_and_level) add_kinds(levels, apart);
  if (allow_bias) return fit_double_pass(apart);
  std::vector<PairCounts> pooled;
  add_kinds(by_level, pooled);
  Result result = fit_double_pass(pooled);
  if (result.status == Status::ok && shows_bias(by_truth))
    add_ratio_with_bias(noise_ratio(apart), result);
  return result;
}

}  // namespace dipper
