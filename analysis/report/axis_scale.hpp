#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/figure.hpp"

namespace dipper {

/// An axis fitted to its data: its round-numbered ticks, and where values fall along it.
class AxisScale {
 public:
  struct Tick {
    double value = 0;
    std::string label;  ///< empty for a minor tick
  };
  enum class Ends { padded, exact };

  /// `values` must be shown. `bounds` are the ends of intervals, which are shown only as far as
  /// they do not squash the values. The axis must outlive this.
  AxisScale(const Axis& axis, const std::vector<double>& values,
            const std::vector<double>& bounds = {}, Ends ends = Ends::padded);

  /// Whether the axis has a place for this value, on the plot or off it.
  [[nodiscard]] bool can_show(double value) const;
  /// From 0 to 1 along the axis. Anything beyond an end is at that end.
  [[nodiscard]] double share(double value) const;
  [[nodiscard]] double value_at(double share) const;
  /// In the label's unit, or in decades.
  [[nodiscard]] double span() const { return high_ - low_; }
  /// Grows the axis about its middle.
  void widen_to(double span);

  [[nodiscard]] std::vector<Tick> ticks() const;
  /// A value as the axis writes it.
  [[nodiscard]] std::string text(double value, int digits = 4) const;

 private:
  [[nodiscard]] double warp(double value) const;
  [[nodiscard]] std::vector<Tick> linear_ticks() const;
  [[nodiscard]] std::vector<Tick> log_ticks() const;

  const Axis* axis_;
  double low_ = 0;  // warped
  double high_ = 1;
  /// A logarithmic axis gives 0, such as no pedestal, a place of its own below its other values.
  std::optional<double> zero_;
};

}  // namespace dipper
