#pragma once

#include <array>
#include <functional>
#include <vector>

#include "protocols/procedure.hpp"

namespace dipper {

/// A family of psychometric functions, of which QUEST+ seeks one:
/// P(success) = guess + (1 - guess - lapse) rise(shape, x).
struct QuestModel {
  /// What some parameters come to in one condition. The first is the threshold, on the scale of x.
  using Shape = std::array<double, 4>;

  /// Each parameter's values. Every combination is a hypothesis.
  std::vector<std::vector<double>> grid;
  /// Its argument has one value of each parameter.
  std::function<Shape(const double*)> shape;
  double (*rise)(const Shape&, double x) = nullptr;
  /// x is the natural logarithm of the level, and not the level itself.
  bool logarithmic = true;
  /// The conditions share the parameters, so each trial's condition is chosen too.
  bool joint = false;
  /// Unless the user gives `guess`, it is the lapse rate, and not the task's chance rate.
  bool equal_asymptotes = false;
  /// Each stimulus is drawn from this share of the best. With 0 it is the very best.
  double among_best = 0;
  /// The function and its grid, as in "a Weibull function with exponent 3". It may be empty.
  std::string in_words;

  [[nodiscard]] double x_of(const Measure& level) const;
};

/// 1 - exp(-e^(slope (x - threshold))), for a shape of threshold and slope.
double weibull_rise(const QuestModel::Shape& shape, double x);

/// Reports a value, other than 0, that is not in `unit`.
void check_unit(const Measure& value, Unit unit, std::string_view field, Fields& fields);

/// Reads a parameter's values, which must be in `unit` and in the field's range. Without the field,
/// it gives `otherwise`.
std::vector<double> read_grid(Fields& fields, const Field& field, Unit unit,
                              std::vector<double> otherwise = {});
/// "slope 3", or "slope from 1.5 to 6 in 5 values".
std::string grid_in_words(std::string_view name, const std::vector<double>& values, Unit unit);
/// `count` values in even ratios.
std::vector<double> ratio_grid(double from, double to, int count);

/// Reads `levels`, in rising order. Durations become whole frames.
std::vector<Measure> read_quest_levels(Fields& fields);

/// QUEST+ over a model and some levels. It reads the fields that all such kinds share.
std::shared_ptr<const Procedure> quest_procedure(QuestModel model, std::vector<Measure> levels,
                                                 Fields& fields);

}  // namespace dipper
