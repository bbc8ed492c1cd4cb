#pragma once

// Runs a procedure through the sequencer, with answers that a test chooses.

#include <functional>

#include "tests/protocols/small_study.hpp"

namespace dipper {

/// Makes the small study a judgement with no right answer, as `response` needs.
inline constexpr const char* judgement_task =
    "task: {kind: classify, show: spot, choices: {1: left, 2: right}}\n"
    "timeline: [{show: $stimulus, until: response}]\n";

/// Whether a trial is answered correctly; empty for a time-out.
using AnswerRule = std::function<std::optional<bool>(const TrialPlan&, double level)>;

inline double level_shown(const TrialPlan& plan) {
  return parse_measure(planned_value(plan, "level"), {}).value().value;
}

/// A session's records. It is first told those of `done`, as when it is resumed.
inline std::vector<TrialRecord> answered_trials(
    const CheckedProtocol& checked, const AnswerRule& rule, std::vector<TrialRecord> done = {},
    const std::vector<std::vector<TrialRecord>>& earlier = {}) {
  Sequencer sequencer(*checked.protocol, {.number = static_cast<int>(earlier.size()) + 1}, earlier);
  for (const TrialRecord& record : done) sequencer.tell(record);
  while (const auto plan = sequencer.next()) {
    const std::optional<bool> correct = rule(*plan, level_shown(*plan));
    TrialRecord& record =
        done.emplace_back(TrialRecord{.plan = *plan, .correct = correct.value_or(false)});
    if (correct) record.response = *correct ? "1" : "2";
    sequencer.tell(record);
  }
  return done;
}

inline std::vector<double> levels_shown(const std::vector<TrialRecord>& records) {
  std::vector<double> levels;
  levels.reserve(records.size());
  for (const TrialRecord& record : records) levels.push_back(level_shown(record.plan));
  return levels;
}

/// 1 is right, 0 is wrong and - is a time-out. The script repeats.
inline AnswerRule answer_script(const std::string& script) {
  return [script](const TrialPlan& plan, double /*level*/) {
    const char answer = script[(plan.trial - 1) % script.size()];
    return answer == '-' ? std::nullopt : std::optional(answer == '1');
  };
}

/// Two alternatives, exponent 3 and no lapses; 75% correct at `threshold`.
inline double weibull_correct(double level, double threshold) {
  return 1 - std::exp2(-std::pow(level / threshold, 3)) / 2;
}

inline AnswerRule weibull_answers(double threshold, Key key = Key(5)) {
  return [threshold, key](const TrialPlan& plan, double level) {
    return std::optional(key.uniform(plan.trial) < weibull_correct(level, threshold));
  };
}

}  // namespace dipper
