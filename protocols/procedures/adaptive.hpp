#pragma once

// What staircases and QUEST+ share.

#include "protocols/procedure.hpp"

namespace dipper {

/// Reads `decreasing`, `response` and `carry_over`.
Procedure::Traits read_adaptive_traits(Fields& fields);

/// The step between the values that the station can really show: a frame for a duration, and
/// otherwise 0.
double station_resolution(Unit unit, const Scale& scale);

/// Whether the station can show one condition at a level, in every phase and with every draw.
class ShowableLevels {
 public:
  ShowableLevels(const Protocol& protocol, int condition);
  ShowableLevels(const ShowableLevels&) = delete;
  ShowableLevels& operator=(const ShowableLevels&) = delete;
  ~ShowableLevels();

  bool holds(const Measure& level);

 private:
  std::unique_ptr<Protocol> probe_;
};

}  // namespace dipper
