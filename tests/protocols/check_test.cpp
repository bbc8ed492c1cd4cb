// What a protocol may not say, and how it is read from files and options.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <filesystem>

#include "core/png.hpp"
#include "tests/protocols/small_study.hpp"
#include "tests/stimuli/measuring.hpp"

namespace dipper {
namespace {

void expect_refusals(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [changes, cause] : cases) {
    const std::string complaint = small_study_complaint(changes);
    const std::string account = changes + "\ngives\n" + complaint;
    INFO(account);
    CHECK(contains(complaint, cause));
  }
}

std::string timeline_with(const std::string& step) {
  return "timeline: [{show: $stimulus, for: 100 ms}, " + step + "]";
}

TEST_CASE("all mistakes are reported at once, each at its line") {
  const std::string complaint = complaint_of([] {
    protocol_from(R"(dipper: 1
backgroud: 30 cd/m2
stimuli:
  a: {kind: gratting, frequency: 2 cpd}
  b: {kind: disc, size: 2, contrast: $levle}
  unused: {kind: blob, sigma: 1 deg, contrast: 1%, colour: red}
task: {kind: forced_choice, target: b, keys: [lefft, right]}
timeline:
  - {show: [$stimulus, a, b], for: 5 ms}
  - {show: fixation, until: response}
procedure: {kind: constant, levels: [1%], repeats: 0}
analyses: [{kind: preformance}]
)");
  });
  CAPTURE(complaint);
  for (const char* part :
       {":2: the protocol has no field 'backgroud'. Did you mean 'background'?",
        ":4: 'gratting' is not a kind of stimulus. Did you mean 'grating'?",
        ":5: size: '2' has no unit", ":5: '$levle' has no value here. Did you mean '$level'?",
        ":6: the stimulus 'blob' has no field 'colour'",
        ":7: 'lefft' is not a key's name. Did you mean 'left'?",
        ":9: for: 5 ms would last 16.67 ms", ":10: there is no stimulus 'fixation'",
        ":11: repeats: '0' is out of range", ":12: 'preformance'"})
    CHECK(contains(complaint, part));
  CHECK(std::ranges::count(complaint, '\n') == 9);
}

TEST_CASE("durations are whole frames, and never more than 10% off") {
  const auto frames = [](const std::string& duration, double refresh) {
    Station station = assumed_station();
    station.refresh = {refresh};
    std::string yaml(small_study_yaml);
    return protocol_from(yaml.replace(yaml.find("100 ms"), 6, duration), station)
        .survey.steps.front()
        .frames_most;
  };
  CHECK(frames("79 ms", 60) == 5);
  CHECK(frames("79 ms", 120) == 9);
  CHECK(frames("3 frames", 120) == 3);
  CHECK(frames("15.2 ms", 60) == 1);
  for (const char* refused : {"5 ms", "15 ms", "25 ms", "0 ms", "1e-9 s"})
    CHECK(contains(complaint_of([&] { frames(refused, 60); }), "study.yaml:7:"));
}

TEST_CASE("what the station cannot show is found at any level, condition, phase or draw") {
  expect_refusals({
      {"background: 200 cd/m2", "the station shows 0.3 to 120 cd/m2"},
      {"procedure: {levels: [1%, 310%]}", "to 123 cd/m2 at level 310%"},
      {"procedure: {levels: [-100%, 1%]}", "at level -100%"},
      {"conditions: [{p: 0}, {p: 290%}]\nstimuli: {mask: {like: spot, kind: disc, contrast: $p}}",
       "in condition 2"},
      {"stimuli: {spot: {flicker: 10 Hz}}\nprocedure: {levels: [150%]}", "from -15 to 75 cd/m2"},
      {"stimuli: {mask: {like: spot, contrast: -90%, for: 50 ms}}\nprocedure: {levels: [350%]}",
       "to 135 cd/m2"},
      {"practice: {trials: 1, set: {level: 400%}}", "needs luminances"},
      {"catch: {trials: 1, set: {level: 400%}}", "needs luminances"},
      {"stimuli: {mask: {rms: 45%}}", "1.39% of the noise's pixels"},
      {"stimuli: {mask: {rms: $n}}\nphases: [{sessions: 1, set: {n: 1%}}, {sessions: 1, set: {n: "
       "60%}}]",
       "would be clipped"},
      {"stimuli: {spot: {y: 8.4 deg}}", "the screen ends at 14.9 and 8.38 deg"},
      {"variables: {d: {kind: normal, mean: 0, sd: 5 deg}}\nstimuli: {spot: {x: $d}}",
       "reaches 15.1 deg"},
      {"stimuli: {mask: {size: 1000 px, fresh_every: 1 frame}}\ntimeline: [{show: [$stimulus, "
       "mask], for: 3 s}, {until: response}]",
       "the limit is 1024 MB"},
      {"stimuli: {spot: {contrast: 1%}}\nprocedure: {levels: [1 frame, 25 ms, 1 s]}\ntimeline: "
       "[{show: $stimulus, for: $level}, {until: response}]",
       "25 ms would last"},
      {"variables: {n: {kind: uniform, from: 2, to: 8}}\n"
       "stimuli: {mask: {kind: pulse_train, frequency: 1 cpd, size: 1 deg, contrast: 1%, "
       "harmonics: $n}}",
       "not a whole number"},
  });
}

TEST_CASE("too much luminance is blamed on the layers at that pixel, and on their files") {
  const Folder folder;
  folder.write("cat.png", to_png(Image(4, 4, -1)));
  const std::string complaint = complaint_of(
      [&] { small_study("stimuli: {mask: {kind: image, file: cat.png, x: 9 px}}", {}, folder); });
  CAPTURE(complaint);
  CHECK(contains(complaint, "study.yaml:1: 'mask' (cat.png) needs luminances from 0 "));
  CHECK_FALSE(contains(complaint, "at level"));
  CHECK(contains(small_study_complaint("stimuli: {mask: {like: spot, contrast: 290%}}"),
                 "'spot' + 'mask' needs luminances from 30 to 123 cd/m2 at level 20%"));
}

TEST_CASE("a timeline that cannot run is refused") {
  expect_refusals({
      {"timeline: [{show: spot, for: 1 s}, {until: response}]", "no step shows $stimulus"},
      {"timeline: [{show: stimulus, for: 1 s}, {until: response}]", "Did you mean '$stimulus'?"},
      {"timeline: [{until: response}, {show: $stimulus, for: 1 s}]", "before the stimulus"},
      {"timeline: [{show: $stimulus, until: response}]", "several intervals cannot wait"},
      {timeline_with("{for: 1 s}"), "one step must wait"},
      {timeline_with("{show: mask}, {until: response}"), "has no length"},
      {timeline_with("{show: $stimulus, for: 1 s}, {until: response}"), "a second step"},
      {timeline_with("{until: response, for: 1 s}"), "both `for` and `until`"},
      {timeline_with("{until: response, gap: 1 s}"), "has a gap"},
      {timeline_with("{until: response, show: {like: mask, fresh_every: 1 frame}}"),
       "never repeats"},
      {timeline_with("{until: response, show: {like: mask, envelope: hann}}"), "has an envelope"},
      {"stimuli: {spot: {delay: 50 ms, for: 100 ms}}",
       "needs 9 frames with its delay, and the step has 6"},
      {"stimuli: {spot: {envelope: {kind: raised_cosine, edge: 1 s}}}", "never be reached"},
      {"stimuli: {mask: [a], a: {like: mask}}", "defined through itself"},
  });
}

TEST_CASE("a design that cannot be meant is refused") {
  expect_refusals({
      {"dipper: 2", "reads format 1"},
      {"task: {keys: [f, F]}", "two responses"},
      {"task: {keys: [escape, f]}", "Escape ends the run"},
      {"task: {keys: [f]}", "needs 2 keys"},
      {"stimuli: {spot: {contrast: 5%}}", "nothing uses $level"},
      {"conditions: [{level: 1%}]", "both the conditions and the procedure"},
      {"conditions: [{a: 1}, {a: 2, level: 1%}]", "both the conditions and the procedure"},
      {"conditions: [{a: 1}, {n: 2%}]\nphases: [{sessions: 1, set: {n: 1%}}]\nstimuli: {mask: "
       "{rms: $n}}",
       "both a phase and the conditions"},
      {"phases: [{sessions: 1, set: {level: 1%}}]", "both a phase and the procedure"},
      {"variables: {n: 2}\nphases: [{sessions: 1, set: {n: 4}}]\nprocedure: {repeats: $n}",
       "the same in every phase"},
      {"conditions: [{n: 2}, {n: 4}]\nprocedure: {block: $n}", "hold for the whole session"},
      {"stimuli: {spot: {contrast: -$level}}\nprocedure: {levels: [-6 dB, -3 dB]}",
       "not into a decrement"},
      {"conditions: [{trial: 1}]", "dipper uses itself"},
      {"conditions: [{a: 1}]\nprocedure: {blocked_by: b}", "not a name in the conditions"},
      {"procedure: {counterbalance: true}", "no order to counterbalance"},
      {"procedure: {levels: {from: 0, to: 1%, count: 3, spacing: log}}", "cannot touch or cross 0"},
      {"practice: {trials: 2, set: {levle: 1%}}", "Did you mean 'level'?"},
      {"sessions: 3\nphases: [{sessions: 2}]", "the phases cover 2 sessions"},
      {"sessions: {split: 13}", "more sittings than trials"},
      {"variables: {b: 30 cd/m2}\nconditions: [{b: 5 cd/m2}]\nbackground: $b",
       "$b is not a constant"},
      {"name: ../elsewhere", "cannot name a study file"},
  });
}

TEST_CASE("a rotation is never in pixels, however its value reaches the field") {
  const auto grating = [](const std::string& fields) {
    return "stimuli: {spot: {kind: grating, frequency: 4 cpd, size: 1 deg, " + fields + "}}\n";
  };
  const std::string drawn = grating("contrast: $level, orientation: -$a");
  const std::string varied = grating("contrast: 5%, phase: $level");
  const std::string written = "is in pixels, which measure a size and not a rotation";
  const std::string derived = "comes from values in pixels";
  expect_refusals({
      {"stimuli: {spot: {orientation: 20 px}}", "study.yaml:1: orientation: '20 px' " + written},
      {grating("contrast: $level, phase: 4 px"), written},
      {"stimuli: {mask: {orientation_band: 90 px}}", written},
      {"stimuli: {mask: {orientation_notch: 90 px}}", written},
      {drawn + "conditions: [{a: 20 px}]", written},
      {drawn + "conditions: {cross: {a: {from: 0, to: 9 px, count: 2}}}", derived},
      {drawn + "variables: {a: {kind: uniform, from: 0, to: 9 px}}", derived},
      {drawn + "variables: {a: {kind: normal, mean: 0, sd: 9 px}}", derived},
      {varied + "procedure: {levels: [1 px, 2 px]}", derived},
      {varied + "procedure: {kind: quest_plus, levels: [1 px, 2 px], trials: 9}", derived},
      {varied + "procedure: {kind: staircase, start: 9 deg, steps: 1 px, trials: 9}", derived},
  });
  CHECK_NOTHROW(small_study(grating("contrast: 5%, x: $level, orientation: 30 arcmin") +
                            "procedure: {levels: [1 px, 2 px]}"));
}

TEST_CASE("absurd sizes are refused before they are built") {
  std::string doubling = "stimuli:\n  g0: [spot]\n  mask: [g30]\n";
  for (int i = 1; i <= 30; ++i) doubling += fmt::format("  g{0}: [g{1}, g{1}]\n", i, i - 1);
  const std::string many = "{from: 1, to: 2, count: 1000}";
  expect_refusals({
      {doubling, "over 512 layers"},
      {fmt::format("conditions: {{cross: {{a: {0}, b: {0}, c: {0}}}}}", many),
       "over 10000 conditions"},
      {"procedure: {repeats: 1000000}", "over 1000000 trials"},
      {"procedure: {levels: {from: 1%, to: 2%, count: 1e9}}", "out of range"},
      {"variables: {n: {kind: integer, from: 1, to: 999}}\nconditions: {cross: {a: " + many + "}}",
       "999000 cases to check"},
      {"sessions: 1e9", "out of range"},
      {"stimuli: {mask: {size: 8000 px, exponent: 0.7}}", "the screen ends"},
      {"bases: {b: {kind: smooth, count: 1e6, size: 1 deg}}", "out of range"},
      {timeline_with("{for: 1e9 s}, {until: response}"), "out of range"},
  });
}

TEST_CASE("extends merges files, and refuses a circle") {
  const Folder folder;
  folder.write("lab/mine.yaml",
               "extends: pulse-train\nprocedure: {repeats: 2, block: }\nsessions: 1\n");
  const auto protocol = load_protocol(folder.path("lab/mine.yaml"), {}, assumed_station()).protocol;
  CHECK(protocol->name == "mine");
  CHECK(protocol->pass_trials() == 16 * 11 * 2);
  CHECK(protocol->arrangement.block == 0);
  folder.write("a.yaml", "extends: lab/b.yaml\n");
  folder.write("lab/b.yaml", "dipper: 1\nextends: ../a.yaml\n");
  CHECK(contains(complaint_of([&] { load_protocol(folder.path("a.yaml"), {}, assumed_station()); }),
                 "b.yaml:2: extending '../a.yaml' goes round in a circle"));
}

TEST_CASE("--set fixes a variable or changes a field") {
  const std::string yaml =
      "variables: {grey: 30 cd/m2}\nbackground: $grey\nconditions: {cross: {a: [1, 2], b: [1, 2]}}";
  const CheckedProtocol checked =
      small_study(yaml, {"grey=40 cd/m2", "a=7", "procedure.repeats=1", "timeline.1.for=50 ms"});
  CHECK(checked.protocol->background.value == 40);
  CHECK(to_label(Node::of_list(checked.protocol->conditions)) == "[{a: 7, b: 1}, {a: 7, b: 2}]");
  CHECK(checked.protocol->pass_trials() == 4);
  CHECK(checked.survey.steps.front().frames_most == 3);
  CHECK(contains(small_study_complaint(yaml, {"gray=1"}), "Did you mean 'grey'?"));
  CHECK(contains(small_study_complaint("", {"timeline.9.for=1 s"}), "from 1 to 2"));
  CHECK(contains(small_study_complaint("", {"extends=pulse-train"}), "Change it in the file"));
  CHECK(contains(small_study_complaint("", {"level"}), "not name=value"));
}

TEST_CASE("what is read once takes constants, and no name that differs between trials") {
  const auto protocol = small_study(R"(variables: {trials: 3, key: F}
practice: {trials: $trials}
seed: $trials
instructions: Press $key to win $$5 or $6.)")
                            .protocol;
  CHECK((protocol->practice.trials == 3 && protocol->seed == 3));
  CHECK(protocol->instructions == "Press F to win $5 or $6.");

  const Folder folder;
  folder.write("c.csv", "grey\n5 cd/m2\n50 cd/m2\n");
  const std::string grey = "variables: {grey: 30 cd/m2}\nbackground: $grey\n";
  for (const char* source :
       {"conditions: {file: c.csv}",
        "procedure: {vary: grey, levels: [5 cd/m2, 50 cd/m2]}\nstimuli: {spot: {contrast: 5%}}"}) {
    CHECK(contains(complaint_of([&] { small_study(grey + source, {}, folder); }),
                   "study.yaml:2: $grey is not a constant"));
  }
}

TEST_CASE("--set adds a section that the protocol lacks") {
  const CheckedProtocol checked =
      small_study("", {"practice.trials=5", "conditions.cross.a=[1, 2]"});
  CHECK(checked.protocol->practice.trials == 5);
  CHECK(checked.protocol->conditions.size() == 2);
}

TEST_CASE("the design's digest follows what is shown, and not the wording") {
  const auto design = [](const std::string& changes) {
    return small_study(changes).protocol->record().design;
  };
  CHECK(design("") == design("instructions: Look.\nanalyses: [performance]\nsessions: 3  # more"));
  CHECK(design("") != design("stimuli: {mask: {rms: 11%}}"));
}

TEST_CASE("a protocol's record holds every file that a trial can need") {
  const Folder folder;
  const Folder elsewhere;
  for (int who = 1; who <= 9; ++who) {
    for (int view = 1; view <= 9; ++view)
      elsewhere.write(fmt::format("faces/{}-{}.png", who, view),
                      to_png(white_image(4, 4, 9 * who + view), 9));
  }
  elsewhere.write("faces.yaml", fmt::format(R"(extends: {}
variables: {{who: {{kind: integer, from: 1, to: 9}}, view: {{kind: integer, from: 1, to: 9}}}}
stimuli: {{spot: {{kind: image, file: faces/$who-$view.png, contrast: $level}}, mask: {{kind: image, file: x.png}}}}
)",
                                            folder.path("base.yaml")));
  folder.write("base.yaml", small_study_yaml);
  folder.write("mine/study.yaml", "extends: " + elsewhere.path("faces.yaml"));
  const CheckedProtocol checked =
      load_protocol(folder.path("mine/study.yaml"),
                    {"stimuli.mask.file=" + elsewhere.path("faces/1-1.png")}, assumed_station());
  const ProtocolRecord record = checked.protocol->record();
  std::filesystem::remove_all(elsewhere.path("faces"));
  std::filesystem::remove(elsewhere.path("faces.yaml"));
  std::filesystem::remove(folder.path("base.yaml"));

  Mistakes mistakes;
  const CheckedProtocol again{std::make_shared<Protocol>(
      read_protocol(read_source(record, mistakes), assumed_station(), mistakes))};
  mistakes.throw_if_any();
  CHECK(again.protocol->record().design == record.design);
  for (const TrialPlan& plan : planned_trials(checked))
    CHECK(largest_difference(planned_frame(checked, plan), planned_frame(again, plan)) == 0);
}

TEST_CASE("the record holds every file that a level can choose, with each draw") {
  const Folder folder;
  for (const char* who : {"a", "b"}) {
    for (int level = 1; level <= 12; ++level)
      folder.write(fmt::format("{}-{}.png", who, level), to_png(Image(2, 2)));
  }
  const auto pictures_kept = [&](const std::string& file, const std::string& procedure) {
    const auto checked = small_study(
        "variables: {who: {kind: choice, values: [a, b]}, face: $who-$level.png}\n"
        "stimuli: {spot: {kind: image, file: " +
            file + "}}\nprocedure: {" + procedure + "}",
        {}, folder);
    return std::ranges::count_if(checked.protocol->record().files,
                                 [](const auto& kept) { return kept.first.ends_with(".png"); });
  };
  const std::string staircase = "kind: staircase, start: 6, steps: 1, trials: 9";
  CHECK(pictures_kept("$who-$level.png", "levels: [1, 2, 3, 4]") == 8);
  CHECK(pictures_kept("$face", "levels: [1, 2, 3, 4]") == 8);
  CHECK(pictures_kept("$face", staircase + ", resolution: 1") == 24);
  CHECK(contains(complaint_of([&] { pictures_kept("$face", staircase); }), "Give `resolution`"));
}

}  // namespace
}  // namespace dipper
