// Threshold against pedestal (Legge & Foley 1980). The response to contrast c is proportional to
// c^p / (c^q + z^q), and an increment is seen when it adds a fixed amount. The parameters are
// ln(threshold without a pedestal), ln(z / that threshold), p, and p - q.
#include <fmt/core.h>

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "analysis/fits/log_scale.hpp"
#include "analysis/psychometric/curve_posterior.hpp"
#include "analysis/psychometric/threshold_curves.hpp"

namespace dipper {
namespace {

/// The transducer at one point of the posterior.
struct LeggeFoley {
  double log_detection;  // the threshold without a pedestal
  double log_z;
  double p;
  double q;

  explicit LeggeFoley(const double* at)
      : log_detection(at[0]), log_z(at[0] + at[1]), p(at[2]), q(at[2] - at[3]) {}
};

double dipper_log_threshold(const double* parameters, double pedestal) {
  const LeggeFoley curve(parameters);
  if (pedestal <= 0) return curve.log_detection;
  // The log response and its slope, against u = ln(c / z).
  const auto response = [&](double u) {
    const double power = std::exp(std::min(curve.q * u, 700.0));
    return std::pair(curve.p * u - std::log1p(power), curve.p - curve.q * power / (1 + power));
  };
  const double detection = curve.log_detection - curve.log_z;
  const double base = std::log(pedestal) - curve.log_z;
  const double at_base = response(base).first;
  const double wanted = at_base + std::log1p(std::exp(response(detection).first - at_base));
  // It is concave, so Newton's method climbs to the root from below and cannot overshoot.
  double u = std::max(base, detection);
  for (int i = 0; i < 50; ++i) {
    const auto [value, slope] = response(u);
    const double step = (wanted - value) / slope;
    u += step;
    if (step < 1e-4 * (u - base)) break;
  }
  return curve.log_z + base + std::log(std::expm1(std::max(u - base, 1e-15)));
}

/// The pedestal that gives the lowest threshold.
double dip_pedestal(const double* parameters) {
  constexpr int bits = 10;  // to about 0.5%
  const auto pedestal = [&](double log_ratio) {
    return std::exp(LeggeFoley(parameters).log_detection + log_ratio);
  };
  const auto height = [&](double x) { return dipper_log_threshold(parameters, pedestal(x)); };
  return pedestal(boost::math::tools::brent_find_minima(height, -4.0, 6.0, bits).first);
}

/// The log of the threshold without a pedestal, over that at the dip.
double dip_depth(const double* parameters) {
  return std::max(0.0, dipper_log_threshold(parameters, 0) -
                           dipper_log_threshold(parameters, dip_pedestal(parameters)));
}

/// A curve that never falls: t (1 + (pedestal / knee)^k)^(exponent / k). The parameters are ln t,
/// ln knee, the exponent and ln k.
double dipless_log_threshold(const double* parameters, double pedestal) {
  if (pedestal <= 0) return parameters[0];
  const double k = std::exp(parameters[3]);
  const double u = k * (std::log(pedestal) - parameters[1]);
  return parameters[0] +
         parameters[2] / k * (std::max(u, 0.0) + std::log1p(std::exp(-std::abs(u))));
}

/// Whether the transducer fits clearly better than a curve without a dip. Its own posterior cannot
/// say, because it dips for every p above 1.
bool shows_dip(std::span<const ThresholdPoint> points, const ParameterDraws& draws,
               const Span& logs, const Span& pedestals) {
  const ParameterDraws dipless =
      sample_curve(points, dipless_log_threshold,
                   {{logs.low - 2, logs.high + 2},
                    {std::log(pedestals.low) - 2, std::log(pedestals.high) + 2},
                    {0, 1.5},
                    {std::log(0.5), std::log(8)}});
  const double ratio = 2 * (best_log_likelihood(points, dipper_log_threshold, draws) -
                            best_log_likelihood(points, dipless_log_threshold, dipless));
  if (ratio <= z95 * z95) return false;
  if (points.front().threshold.low < points.front().threshold.high) return true;
  // The errors are known only from the residuals, so the ratio is n ln(1 + t^2 / (n - 4)).
  const auto count = static_cast<double>(points.size());
  return student_p(std::sqrt(std::expm1(ratio / count) * (count - 4)), count - 4) < 0.05;
}

std::vector<Estimate> dipper_estimates(const ParameterDraws& draws, bool dips, Unit unit) {
  std::vector<Estimate> estimates;
  const auto add = [&](const char* name, const char* label, Unit in, const auto& value) {
    estimates.push_back(Estimate::of(name, label, over_draws(draws, value), in));
  };
  add("detection_threshold", "threshold without pedestal", unit,
      [](const double* at) { return std::exp(LeggeFoley(at).log_detection); });
  if (dips) add("dip_pedestal", "pedestal at the dip", unit, dip_pedestal);
  add("facilitation", "facilitation", Unit::decibels,
      [](const double* at) { return in_decibels(dip_depth(at)); });
  add("handle_exponent", "handle exponent", Unit::none,
      [](const double* at) { return 1 - (LeggeFoley(at).p - LeggeFoley(at).q); });
  add("p", "p", Unit::none, [](const double* at) { return LeggeFoley(at).p; });
  add("q", "q", Unit::none, [](const double* at) { return LeggeFoley(at).q; });
  add("z", "z", unit, [](const double* at) { return std::exp(LeggeFoley(at).log_z); });
  return estimates;
}

std::string dipper_finding(const Result& result, Unit unit) {
  const std::string dip =
      result.find("dip_pedestal") == nullptr
          ? "there is no clear dip"
          : fmt::format("{} lower on a pedestal of {}",
                        to_label(result.interval("facilitation"), Unit::decibels),
                        to_label(result.interval("dip_pedestal"), unit));
  return fmt::format(
      "The threshold is {} without a pedestal, and {}. On high pedestals its exponent is {}.",
      to_label(result.interval("detection_threshold"), unit), dip,
      to_label(result.interval("handle_exponent")));
}

}  // namespace

Result fit_threshold_vs_pedestal(std::span<const ThresholdPoint> points, Unit unit) {
  Result result{.analysis = "threshold_vs_pedestal"};
  Series measured{.style = Series::Style::points, .colour = 0};
  Span pedestals{std::numeric_limits<double>::max(), 0};
  Span logs{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  for (const auto& [at, threshold] : points) {
    measured.add(at, threshold);
    if (at > 0) pedestals = {std::min(pedestals.low, at), std::max(pedestals.high, at)};
    logs = {std::min(logs.low, std::log(threshold.value)),
            std::max(logs.high, std::log(threshold.value))};
  }
  result.figures.push_back(
      {"Threshold against pedestal",
       "The curve is Legge and Foley's transducer, with its 95% band.",
       Plot{Axis::of("pedestal", unit, true), Axis::of("threshold", unit, true), {measured}}});
  if (const std::string cause = too_few_points(points, "pedestals"); !cause.empty())
    return result.undetermined(cause);
  if (std::ranges::min(points, {}, &ThresholdPoint::at).at < 0)
    return result.undetermined("the transducer cannot take a pedestal below 0");

  const ParameterDraws draws = sample_curve(
      points, dipper_log_threshold,
      {{logs.low - 2, logs.high + 2}, {std::log(0.1), std::log(30)}, {1, 5}, {0.05, 1}});
  const bool dips = shows_dip(points, draws, logs, pedestals);
  result.estimates = dipper_estimates(draws, dips, unit);
  result.estimates.push_back(rms_error(points, draws, dipper_log_threshold));
  result.finding = dipper_finding(result, unit);
  const double dip = result.interval("dip_pedestal").value;
  const auto is_near_dip = [&](double pedestal) {
    return pedestal > dip / 4 && pedestal < dip * 4;
  };
  if (dips && std::ranges::none_of(points, is_near_dip, &ThresholdPoint::at)) {
    result.warnings.emplace_back(
        "no pedestal was tested near the dip, so its depth rests on the curve's shape");
  }
  std::vector<Series>& series = std::get<Plot>(result.figures.front().content).series;
  series.insert(series.begin(),
                curve_band(draws, pedestals, [](const double* parameters, double at) {
                  return std::exp(dipper_log_threshold(parameters, at));
                }));
  return result;
}

}  // namespace dipper
