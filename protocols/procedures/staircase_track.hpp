#pragma once

// Transformed (Levitt 1971) and weighted (Kaernbach 1991) up-down staircases.

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "protocols/procedure.hpp"

namespace dipper {

/// A staircase's settings. It moves evenly in x: the level, or its logarithm if steps are ratios.
struct StaircaseRule {
  Procedure::Traits traits;
  Unit unit = Unit::none;
  double start = 0;
  double low = 0;
  double high = 0;
  double resolution = 0;
  std::vector<double> steps;  ///< in x
  int down = 1;
  int up = 1;
  double up_factor = 1;
  bool quick_start = false;
  int trials = 0;
  int reversals = 0;  ///< 0 for no limit

  [[nodiscard]] double x_of(double level) const {
    return traits.logarithmic ? std::log(level) : level;
  }
  [[nodiscard]] double level_of(double x) const { return traits.logarithmic ? std::exp(x) : x; }
  /// The sign of a step to an easier level.
  [[nodiscard]] double easier() const { return traits.decreasing ? -1 : 1; }
  /// The nearest level that can be shown, were there no limits.
  [[nodiscard]] double rounded(double level) const;
  /// The level one step away, or the next that can be shown if the step is finer than that.
  [[nodiscard]] double stepped(double level, double step) const;
  /// The `up_factor` for which the expected step is 0 at this rate of success.
  [[nodiscard]] double balancing_factor(double p) const;
  /// The rate of success at which the expected step is 0.
  [[nodiscard]] double target() const;
};

/// What a staircase made of some answers.
struct StaircaseRun {
  std::vector<int> reversals;  ///< the positions of the answers at which it turned
  int held_at_limit = 0;       ///< steps that a limit cut short
  bool in_ratios = false;
  int step_sizes = 1;
  double target = 0;  ///< the rate of success on which it converges
};

/// The mean level at the reversals from `first` on: geometric if it steps in ratios.
double mean_of_reversals(const StaircaseRun& run, std::span<const Answer> answers, int first);

class StaircaseTrack final : public Track {
 public:
  /// The rule must outlive it.
  StaircaseTrack(const StaircaseRule& rule, double start);

  [[nodiscard]] int remaining() const override;
  [[nodiscard]] int likely_remaining() const override;
  [[nodiscard]] std::optional<Measure> level() const override {
    return Measure{shown(), rule_.unit};
  }
  void tell(const Answer& answer) override;
  [[nodiscard]] const StaircaseRun& run() const { return run_; }

 private:
  [[nodiscard]] double shown() const;

  const StaircaseRule& rule_;
  double level_;
  StaircaseRun run_;
  int done_ = 0;
  int streak_ = 0;
  bool last_success_ = false;
  std::optional<bool> last_move_;  // true if it followed a success
};

}  // namespace dipper
