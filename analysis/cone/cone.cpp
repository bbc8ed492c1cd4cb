#include "analysis/cone/cone.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <cmath>

namespace dipper {
namespace {

constexpr double least_cone_mean = 1e-6;
/// Without long doubles, which are ten times slower.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace

NegativeBinomialScore::NegativeBinomialScore(double light, double mean, double dispersion)
    : by_mean((light - mean) / (mean + mean * mean / dispersion)),
      by_dispersion(boost::math::digamma(light + dispersion, InDoubles()) -
                    boost::math::digamma(dispersion, InDoubles()) - std::log1p(mean / dispersion) +
                    (mean - light) / (dispersion + mean)) {}

Cone::Cone(const ConeSettings& settings, double mean)
    : settings_(settings),
      mean_(std::max(mean, least_cone_mean)),
      variance_(mean_ + mean_ * mean_ / dispersion_) {}

double Cone::variance() const {
  return settings_.model == ConeSettings::Model::gaussian ? variance_
                                                          : mean_ + mean_ * mean_ / dispersion_;
}

bool Cone::sound() const {
  const bool in_range =
      settings_.model == ConeSettings::Model::gaussian || (mean_ > 0 && dispersion_ > 0);
  return in_range && std::isfinite(mean_) && std::isnormal(variance());
}

void Cone::learn(double light) {
  if (settings_.model == ConeSettings::Model::gaussian) return learn_gaussian(light);
  learn_negative_binomial(light);
}

void Cone::learn_gaussian(double light) {
  const double rate = settings_.rate;
  const double error = light - mean_;
  if (settings_.update == ConeSettings::Update::published) {
    mean_ += rate * error / variance_;
    variance_ *= std::exp(2 * rate * (error * error / variance_ - 1));
    return;
  }
  // The natural gradient: each score times the inverse of its Fisher information.
  mean_ += rate * error;
  const double least_sd = 1e-3 * std::max(mean_, least_cone_mean);
  variance_ = std::max(variance_ + rate * (error * error - variance_), least_sd * least_sd);
}

void Cone::learn_negative_binomial(double light) {
  const double rate = settings_.rate;
  const NegativeBinomialScore score(light, mean_, dispersion_);
  if (settings_.update == ConeSettings::Update::published) {
    mean_ += rate * score.by_mean;
    dispersion_ += rate * score.by_dispersion;
    return;
  }
  // Steps in the logarithms. In steady bright light the mean's is large, and must not pass the
  // light.
  const auto factor = [](double step) { return std::exp(std::clamp(step, -0.5, 0.5)); };
  const double moved = mean_ * factor(rate * mean_ * score.by_mean);
  mean_ =
      std::max(least_cone_mean, std::clamp(moved, std::min(mean_, light), std::max(mean_, light)));
  dispersion_ =
      std::clamp(dispersion_ * factor(rate * dispersion_ * score.by_dispersion), 0.01, 1e4);
}

}  // namespace dipper
