// The two passes' decision variables are bivariate normal, with correlation 1 / (1 + k^2). So they
// fall on different sides of a criterion z with probability 4 T(z, a), where T is Owen's function
// and a = k / sqrt(2 + k^2). The fit is by maximum likelihood, which for one kind of stimulus is
// the k that reproduces its agreement; the interval is that of the profile likelihood.
#include "analysis/fits/double_pass.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/math/special_functions/owens_t.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <map>

#include "analysis/fits/matrix.hpp"

namespace dipper {
namespace {

constexpr int ratio_search_bits = 26;  // half of a double's: all that a minimum can give

/// A number for each outcome of a pair, in the order both, split, neither.
using ByOutcome = std::array<double, 3>;

ByOutcome log_chances(double z, double a) {
  const double t = boost::math::owens_t(z, a);
  std::array chances{normal_cdf(z) - 2 * t, 4 * t, normal_cdf(-z) - 2 * t};
  for (double& chance : chances) chance = std::log(std::max(chance, 1e-300));
  return chances;
}

/// Fitting z flatters each a by about half the variance of z's score over its curvature.
/// Over many kinds with few pairs, that would make k too high.
double fitting_gain(const ByOutcome& counts, double z, double a) {
  constexpr double nudge = 1e-3;
  const ByOutcome below = log_chances(z - nudge, a);
  const ByOutcome here = log_chances(z, a);
  const ByOutcome above = log_chances(z + nudge, a);
  double variance = 0;
  double curvature = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    variance += counts[i] * std::pow((above[i] - below[i]) / 2, 2);
    curvature += counts[i] * (2 * here[i] - above[i] - below[i]);
  }
  return curvature > 0 ? variance / curvature / 2 : 0;
}

/// Minus the log likelihood at the best z, and `correction` times the gain from fitting z.
double pair_cost(const ByOutcome& counts, double a, double correction) {
  const double rate = (counts[0] + counts[1] / 2) / (counts[0] + counts[1] + counts[2]);
  if (!(rate > 0 && rate < 1)) return 0;
  const auto cost_at = [&](double z) { return -inner(counts, log_chances(z, a)); };
  const double start = normal_quantile(rate);
  const auto [z, cost] =
      boost::math::tools::brent_find_minima(cost_at, start - 1, start + 1, ratio_search_bits);
  return cost + correction * fitting_gain(counts, z, a);
}

/// k, from a.
double ratio_of(double a) {
  return a * std::sqrt(2 / (1 - a * a));
}

}  // namespace

Interval noise_ratio(std::span<const PairCounts> kinds) {
  std::map<ByOutcome, int> alike;  // small kinds often have the same counts
  for (const PairCounts& kind : kinds)
    ++alike[{1.0 * kind.both, 1.0 * kind.split, 1.0 * kind.neither}];
  // One kind needs no correction, and so gives the usual ratio.
  const double correction = 1 - 1 / static_cast<double>(kinds.size());
  const auto cost = [&](double a) {
    double sum = 0;
    for (const auto& [kind, count] : alike) sum += count * pair_cost(kind, a, correction);
    return sum;
  };
  if (cost(0.5) == 0) return {NAN, NAN, NAN};  // no kind drew both responses
  auto [best, least] = boost::math::tools::brent_find_minima(cost, 0.0, 1.0, ratio_search_bits);
  for (const double end : {0.0, 1.0}) {
    if (cost(end) < least + 1e-10) best = end;
  }
  const auto excess = [&, limit = least + z95 * z95 / 2](double a) { return cost(a) - limit; };
  const auto bound = [&, best = best](double end) {
    if (excess(end) < 0) return end;
    const auto is_narrow = [](double from, double to) { return to - from < 1e-7; };
    return boost::math::tools::bisect(excess, std::min(best, end), std::max(best, end), is_narrow)
        .first;
  };
  return {ratio_of(best), ratio_of(bound(0)), ratio_of(bound(1))};
}

Result fit_double_pass(std::span<const PairCounts> kinds) {
  constexpr int fewest_pairs = 10;
  double pairs = 0;
  double agreeing = 0;
  for (const PairCounts& kind : kinds) {
    pairs += kind.pairs();
    agreeing += kind.both + kind.neither;
  }
  Result result{.analysis = "double_pass", .estimates = {{"pairs", "pairs", pairs}}};
  if (pairs < fewest_pairs)
    return result.undetermined(fmt::format("it takes at least {} repeated trials", fewest_pairs));
  result.estimates.push_back(
      Estimate::of("agreement", "agreement", proportion(agreeing, pairs), Unit::fraction));
  const Interval ratio = noise_ratio(kinds);
  if (std::isnan(ratio.value)) {
    return result.undetermined(
        "the answers never varied, so their agreement says nothing; use a weaker signal");
  }
  if (std::isinf(ratio.value)) {
    result.estimates.push_back({"least_noise_ratio", "ratio is at least", ratio.low});
    return result.undetermined(
        "the passes agree no more than chance, so no finite ratio fits; use stronger noise");
  }
  result.estimates.push_back(Estimate::of("noise_ratio", "internal / external noise", ratio));
  if (std::isinf(ratio.high))
    result.warnings.emplace_back("agreement may be at chance, so the ratio has no upper bound");
  return result;
}

}  // namespace dipper
