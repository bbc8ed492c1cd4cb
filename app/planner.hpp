#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/planning/precision.hpp"
#include "app/checked_protocol.hpp"

namespace dipper {

struct PlanRequest {
  std::string protocol;  ///< a file or a shipped name
  std::vector<std::string> settings;
  Station station;
  Node observer;
  int runs = 0;              ///< over all jobs
  std::optional<int> seed;   ///< by default the protocol's
  std::string setting;       ///< the field that sets the length; empty for the procedure's own
  std::vector<int> lengths;  ///< empty for some around the protocol's own
  std::vector<std::string> estimates;  ///< empty for the main ones
};

/// Simulates a protocol at several lengths, through its real procedure and analyses. Run N is the
/// subject "N", so its trials are those that `dipper simulate --subject N` gives, whichever thread
/// or machine does it.
class Planner {
 public:
  /// Checks every length and the observer, and finds the targets. Throws BadInput.
  explicit Planner(PlanRequest request);

  [[nodiscard]] const std::vector<PlanTarget>& targets() const { return targets_; }
  [[nodiscard]] PlanContext context(const PlanGoal& goal) const;
  /// Of all that the samples depend on.
  [[nodiscard]] std::string digest() const;

  /// Adds up to two lengths, to hold what a few runs say that the goals need, unless that is too
  /// long to simulate.
  void lengthen_to_reach(const std::vector<PlanGoal>& goals);

  /// These runs at every length, on all cores, in order of run and then length.
  [[nodiscard]] std::vector<PlanSample> simulate(const std::vector<int>& runs) const;

  /// For each target: the value that is `given` under its name, or else the observer's own
  /// parameter, or else the mean estimate from a few far longer studies.
  [[nodiscard]] std::vector<PlanTruth> truths(const std::map<std::string, double>& given) const;

 private:
  [[nodiscard]] CheckedProtocol at_length(long length) const;
  [[nodiscard]] SessionId subject(const std::string& name, int position) const;
  [[nodiscard]] std::vector<PlanSample> simulate_one(const CheckedProtocol& design, int length,
                                                     const SessionId& id) const;
  /// A few subjects who are not among the runs.
  [[nodiscard]] std::vector<PlanSample> extra_runs(const CheckedProtocol& design, int length,
                                                   const std::string& work) const;
  [[nodiscard]] int extra_run_count() const;
  void choose_lengths();
  void choose_targets();
  [[nodiscard]] std::map<std::string, double> observers_own(int target) const;
  [[nodiscard]] std::vector<PlanSample> long_runs() const;

  PlanRequest request_;
  CheckedProtocol base_;
  bool learns_ = false;
  std::vector<CheckedProtocol> designs_;  // one for each length
  std::vector<PlanTarget> targets_;
  std::vector<std::size_t> needed_;              // the analyses that give them
  std::vector<PlanSample> first_samples_;        // of the runs that found them
  std::map<std::string, int> group_conditions_;  // from 0, by the label of each condition's group
};

}  // namespace dipper
