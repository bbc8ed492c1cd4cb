#include "analysis/report/methods.hpp"

#include <doctest/doctest.h>

#include "core/text.hpp"
#include "tests/analysis/report/sound_subject.hpp"

namespace dipper {
namespace {

std::string methods_text(const DataSet& data) {
  const Methods methods = write_methods({{data}});
  std::string text = join(methods.references, "\n");
  for (const Methods::Paragraph& paragraph : methods.paragraphs) text += "\n" + paragraph.text;
  return text;
}

}  // namespace

TEST_CASE("the methods say what was shown, not what was asked for") {
  DataSet data = sound_subject();
  const std::string text = methods_text(data);
  CHECK(contains(text, "for 83.3 ms (5 frames)"));
  CHECK_FALSE(contains(text, "79"));
  CHECK_FALSE(contains(text, "unused"));
  CHECK(contains(text, "contrast 1%, 2% or 4%"));
  CHECK(contains(text, "600 analysed trials in 2 sessions"));
  CHECK(contains(text, "30 cd/m\u00b2"));
  CHECK(contains(text, "(Allard & Faubert, 2008)"));
  CHECK(contains(text, "Allard, R., & Faubert, J. (2008)."));

  data.trials.resize(2);
  data.trials[0].record.steps[0].duration = 0.1;
  CHECK(contains(methods_text(data), "91.7 ms (5 frames; range 83.3 to 100.0 ms)"));
}

TEST_CASE("the methods describe groups, changes in place and fades, with resolved values") {
  const std::string text = methods_text(simulated_data(protocol_from(R"(dipper: 1
background: 30 cd/m2
variables:
  jitter: {kind: uniform, from: 0 deg, to: 360 deg}
  sign: {kind: choice, values: ['', '-']}
conditions:
  cross: {ecc: [4 deg, 8 deg]}
stimuli:
  dot: {kind: disc, size: 0.2 deg, contrast: -80%}
  gabor: {kind: grating, frequency: 3 cpd, phase: $jitter, contrast: 40%, size: 1 deg, x: $sign$ecc}
  left: {like: gabor, orientation: -$level}
  right: {like: gabor, orientation: $level}
  flankers: [{like: gabor, y: 1.5 deg, contrast: 20%}, {like: gabor, y: -1.5 deg}]
always: dot
task: {kind: classify, choices: {left: left, right: right}}
timeline:
  - {for: 300 ms}
  - {show: [$stimulus, flankers], for: 150 ms}
  - {for: 500 ms}
  - {show: {like: dot, x: -8 deg}, fade_in: 200 ms, until: response}
procedure: {kind: constant, levels: {from: 1 deg, to: 8 deg, count: 8}, repeats: 4, block: 16}
)"),
                                                       "{kind: psychometric, threshold: 3 deg}"));
  for (const std::string part :
       {"'flankers' was a group of 2: 'gabor' (with y 1.5 deg, contrast 20%)",
        "and 'gabor' (with y -1.5 deg).", "'flankers' and either 'left' or 'right' for 150.0 ms",
        "'dot' (with x -8 deg) until the response, fading in over 200 ms",
        "Every step also showed 'dot'.", "a blank for 300.0 ms (18 frames)",
        "a blank for 500.0 ms (30 frames)", "x -8, -4, 4 or 8 deg",
        "phase drawn for each trial (uniform from 0 to 360 deg)",
        "orientation one of 8 values from -8 to -1 deg",
        "with 4 trials at each level in each condition and blocks of 16 trials."})
    CHECK_MESSAGE(contains(text, part), part, " in ", text);
}

}  // namespace dipper
