#include "analysis/psychometric/levels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace dipper {
namespace {

bool has_finite_x(const Level& level) {
  return std::isfinite(level.x);
}

void merge_like_blocks(Level& level) {
  const auto outcome = [](const Level::Blocks& one) {
    return std::pair(one.trials, one.successes);
  };
  std::ranges::sort(level.blocks, {}, outcome);
  std::vector<Level::Blocks> merged;
  for (const Level::Blocks& one : level.blocks) {
    if (merged.empty() || outcome(merged.back()) != outcome(one)) {
      merged.push_back(one);
    } else {
      merged.back().count += one.count;
    }
  }
  level.blocks = std::move(merged);
}

Count total_of(std::span<const Level> levels) {
  Count total;
  for (const Level& level : levels) total += {level.x, level.successes, level.trials};
  return total;
}

/// The Cochran-Armitage z for a rise in successes with the rank of the level.
double trend_z(std::span<const Level> levels) {
  const Count total = total_of(levels);
  const double rate = total.successes / total.trials;
  double below = 0;
  double sum = 0;
  double squares = 0;
  for (const Level& level : levels) {
    const double rank = below + (level.trials - total.trials) / 2;
    sum += rank * level.successes;
    squares += rank * rank * level.trials;
    below += level.trials;
  }
  return sum / std::sqrt(rate * (1 - rate) * squares);
}

double trend_with(const PsychometricModel& model, std::span<const Level> levels) {
  return model.decreasing ? -trend_z(levels) : trend_z(levels);
}

bool has_fixed_guess(const PsychometricModel& model) {
  return model.guess && !model.equal_asymptotes;
}

/// Random answers send a staircase on a random walk, which shows a trend of its own (Dickey &
/// Fuller 1979). About 1 simulated guesser in 20 exceeds this if the steps shrink, and fewer if
/// not.
constexpr double guessers_trend = 3.3;

/// The z that answers must show if the guess rate is fitted. An adaptive run keeps to the levels at
/// which they are alike, so a real observer's grows only slowly, as the root of the trials.
double least_trend(const PsychometricModel& model, double trials) {
  if (!model.adaptive) return 2;
  return model.staircase ? std::min(guessers_trend, std::sqrt(trials) / 3)
                         : std::min(2.0, std::sqrt(trials) / 6);
}

/// The largest z by which the easiest level, the easiest two, and so on, beat `chance`.
double best_z_above(double chance, std::span<const Level> levels, bool decreasing) {
  double excess = 0;
  double trials = 0;
  double best = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Level& level = levels[decreasing ? i : levels.size() - 1 - i];
    excess += level.successes - chance * level.trials;
    trials += level.trials;
    best = std::max(best, excess / std::sqrt(trials * chance * (1 - chance) + 1e-9));
  }
  return best;
}

/// The largest z by which the hardest level, the hardest two, and so on, fall short of `chance`.
/// Blocks are allowed the prior's mean overdispersion, so that one bad block does not count.
double best_z_below(double chance, std::span<const Level> levels, bool decreasing) {
  constexpr double overdispersion = 0.1;
  double shortfall = 0;
  double variance = 1e-9;
  double best = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Level& level = levels[decreasing ? levels.size() - 1 - i : i];
    shortfall += chance * level.trials - level.successes;
    for (const Level::Blocks& blocks : level.blocks) {
      variance += blocks.count * blocks.trials * chance * (1 - chance) *
                  (1 + (blocks.trials - 1) * overdispersion * overdispersion);
    }
    best = std::max(best, shortfall / std::sqrt(variance));
  }
  return best;
}

}  // namespace

bool all_single_trials(std::span<const Count> counts) {
  return std::ranges::all_of(counts, [](const Count& count) { return count.trials == 1; });
}

std::vector<Level> levels_of(std::span<const Count> counts, const PsychometricModel& model) {
  std::vector<Count> sorted;
  for (const Count& count : counts) {
    if (count.trials > 0)
      sorted.push_back({model.x_of(count.level), count.successes, count.trials});
  }
  std::ranges::stable_sort(sorted, {}, &Count::level);
  const bool singles = all_single_trials(sorted);
  double largest = 0;
  for (const Count& count : sorted) {
    if (std::isfinite(count.level)) largest = std::max(largest, std::abs(count.level));
  }
  std::vector<Level> levels;
  for (const Count& count : sorted) {
    // A staircase that comes back to a level may miss it in the last digits.
    if (levels.empty() || count.level > levels.back().x + 1e-10 * largest)
      levels.push_back({.x = count.level});
    Level& level = levels.back();
    level.successes += count.successes;
    level.trials += count.trials;
    if (singles) level.blocks.clear();
    level.blocks.push_back(singles ? Level::Blocks{level.successes, level.trials}
                                   : Level::Blocks{count.successes, count.trials});
  }
  std::ranges::for_each(levels, merge_like_blocks);
  if (std::ssize(levels) <= most_distinct_levels) return levels;
  return join_neighbours(levels, total_of(levels).trials / most_distinct_levels,
                         tested_range(levels).length() / most_distinct_levels);
}

std::vector<Count> pool_within(std::span<const Count> counts, std::span<const int> blocks) {
  std::vector<Count> pooled;
  std::map<std::pair<int, double>, std::size_t> places;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto [place, is_new] = places.try_emplace({blocks[i], counts[i].level}, pooled.size());
    if (is_new) pooled.push_back({counts[i].level});
    pooled[place->second] += counts[i];
  }
  return pooled;
}

Span tested_range(std::span<const Level> levels) {
  return {levels[has_finite_x(levels.front()) ? 0 : 1].x,
          levels[levels.size() - (has_finite_x(levels.back()) ? 1 : 2)].x};
}

double smallest_gap(std::span<const Level> levels) {
  double gap = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < levels.size(); ++i)
    gap = std::min(gap, levels[i].x - levels[i - 1].x);
  return gap;
}

std::vector<Level> join_neighbours(std::span<const Level> levels, double least_trials,
                                   double longest) {
  std::vector<Level> joined;
  double first = 0;
  for (const Level& level : levels) {
    if (joined.empty() || joined.back().trials >= least_trials || level.x - first > longest) {
      joined.push_back(level);
      first = level.x;
      continue;
    }
    Level& last = joined.back();
    last.trials += level.trials;
    last.successes += level.successes;
    last.x += (level.x - last.x) * level.trials / last.trials;
    last.blocks.insert(last.blocks.end(), level.blocks.begin(), level.blocks.end());
  }
  std::ranges::for_each(joined, merge_like_blocks);
  return joined;
}

std::string flaw_in(std::span<const Level> levels, const PsychometricModel& model) {
  constexpr double clear = 2.5;  // z; about 1 in 160 by chance
  const Count total = total_of(levels);
  const bool forced = has_fixed_guess(model);
  if (total.trials == 0) return "there are no trials";
  if (std::ranges::count_if(levels, has_finite_x) < 2)
    return "all trials are at a single level. Test several, on both sides of the threshold";
  if (total.successes == total.trials) {
    return forced ? "all answers are correct. Add harder levels"
                  : "all answers are the same. Widen the range of levels";
  }
  if (total.successes == 0) {
    return forced ? "no answer is correct. Check the coding of the answers, or add easier levels"
                  : "all answers are the same. Widen the range of levels";
  }
  const double trend = trend_with(model, levels);
  if (trend < -clear) {
    return model.decreasing
               ? "the data rise with the level, and a decreasing function was asked for. Fit them "
                 "without `decreasing`"
               : "the data fall as the level rises. Fit a decreasing function (--decreasing, or "
                 "`decreasing: true`)";
  }
  if (forced && best_z_below(*model.guess, levels, model.decreasing) > 3.5) {
    return "the hardest levels are clearly below the guess rate. For counts of yes use --task "
           "yes-no, and for a match to a standard --task equal-asymptote; otherwise check the "
           "number of choices and the coding of the answers";
  }
  if (forced && best_z_above(*model.guess, levels, model.decreasing) < clear)
    return "performance is not clearly above chance at any level. Add easier levels, or trials";
  if (!forced && trend < least_trend(model, total.trials)) {
    if (model.staircase)
      return "a subject who guessed could have given this track. Use larger steps, or add trials";
    return "the answers change with the level no more than by chance. Widen the range of levels, "
           "or add trials";
  }
  return "";
}

std::string doubt_in(std::span<const Level> levels, const PsychometricModel& model) {
  if (!model.adaptive || has_fixed_guess(model) || trend_with(model, levels) >= guessers_trend)
    return "";
  return "a subject who guessed could have given this track. Add trials, or levels at which the "
         "answer is plain";
}

}  // namespace dipper
