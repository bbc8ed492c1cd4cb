#include "protocols/procedures/staircase_track.hpp"

#include <algorithm>

#include "protocols/measures.hpp"

namespace dipper {

double StaircaseRule::rounded(double level) const {
  constexpr int figures = 10;
  if (resolution > 0) {
    const double multiple = std::round(level / resolution);
    level = resolution * (traits.logarithmic ? std::max(multiple, 1.0) : multiple);
  }
  const bool zero = !traits.logarithmic && std::abs(level) < 1e-9 * steps.back();
  return zero ? 0 : to_figures(level, figures);
}

double StaircaseRule::stepped(double level, double step) const {
  const double next = level_of(x_of(level) + step);
  if (resolution == 0) return next;
  return rounded(rounded(next) == rounded(level) ? level + std::copysign(resolution, step) : next);
}

// The odds that `down` successes in a row come before `up` failures in a row.
double StaircaseRule::balancing_factor(double p) const {
  const double q = 1 - p;
  return std::pow(p, down - 1) * (1 - std::pow(q, up)) /
         (std::pow(q, up - 1) * (1 - std::pow(p, down)));
}

double StaircaseRule::target() const {
  double below = 0;
  double above = 1;
  while (above - below > 1e-12) {
    const double p = (below + above) / 2;
    (up_factor < balancing_factor(p) ? above : below) = p;
  }
  return to_figures(below, 9);
}

double mean_of_reversals(const StaircaseRun& run, std::span<const Answer> answers, int first) {
  double sum = 0;
  for (std::size_t i = first; i < run.reversals.size(); ++i) {
    const double level = answers[run.reversals[i]].level;
    sum += run.in_ratios ? std::log(level) : level;
  }
  const double mean = sum / static_cast<double>(std::ssize(run.reversals) - first);
  return run.in_ratios ? std::exp(mean) : mean;
}

StaircaseTrack::StaircaseTrack(const StaircaseRule& rule, double start)
    : rule_(rule),
      level_(std::clamp(start, rule.low, rule.high)),
      run_{.in_ratios = rule.traits.logarithmic,
           .step_sizes = static_cast<int>(rule.steps.size()),
           .target = rule.target()} {}

int StaircaseTrack::remaining() const {
  const bool turned_enough = rule_.reversals > 0 && std::ssize(run_.reversals) >= rule_.reversals;
  return turned_enough ? 0 : rule_.trials - done_;
}

// Once it has settled, a reversal takes about `down` + `up` trials.
int StaircaseTrack::likely_remaining() const {
  if (rule_.reversals == 0) return remaining();
  const int reversals_left = rule_.reversals - static_cast<int>(run_.reversals.size());
  return std::clamp(reversals_left * (rule_.down + rule_.up), 0, remaining());
}

double StaircaseTrack::shown() const {
  return std::clamp(rule_.rounded(level_), rule_.low, rule_.high);
}

void StaircaseTrack::tell(const Answer& answer) {
  ++done_;
  if (!answer.success) return;
  // Its own level is kept unrounded: rounding each step would change the ratio of up to down, and
  // with it the rate of success at which it settles.
  if (answer.level != shown() && std::isfinite(rule_.x_of(answer.level))) level_ = answer.level;
  const bool success = *answer.success;
  streak_ = success == last_success_ ? streak_ + 1 : 1;
  last_success_ = success;
  const bool hurrying = rule_.quick_start && run_.reversals.empty();
  if (!hurrying && streak_ < (success ? rule_.down : rule_.up)) return;
  streak_ = 0;
  if (last_move_ == !success) run_.reversals.push_back(done_ - 1);
  last_move_ = success;
  const double size = rule_.steps[std::min(run_.reversals.size(), rule_.steps.size() - 1)];
  const double step = rule_.easier() * (success ? -size : size * rule_.up_factor);
  const double next = rule_.x_of(level_) + step;
  level_ = std::clamp(rule_.level_of(next), rule_.low, rule_.high);
  if (std::abs(rule_.x_of(level_) - next) > 1e-6 * size) ++run_.held_at_limit;
}

}  // namespace dipper
