#include "analysis/report/axis_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace dipper {

AxisScale::AxisScale(const Axis& axis, const std::vector<double>& values,
                     const std::vector<double>& bounds, Ends ends)
    : axis_(&axis) {
  if (!axis.categories.empty()) {
    low_ = -0.5;
    high_ = static_cast<double>(axis.categories.size()) - 0.5;
    return;
  }
  std::vector<double> shown;
  for (const std::vector<double>* list : {&values, &axis.includes}) {
    for (const double value : *list) {
      if (can_show(value)) shown.push_back(warp(value));
    }
  }
  if (!shown.empty()) {
    low_ = std::ranges::min(shown);
    high_ = std::ranges::max(shown);
  }
  const double size = axis.logarithmic || high_ == 0 ? 1 : std::abs(high_);
  const double room = std::max(span(), 0.5 * size);
  const double lowest = low_ - room;
  const double highest = high_ + room;
  for (const double bound : bounds) {
    if (!can_show(bound)) continue;
    low_ = std::clamp(warp(bound), lowest, low_);
    high_ = std::clamp(warp(bound), high_, highest);
  }
  if (axis.logarithmic && ends == Ends::padded && std::ranges::count(values, 0.0) > 0)
    zero_ = low_ -= 0.25 * room;
  if (span() <= 1e-6 * size) {
    widen_to(std::max(room, axis.whole_numbers ? 2.0 : 0.0));
  } else if (ends == Ends::padded) {
    widen_to(1.08 * span());
  }
}

bool AxisScale::can_show(double value) const {
  constexpr double largest = 1e100;  // so that no sum of places overflows
  return std::abs(value) < largest && (!axis_->logarithmic || value > 0 || (value == 0 && zero_));
}

double AxisScale::share(double value) const {
  return std::clamp((warp(value) - low_) / span(), 0.0, 1.0);
}

double AxisScale::value_at(double share) const {
  const double warped = std::lerp(low_, high_, share);
  return (axis_->logarithmic ? std::pow(10, warped) : warped) / axis_->times;
}

void AxisScale::widen_to(double span) {
  const double margin = std::max(span - this->span(), 0.0) / 2;
  low_ -= margin;
  high_ += margin;
}

double AxisScale::warp(double value) const {
  if (!axis_->logarithmic) return axis_->times * value;
  return value > 0 ? std::log10(axis_->times * value) : zero_.value_or(low_);
}

std::vector<AxisScale::Tick> AxisScale::ticks() const {
  std::vector<Tick> ticks;
  for (const std::string& name : axis_->categories)
    ticks.push_back({static_cast<double>(ticks.size()), name});
  if (!ticks.empty()) return ticks;
  ticks = axis_->logarithmic && span() >= 0.8 ? log_ticks() : linear_ticks();
  if (zero_) {
    std::erase_if(ticks, [&](const Tick& tick) { return share(tick.value) < share(0) + 0.12; });
    ticks.insert(ticks.begin(), {0, "0"});
  }
  return ticks;
}

std::vector<AxisScale::Tick> AxisScale::linear_ticks() const {
  constexpr double most_ticks = 6.5;
  const double low = axis_->times * value_at(0);
  const double high = axis_->times * value_at(1);
  const double least = std::max((high - low) / most_ticks, axis_->whole_numbers ? 1.0 : 1e-300);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double step = decade * (least <= decade       ? 1
                                : least <= 2 * decade ? 2
                                : least <= 5 * decade ? 5
                                                      : 10);
  std::vector<Tick> ticks;
  for (long i = std::lround(std::ceil(low / step - 1e-9));
       static_cast<double>(i) <= high / step + 1e-9; ++i) {
    const double value = static_cast<double>(i) * step / axis_->times;
    ticks.push_back({value, text(value, 8)});
  }
  return ticks;
}

std::vector<AxisScale::Tick> AxisScale::log_ticks() const {
  const auto stride = static_cast<int>(std::ceil(span() / 7));
  const auto is_named = [&](int multiple) {
    return multiple == 1 ||
           (span() < 2.2 ? multiple == 2 || multiple == 5 : span() < 3.5 && multiple == 3);
  };
  std::vector<Tick> ticks;
  for (auto power = static_cast<int>(std::floor(low_)); power <= high_; power += stride) {
    for (int multiple = 1; multiple <= (stride == 1 ? 9 : 1); ++multiple) {
      const double value = multiple * std::pow(10, power) / axis_->times;
      if (warp(value) < low_ - 1e-9 || warp(value) > high_ + 1e-9) continue;
      ticks.push_back({value, is_named(multiple) ? text(value, 6) : ""});
    }
  }
  return ticks;
}

std::string AxisScale::text(double value, int digits) const {
  if (const double place = std::round(value);
      place >= 0 && place < static_cast<double>(axis_->categories.size()))
    return axis_->categories[static_cast<std::size_t>(place)];
  const double shown = (axis_->percent ? 100 : axis_->times) * value;
  const bool whole = std::abs(shown) >= 1000 && std::abs(shown) < 1e9 && digits < 6;
  return (whole ? fmt::format("{:.0f}", shown) : fmt::format("{:.{}g}", shown, digits)) +
         (axis_->percent ? "%" : "");
}

}  // namespace dipper
