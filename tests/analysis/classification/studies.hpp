#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "tests/support/study.hpp"

namespace dipper {

/// A shipped protocol, with some of its lines changed, and these analyses.
inline CheckedProtocol feature_study(const std::string& changes, const std::string& analyses,
                                     const std::string& base = "feature-learning") {
  return protocol_from(fmt::format("dipper: 1\nextends: {}\nname: changed\n{}\nanalyses: [{}]\n",
                                   base, changes, analyses));
}

/// A Gabor in a field of noise that is `pixels` on a side.
struct PixelStudy {
  int pixels = 64;
  int trials = 2000;
  std::string task = "{kind: yes_no, target: gabor}";
  std::string shown = "[$stimulus, mask]";
  std::string noise;      ///< further fields, each with a comma before it
  std::string procedure;  ///< the same
  std::string analyses = "classification_image";
  double contrast = 0.02;
  std::string gabor;  ///< further fields, as for the noise

  /// The Gabor has 6 cycles across the field, and a sigma of an eighth of it.
  [[nodiscard]] std::string yaml() const {
    return fmt::format(R"(dipper: 1
name: pixels
background: 16.5 cd/m2
stimuli:
  gabor: {{kind: grating, frequency: {1} cpd, contrast: {2}, size: {0} px,
          window: {{kind: gaussian, sigma: {3} px}}{10}}}
  mask: {{kind: noise, rms: 10%, size: {0} px{4}}}
task: {5}
timeline:
  - {{show: {6}, for: 100 ms}}
  - {{until: response}}
procedure: {{kind: constant, trials: {7}{8}}}
analyses: [{9}]
)",
                       pixels, 6 * assumed_station().scale().pixels_per_degree / pixels, contrast,
                       pixels / 8.0, noise, task, shown, trials, procedure, analyses, gabor);
  }
};

/// The results of all of one simulated subject's sessions.
inline std::vector<Result> simulated_results(const CheckedProtocol& study,
                                             const std::string& observer, int seed = 0) {
  const DataSet data = simulated_data(study, observer, study.protocol->sessions, seed);
  return run_analyses(study.analyses, {&data, 1});
}

}  // namespace dipper
