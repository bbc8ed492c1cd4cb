#include "analysis/report/methods.hpp"

#include <doctest/doctest.h>

#include "analysis/analysis.hpp"
#include "core/text.hpp"
#include "tests/analysis/report/sound_subject.hpp"
#include "tests/protocols/small_study.hpp"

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

TEST_CASE("the methods give sizes as they were written, in their own units, and any time-out") {
  const std::string text = methods_text(simulated_data(protocol_from(R"(dipper: 1
conditions: {cross: {centre: [7.5 arcmin, 15.5 arcmin]}}
stimuli:
  line: {kind: rectangle, size: [1 arcmin, 15 arcmin], contrast: -90%, y: $centre}
  spot: {kind: disc, size: $level, contrast: 10%}
task: {kind: yes_no, target: spot}
timeline:
  - {show: [$stimulus, line], for: 100 ms}
  - {until: response, timeout: 2 s}
procedure: {kind: constant, levels: [60 arcmin, 2 deg, 4 deg], repeats: 4}
)"),
                                                       "{kind: psychometric, threshold: 2 deg}"));
  for (const std::string part :
       {"size 1 arcmin by 15 arcmin", "y 7.5 or 15.5 arcmin", "size 60, 120 or 240 arcmin",
        "until the response (at most 2000 ms)"})
    CHECK_MESSAGE(contains(text, part), part, " in ", text);
}

TEST_CASE("the methods give the defaults of procedures and fits, and what a session held") {
  const auto text_for = [](const std::string& changes) {
    const CheckedProtocol checked = small_study(changes + "\nanalyses: [psychometric]");
    Cohort cohort{{simulated_data(checked, "{kind: psychometric, threshold: 10%}")}};
    cohort.results = run_analyses(checked.analyses, cohort.subjects);
    const Methods methods = write_methods(cohort);
    return methods.paragraphs.at(3).text + methods.paragraphs.at(4).text;
  };
  const std::string staircase =
      text_for("procedure: {kind: staircase, start: 40%, steps: 2 dB, trials: 200}\nsessions: 3");
  for (const std::string part :
       {"3-down, 1-up", "79.4%", "Each session followed", "Weibull sigmoid"})
    CHECK_MESSAGE(contains(staircase, part), part, " in ", staircase);
  const std::string quest =
      text_for("procedure: {kind: quest_plus, levels: [5%, 10%, 20%], trials: 20}");
  for (const std::string part :
       {"Weibull function", "from 5% to 20%", "lapse rate 2%", "uniform prior"})
    CHECK_MESSAGE(contains(quest, part), part, " in ", quest);
  CHECK(contains(text_for("sessions: {split: 2}"), "divided these trials among 2 sessions"));
}

}  // namespace dipper
