#pragma once

// A subject with nothing wrong, for tests to spoil.

#include <string>

#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {

inline DataSet sound_subject(int seed = 0, const Station& station = assumed_station()) {
  return simulated_data(protocol_from(R"(dipper: 1
name: sound
background: 30 cd/m2
stimuli:
  target: {kind: grating, frequency: 2 cpd, contrast: $level, size: 2 deg}
  unused: {kind: disc, size: 1 deg, contrast: 10%}
task: {kind: forced_choice, intervals: 2, target: target, keys: [1, 2]}
timeline:
  - {show: $stimulus, for: 79 ms, gap: 250 ms}
  - {until: response}
procedure: {kind: constant, vary: level, levels: [1%, 2%, 4%], repeats: 100}
sessions: 2
)",
                                      station),
                        "{kind: psychometric, threshold: 2%}", 2, seed);
}

inline void answer_with(Observation& trial, const std::string& response) {
  trial.record.response = response;
  trial.record.correct = response == trial.record.expected;
}

}  // namespace dipper
