// The two passes' decision variables are bivariate normal, with correlation 1 / (1 + k^2). So they
// fall on different sides of a criterion z with probability 4 T(z, a), where T is Owen's function
// and a = k / sqrt(2 + k^2). The fit is by maximum likelihood, which for one kind of stimulus is
// the k that reproduces its agreement; the interval is that of the profile likelihood.
#include "analysis/fits/double_pass.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/math/special_functions/owens_t.hpp>
#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>

namespace dipper {
namespace {

constexpr int ratio_search_bits = 26;  // half of a double's: all that a minimum can give

/// Minus the log likelihood, at the best z.
double pair_cost(const PairCounts& kind, double a) {
  if (kind.both == kind.pairs() || kind.neither == kind.pairs()) return 0;
  const auto cost_at = [&](double z) {
    const auto term = [](int count, double p) { return -count * std::log(std::max(p, 1e-300)); };
    const double t = boost::math::owens_t(z, a);
    return term(kind.both, normal_cdf(z) - 2 * t) + term(kind.neither, normal_cdf(-z) - 2 * t) +
           term(kind.split, 4 * t);
  };
  const double z = normal_quantile((kind.both + kind.split / 2.0) / kind.pairs());
  return boost::math::tools::brent_find_minima(cost_at, z - 1, z + 1, ratio_search_bits).second;
}

/// k, from a.
double ratio_of(double a) {
  return a * std::sqrt(2 / (1 - a * a));
}

}  // namespace

int least_pairs_of_a_kind(std::size_t pairs) {
  return std::max(20, static_cast<int>(2 * std::sqrt(pairs)));
}

Interval noise_ratio(std::span<const PairCounts> kinds) {
  const auto cost = [&](double a) {
    double sum = 0;
    for (const PairCounts& kind : kinds) sum += pair_cost(kind, a);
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
    return boost::math::tools::bisect(excess, std::min(best, end), std::max(best, end), is_narrow).first;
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
