#include <doctest/doctest.h>

#include "app/catalogue.hpp"
#include "core/files.hpp"
#include "core/npy.hpp"
#include "core/png.hpp"
#include "core/text.hpp"
#include "protocols/library.hpp"
#include "tests/protocols/small_study.hpp"
#include "tests/stimuli/measuring.hpp"
#include "tests/support/json.hpp"

namespace dipper {
namespace {

Image previewed(Words words, const Folder& folder) {
  words.insert(words.begin(), "preview");
  words.insert(words.end(), {"-o", "a.npy"});
  dipper_output(words, folder);
  return read_npy(folder.read("a.npy"), {}).at(0);
}

TEST_CASE("every shipped protocol is listed, and its copy checks, previews and simulates") {
  const Folder folder;
  const std::string list = dipper_output({"list", "--json"}, folder);
  for (const std::string& name : shipped_names()) {
    CAPTURE(name);
    CHECK(json_text(list, "/protocols/" + name).ends_with("."));
    const std::string file = "my-" + name + ".yaml";
    dipper_output({"new", name, file}, folder);
    CHECK(contains(folder.read(file), "# "));
    const std::string summary = dipper_output({"check", file, "--json"}, folder);
    CHECK(json_text(summary, "/name") == "my-" + name);
    dipper_output({"preview", file, "-o", "a.png"}, folder);
    CHECK(read_png(folder.read("a.png"), {}).grey.width() >= 640);
    const std::string simulated = dipper_output({"simulate", file, "--subject", "1", "--observer",
                                                 "psychometric", "--sessions", "1", "--json"},
                                                folder);
    CHECK(json_number(simulated, "/trials") > 0);
    CHECK(json_number(simulated, "/trials") <= json_number(summary, "/session_trials"));
    CHECK(folder.has("my-" + name + ".db"));
  }
}

TEST_CASE("the shipped papers have the design of the examples") {
  for (const std::string name : {"feature-learning", "feature-reliability", "pulse-train"}) {
    const auto example = shared_path("examples/" + name + ".yaml");
    if (!example) return;
    CHECK(load_protocol(*example, {}, assumed_station()).protocol->record().design ==
          load_protocol(name, {}, assumed_station()).protocol->record().design);
  }
}

TEST_CASE("check says the frames, trials, length and clipping") {
  const Folder folder;
  const std::string text = dipper_output({"check", "pulse-train"}, folder);
  // A trial is 55 frames, a response and 250 ms of feedback: 1.87 s.
  for (const char* part :
       {"79 ms", "5 frames", "550 trials a session", "8800 trials", "about 17 min", "clipped"})
    CHECK(contains(text, part));
}

TEST_CASE("a broken protocol stops check, preview and simulate, and nothing is written") {
  const Folder folder;
  folder.write("bad.yaml", "extends: gabor-detection\nstimuli:\n  gabor: {frequncy: 2 cpd}\n");
  for (const Words& words :
       {Words{"check", "bad.yaml"}, Words{"preview", "bad.yaml", "-o", "bad.png"},
        Words{"simulate", "bad.yaml", "--subject", "1", "--observer", "ideal"}}) {
    const Outcome outcome = run_dipper(words, folder);
    CHECK((outcome.status == 2 && outcome.out.empty()));
    CHECK(outcome.err.starts_with("bad.yaml:3: "));
  }
  CHECK_FALSE((folder.has("bad.db") || folder.has("bad.png")));
}

TEST_CASE("new never replaces a file, and suggests a name") {
  const Folder folder;
  folder.write("mine.yaml", "mine");
  CHECK(run_dipper({"new", "pulse-train", "mine.yaml"}, folder).status == 2);
  CHECK(folder.read("mine.yaml") == "mine");
  CHECK(contains(run_dipper({"new", "pulsetrain", "b.yaml"}, folder).err,
                 "Did you mean 'pulse-train'?"));
  dipper_output({"new", "pulse-train", "a: #1.yaml"}, folder);
  CHECK(json_text(dipper_output({"check", "a: #1.yaml", "--json"}, folder), "/name") == "a: #1");
}

TEST_CASE("preview gives one stimulus in contrast, for a chosen condition, level and seed") {
  const Folder folder;
  const Image pulses = previewed(
      {"pulse-train", "--stimulus", "increment", "--condition", "13", "--set", "level=1%"}, folder);
  CHECK((pulses.width() == 245 && pulses.height() == 245));
  CHECK(pulses(122, 122) == doctest::Approx(0.08));
  CHECK(rms(previewed({"feature-learning", "--stimulus", "B"}, folder)) ==
        doctest::Approx(std::hypot(0.05, 0.05)));
  const Words noise{"feature-learning", "--stimulus", "mask"};
  CHECK(largest_difference(previewed(noise, folder), previewed(noise, folder)) == 0);
  CHECK(largest_difference(
            previewed(noise, folder),
            previewed({"feature-learning", "--stimulus", "mask", "--seed", "5"}, folder)) > 0.05);
  CHECK(peak(previewed({"gabor-detection", "--expected", "2"}, folder)) == doctest::Approx(0.04));
  for (const Words& bad :
       {Words{"--stimulus", "gabbor"}, Words{"--condition", "2"}, Words{"--expected", "3"}})
    CHECK(
        run_dipper({"preview", "gabor-detection", "-o", "b.png", bad[0], bad[1]}, folder).status ==
        2);
}

TEST_CASE("preview draws a layout that is off the screen, and says so") {
  const Folder folder;
  const Outcome outcome = run_dipper(
      {"preview", "gabor-detection", "--set", "stimuli.gabor.y=8 deg", "-o", "a.png"}, folder);
  CHECK((outcome.status == 0 && folder.has("a.png")));
  CHECK(contains(outcome.err, "the screen ends"));
}

TEST_CASE("preview draws a good condition beside one that cannot be drawn, and says so") {
  const Folder folder;
  const auto preview = [&](const std::string& condition) {
    return run_dipper(
        {"preview", "gabor-detection", "--set", "conditions.cross.frequency=[2 cpd, 90 cpd]",
         "--condition", condition, "-o", condition + ".png"},
        folder);
  };
  const Outcome good = preview("1");
  CHECK((good.status == 0 && folder.has("1.png")));
  CHECK(contains(good.err, "the frequency is 90 cpd"));
  CHECK((preview("2").status == 2 && !folder.has("2.png")));
}

TEST_CASE(
    "check points out alternatives that look the same, and an orientation that does nothing") {
  const Folder folder;
  const auto checked = [&](const std::string& foil) {
    const Outcome outcome =
        run_dipper({"check", "gabor-detection", "--set", "task.foil=" + foil}, folder);
    return outcome.out + outcome.err;
  };
  CHECK(contains(checked("{like: gabor, orientation: 0 deg}"), "look the same"));
  CHECK_FALSE(contains(checked("{like: gabor, orientation: 1 deg}"), "look the same"));
  CHECK(contains(checked("{kind: noise, rms: 5%, size: 1 deg, orientation: 45 deg}"),
                 "would change nothing"));
}

TEST_CASE("preview says why a stimulus is blank") {
  const Outcome outcome =
      run_dipper({"preview", "pulse-train", "--stimulus", "pink", "-o", "a.npy"}, Folder());
  CHECK(contains(outcome.err, "noise: 0}, in which it is blank"));
}

TEST_CASE("every kind and field has its help") {
  for (const Family& family : families()) {
    for (const Description& kind : family.kinds) {
      CAPTURE(kind.name);
      CHECK(kind.help.ends_with("."));
      for (const Declaration& declared : kind.fields) CHECK(declared.field.help.ends_with("."));
    }
  }
}

TEST_CASE("the reference page is current") {
  INFO("Write it again with: build/dipper reference > docs/reference.md");
  CHECK((read_file(source_path("docs/reference.md")) == dipper_output({"reference"}, Folder())));
}

TEST_CASE("a validator accepts the shipped protocols by the schema, and finds slips") {
  const Folder folder;
  const std::string python = "/usr/bin/python3";
  if (Process({python, "-c", "import jsonschema, yaml"}, folder).wait().status != 0) {
    MESSAGE("SKIPPED: python3-jsonschema and python3-yaml are not installed");
    return;
  }
  folder.write("protocol.json", dipper_output({"schema"}, folder));
  folder.write("station.json", dipper_output({"schema", "--of", "station"}, folder));
  const auto verdicts = [&](const std::string& schema, const Words& texts) {
    Words words{python, source_path("tests/end_to_end/validate_with_schema.py"), schema};
    words.insert(words.end(), texts.begin(), texts.end());
    const Outcome outcome = Process(words, folder).wait();
    return outcome.out + outcome.err;
  };
  Words good{
      "stimuli: {a: {like: b, x: -$e, envelope: {kind: gaussian, sigma: 50 ms}, contrast: -20 "
      "dB}}"};
  for (const auto& shipped : shipped_protocols()) good.emplace_back(shipped.second);
  CHECK(verdicts("protocol.json", good) == join(Words(good.size(), "valid\n"), ""));
  const Words bad{"backgroud: 1",
                  "background: 30",
                  "stimuli: {a: {kind: gratting}}",
                  "stimuli: {a: {kind: disc, frequency: 1 cpd}}",
                  "stimuli: {a: {kind: disc, size: 1 ms}}",
                  "stimuli: {a: {kind: rectangle, orientation: 20 px}}",
                  "timeline: [{fro: 1 s}]",
                  "procedure: {kind: constant, repeats: 0}",
                  "feedback: {each_trial: beep}"};
  CHECK(verdicts("protocol.json", bad) == join(Words(bad.size(), "invalid\n"), ""));
  CHECK(verdicts("station.json", {to_yaml(assumed_station()), "screen: {width: 52}"}) ==
        "valid\ninvalid\n");
}

}  // namespace
}  // namespace dipper
