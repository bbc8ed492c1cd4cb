#pragma once

#include <optional>
#include <string>

#include "analysis/psychometric/model.hpp"
#include "core/fields.hpp"

namespace dipper {

/// What the `psychometric` analysis and `dipper fit psychometric` both let the user choose.
class PsychometricOptions {
 public:
  PsychometricOptions() = default;
  explicit PsychometricOptions(Fields& fields);

  /// `model` with all that the user has chosen.
  [[nodiscard]] PsychometricModel applied_to(PsychometricModel model) const;
  [[nodiscard]] std::optional<double> criterion() const { return criterion_; }
  /// The name whose values are compared with its first; it may be empty.
  [[nodiscard]] const std::string& compare() const { return compare_; }

 private:
  void read_task(Fields& fields);

  bool has_task_ = false;
  bool has_sigmoid_ = false;
  bool has_direction_ = false;
  bool has_adaptive_ = false;
  std::optional<double> guess_;
  PsychometricModel chosen_;
  std::optional<double> criterion_;
  std::string compare_;
};

}  // namespace dipper
