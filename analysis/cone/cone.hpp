#pragma once

// A cone as inference: it keeps a running estimate of the light's distribution, by steps along the
// score, and reports the score for the mean as its prediction error.

namespace dipper {

struct ConeSettings {
  enum class Model { gaussian, negative_binomial };
  enum class Update { stable, published };
  Model model = Model::negative_binomial;
  Update update = Update::stable;
  double rate = 0.01;  ///< eta
};

/// The derivatives of the log probability of `light`, under a negative binomial whose variance is
/// mean + mean^2 / dispersion.
struct NegativeBinomialScore {
  double by_mean = 0;
  double by_dispersion = 0;

  NegativeBinomialScore(double light, double mean, double dispersion);
};

class Cone {
 public:
  /// It starts adapted to `mean`, with the variance of light that fluctuates by a third.
  Cone(const ConeSettings& settings, double mean);

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double variance() const;
  /// The negative binomial's r.
  [[nodiscard]] double dispersion() const { return dispersion_; }
  /// False once the published update has taken an estimate out of its range.
  [[nodiscard]] bool sound() const;

  /// The score for the mean. In both models it is (light - mean) / variance.
  [[nodiscard]] double prediction_error(double light) const { return (light - mean_) / variance(); }
  void learn(double light);

 private:
  void learn_gaussian(double light);
  void learn_negative_binomial(double light);

  ConeSettings settings_;
  double mean_;
  double dispersion_ = 9;
  double variance_;  // the Gaussian's
};

}  // namespace dipper
