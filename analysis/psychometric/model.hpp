#pragma once

// psi(x) = guess + (1 - guess - lapse) S((x - threshold) / width), as in Schütt, Harmeling, Macke
// & Wichmann (2016). x is the level, or its natural logarithm for the Weibull.

#include <limits>
#include <optional>

#include "core/sigmoids.hpp"

namespace dipper {

/// A block of trials at one level.
struct Count {
  /// The level of trials without a target, on which only the guess rate acts.
  static constexpr double blank = -std::numeric_limits<double>::infinity();

  double level = 0;
  double successes = 0;
  double trials = 0;

  /// Pools another block with this one, whose level stands.
  Count& operator+=(const Count& other) {
    successes += other.successes;
    trials += other.trials;
    return *this;
  }
};

struct Span {
  double low = 0;
  double high = 0;

  [[nodiscard]] double length() const { return high - low; }
};

/// One psychometric function. Threshold and width are on the scale of x.
struct Curve {
  double threshold = 0;
  double width = 1;
  double lapse = 0;
  double guess = 0;
};

/// A parameter that is given a value is fixed, and the others are fitted.
struct PsychometricModel {
  Sigmoid sigmoid = Sigmoid::normal;
  bool decreasing = false;  ///< 1 - S takes the place of S
  std::optional<double> guess;
  bool equal_asymptotes = false;  ///< the guess rate is the lapse rate
  std::optional<double> lapse;
  std::optional<double> overdispersion;
  /// The levels followed the answers, and so say little about the width or the lapse rate.
  bool adaptive = false;
  bool staircase = false;  ///< and did so by steps up and down
  /// The levels among which the threshold was sought. The default follows from the data.
  std::optional<Span> range;

  [[nodiscard]] bool logarithmic() const { return sigmoid == Sigmoid::weibull; }
  [[nodiscard]] double x_of(double level) const;
  [[nodiscard]] double level_of(double x) const;

  /// The sigmoid's part of psi, from 0 to 1.
  [[nodiscard]] double rise(double x, double threshold, double width) const;
  [[nodiscard]] double psi(const Curve& curve, double x) const;
  /// The x at which psi is `proportion`; infinite if the curve never gets there.
  [[nodiscard]] double x_at(const Curve& curve, double proportion) const;
};

/// Densities, up to a constant.
struct PsychometricPrior {
  Span range;         ///< thresholds are equally likely here, and fade over half as much again
  double gap = 0;     ///< widths fade in from this to twice this
  double widest = 0;  ///< and fade out from this to three times this
  double lapse_shape = 10;  ///< the lapse rate is Beta(1, this)

  [[nodiscard]] Span thresholds() const;
  [[nodiscard]] Span widths() const { return {gap, 3 * widest}; }
  static constexpr Span asymptotes{0, 0.5};
  static constexpr Span overdispersions{0, 1};

  [[nodiscard]] double threshold(double value) const;
  [[nodiscard]] double width(double value) const;
  [[nodiscard]] double lapse(double value) const;
  /// Beta(1, 10), for the guess rate and the overdispersion.
  static double rate(double value);
};

/// The priors for data whose x span `tested`, with `gap` between the nearest two.
PsychometricPrior prior_for(const PsychometricModel& model, const Span& tested, double gap);

}  // namespace dipper
