#pragma once

// From a protocol and some answers to early and late noise. A study and a table both come here.

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/noise/viewing.hpp"
#include "analysis/psychometric/model.hpp"

namespace dipper {

/// The answers to one stimulus.
struct AnsweredSight {
  Sight sight;
  int condition = 0;  ///< of the protocol, from 0
  int phase = 0;
  Count count;
};

struct MeasuredThreshold {
  int condition = 0;
  int phase = 0;
  double level = 0;
  const Node* drawn = nullptr;  ///< see variables_at()
};

/// It keeps what it has worked out about each stimulus, so that a second fit takes milliseconds.
/// Several threads may use it at once.
class NoiseFitter {
 public:
  static constexpr std::size_t most_stimuli = 20'000;

  /// Throws BadInput if the protocol does not suit the models. Method I counts its steps.
  NoiseFitter(std::shared_ptr<const Protocol> protocol, NoiseFitSettings settings,
              StepCounter count_steps = ignore_steps);

  /// Rows that show the same stimulus are pooled. Method I first fits each condition's threshold.
  [[nodiscard]] Result fit_answers(std::vector<AnsweredSight> rows) const;
  /// `criterion` is the share of right answers at which the thresholds were taken.
  [[nodiscard]] Result fit_thresholds(std::span<const MeasuredThreshold> thresholds,
                                      double criterion) const;

 private:
  [[nodiscard]] std::vector<Seen> see(std::span<const AnsweredSight> rows) const;
  [[nodiscard]] Result fit_functions(std::span<const AnsweredSight> rows) const;
  [[nodiscard]] Result fit_thresholds_of(std::span<const AnsweredSight> rows) const;
  [[nodiscard]] std::string label_of(int condition, int phase) const;
  [[nodiscard]] Result completed(Result result) const;
  [[nodiscard]] StimulusPair pedestal_of(int condition) const;

  std::shared_ptr<const Protocol> protocol_;
  NoiseFitSettings settings_;
  StepCounter count_steps_;
  Eye eye_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<double, std::string>, Seen> seen_;  // by pixels a degree and variables
};

/// Reports a protocol that these settings cannot be fitted to.
void check_noise_fit(const Protocol& protocol, const NoiseFitSettings& settings, Fields& fields);

}  // namespace dipper
