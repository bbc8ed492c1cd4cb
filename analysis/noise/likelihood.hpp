#pragma once

// Method II's likelihood: P(correct) = 1/2 + (1/2 - lapse) (2 Phi(d'^exponent / sqrt 2) - 1).

#include <span>

#include "analysis/fits/scoring.hpp"
#include "analysis/noise/settings.hpp"
#include "analysis/psychometric/model.hpp"
#include "analysis/vision/readout.hpp"

namespace dipper {

/// The answers to one stimulus.
struct NoiseCell {
  Discriminability terms;
  int condition = 0;
  Count count;
};

/// Places among the scored parameters. All but the lapse rate are logarithms.
namespace noise_parameter {
inline constexpr std::size_t early = 0;
inline constexpr std::size_t late = 1;
inline constexpr std::size_t lapse = 2;
inline constexpr std::size_t exponent = 3;
inline constexpr std::size_t decision = 4;
/// The logarithm of a noise that is left out.
inline constexpr double absent = -100;
}  // namespace noise_parameter

/// The observer at one point of the likelihood.
struct NoisyObserver {
  NoisyObserver(const Scored& at, const InnerNoise& known);

  struct Prediction {
    double wrong = 0.5;
    Scored derivatives{};  ///< of P(correct)

    /// The information in one trial is this, times the outer product of the derivatives.
    [[nodiscard]] double weight() const { return 1 / (wrong * (1 - wrong)); }
  };
  [[nodiscard]] Prediction predict(const Discriminability& terms) const;
  /// The share of wrong answers at a d', before its exponent.
  [[nodiscard]] double wrong_at(double d_prime) const;

  InnerNoise noise;
  double lapse;
  double exponent;
};

/// For each noise alone, the mean logarithm of the size that would give the cells a d' of 1.
Scored typical_noise(std::span<const NoiseCell> cells);

/// The cells must outlive the problem. At least one has a signal.
ScoringProblem noise_problem(std::span<const NoiseCell> cells, const NoiseFitSettings& settings);

}  // namespace dipper
