#include <doctest/doctest.h>

#include <filesystem>

#include "core/npy.hpp"
#include "core/png.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "protocols/frames.hpp"
#include "tests/support/json.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

/// What Python, which shares no code with the program, prints.
std::string python_says(const std::string& code, const Folder& folder) {
  const Outcome outcome = Process({"/usr/bin/python3", "-c", code}, folder).wait();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return outcome.out;
}

}  // namespace

TEST_CASE("the CSV file holds the view's columns, each variable and each coefficient") {
  const Folder folder;
  dipper_output({"simulate", "feature-reliability", "--subject", "007", "--observer", "learner",
                 "--sessions", "2", "--db", "s.db"},
                folder);
  dipper_output({"export", "s.db", "--format", "csv", "-o", "trials.csv"}, folder);
  CHECK(python_says(R"(
import csv, json, sqlite3, struct
db = sqlite3.connect('s.db')
db.row_factory = sqlite3.Row
rows = list(csv.DictReader(open('trials.csv')))
for row, stored in zip(rows, db.execute('SELECT * FROM trials'), strict=True):
    for name in stored.keys()[:21]:
        value = stored[name]
        assert row[name] == '' if value is None else type(value)(row[name]) == value, name
    assert [float(row[f'x{i + 1}']) for i in range(20)] == list(struct.unpack('<20d', stored['coefficients']))
assert list(json.load(open('trials.dictionary.json'))) == list(rows[0])
print(len(rows), rows[0]['subject'], rows[0]['inside'])
)",
                    folder) == "600 007 5\n");
}

TEST_CASE("variables are exported as numbers, with their units in the dictionary") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  CHECK(python_says("import pandas, json; t = pandas.read_csv('t.csv'); "
                    "print(sorted(set(t.level)), sorted(set(t.frequency)), "
                    "json.load(open('t.dictionary.json'))['frequency']['Units'])",
                    folder) == "[0.02, 0.04, 0.08] [2, 4] cpd\n");
}

TEST_CASE("a column has one unit, however its values were written") {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  folder.write("mixed.yaml", R"(extends: small.yaml
conditions:
  - {frequency: 2 cpd, rms: -20 dB, side: 30 arcmin, wait: 6 frames}
  - {frequency: 2 cpd, rms: 5%, side: 1 deg, wait: 200 ms}
stimuli:
  mask: {rms: $rms, size: $side}
)");
  dipper_output(
      {"simulate", "mixed.yaml", "--subject", "1", "--observer", small_observer, "--db", "s.db"},
      folder);
  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  CHECK(python_says("import pandas; t = pandas.read_csv('t.csv'); print(sorted(set(zip(t.rms, "
                    "t.side, t.wait))))",
                    folder) == "[(0.05, 1.0, 0.2), (0.1, 0.5, 0.1)]\n");
}

TEST_CASE("a study with phases has a column for them, which gives way to a variable's name") {
  const Folder folder;
  const auto exported = [&](const std::string& protocol, const std::string& column) {
    folder.write("small.yaml",
                 protocol + "phases: [{sessions: 2}, {sessions: 1, set: {tilt: 0 deg}}]\n");
    REQUIRE(simulate_small(folder, column + ".db", "1").status == 0);
    dipper_output({"export", column + ".db", "-o", "t.csv"}, folder);
    CHECK(contains(json_text(folder.read("t.dictionary.json"), "/" + column), "phases"));
    return python_says(
        "import pandas; t = pandas.read_csv('t.csv'); print(sorted(set(zip(t.session, t." + column +
            "))))",
        folder);
  };
  std::string protocol = small_protocol();
  CHECK(exported(protocol, "protocol_phase") == "[(1, 1), (2, 1), (3, 2)]\n");
  protocol.replace(protocol.find("  phase:"), 8, "  shift:");
  protocol.replace(protocol.find("$phase"), 6, "$shift");
  CHECK(exported(protocol, "phase") == "[(1, 1), (2, 1), (3, 2)]\n");
}

TEST_CASE("any label survives export, and stays text in a spreadsheet") {
  const Folder folder;
  folder.write("small.yaml", small_protocol());
  folder.write("labels.yaml", R"(extends: small.yaml
conditions:
  cross: {label: ['say "hi"', 'a, b', "two\nlines", 汉字, '=1+1', '007']}
)");
  dipper_output({"simulate", "labels.yaml", "--subject", "=cmd|x", "--observer", "ideal",
                 "--sessions", "1", "--db", "s.db"},
                folder);
  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  CHECK(python_says(
            "import csv; r = list(csv.DictReader(open('t.csv', newline='', encoding='utf-8'))); "
            "print(ascii(sorted({x['label'] for x in r})), r[0]['subject'])",
            folder) ==
        R"(["'=1+1", '007', 'a, b', 'say "hi"', 'two\nlines', '\u6c49\u5b57'] '=cmd|x)"
        "\n");
}

TEST_CASE("an export to standard output adds to a file that the shell appends to") {
  const Folder folder;
  simulate_small(folder, "s.db", "1", {"--sessions", "1"});
  dipper_output({"export", "s.db", "-o", "t.csv"}, folder);
  folder.write("all.csv", "# earlier\n");
  const Words shell{"/bin/bash", "-c", R"("$0" export s.db -o - >> all.csv)",
                    dipper_with({}).front()};
  CHECK(Process(shell, folder).wait().status == 0);
  CHECK(folder.read("all.csv") == "# earlier\n" + folder.read("t.csv"));
}

TEST_CASE("no command overwrites a study file") {
  const Folder folder;
  simulate_small(folder, "s.db", "1");
  for (const char* name : {"s.npy", "s.html"})
    std::filesystem::create_symlink(folder.path("s.db"), folder.path(name));
  const std::string before = folder.read("s.db");
  for (const Words& words : std::vector<Words>{
           {"export", "s.db", "-o", "s.db"},
           {"export", "s.db", "--format", "bids", "-o", "s.db"},
           {"export", "s.db", "--format", "npy", "-o", "./s.db"},
           {"report", "s.db", "-o", "s.html"},
           {"backup", "s.db", "-o", "s.db"},
           {"replay", "s.db", "--subject", "1", "--session", "1", "--trial", "1", "-o", "s.npy"}}) {
    CHECK(run_dipper(words, folder).status == 2);
  }
  CHECK(folder.read("s.db") == before);
}

TEST_CASE("BIDS has a table for each session, under labels of letters and digits") {
  const Folder folder;
  for (const char* subject : {"007", "../a b", "ab", "AB"})
    simulate_small(folder, "s.db", subject, {"--sessions", "2"});
  dipper_output({"export", "s.db", "--format", "bids", "-o", "bids"}, folder);
  CHECK(folder.read("bids/participants.tsv") ==
        "participant_id\tsubject\nsub-abx3\t../a b\nsub-007\t007\nsub-AB\tAB\nsub-abx2\tab\n");
  const std::string stem = "bids/sub-007/ses-02/beh/sub-007_ses-02_task-small_beh";
  const Table table(folder.read(stem + ".tsv"), Place("tsv"), {"response_time"});
  CHECK(table.rows() == 28);
  CHECK(table.text(0, table.column("clipped", "")) == "n/a");
  CHECK(json_text(folder.read(stem + ".json"), "/response_time/Units") == "s");
  CHECK(json_text(folder.read("bids/dataset_description.json"), "/Name") ==
        "small (simulated data)");

  CHECK(run_dipper({"export", "s.db", "--format", "bids", "-o", "bids"}, folder).status == 2);
}

TEST_CASE("replay gives the frames that were shown, after the protocol and its image are gone") {
  const Folder folder;
  Image face(24, 24);
  for (int i = 0; i < 24 * 24; ++i) face.pixels()[i] = i % 7 == 0 ? 0.5F : -0.2F;
  folder.write("art/face.png", to_png(face));
  std::string protocol = small_protocol();
  const std::size_t target = protocol.find("  target: {");
  protocol.replace(target, protocol.find('\n', target) - target,
                   "  target: {kind: image, file: art/face.png, contrast: $level, size: 1 deg}");
  folder.write("small.yaml", protocol);

  // The display's own sum of sprites, for each frame with a stimulus.
  std::vector<Sprite> sprites;
  std::vector<Image> frames;
  std::vector<Image> shown;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.prepare = [&](VirtualRig& rig) {
    rig.on_load = [&](const Display::Sprites& make) {
      sprites = make();
      frames.clear();
    };
    rig.on_frame = [&](std::span<const Draw> draws) {
      if (draws.empty()) return 0;
      const Box box = sprites[draws.back().sprite].box;
      Image& sum = frames.emplace_back(box.width, box.height);
      for (const Draw& draw : draws)
        add(sum, box, sprites[draw.sprite].image, sprites[draw.sprite].box, draw.gain);
      return 0;
    };
  };
  visit.on_saved = [&](const TrialRecord& record, VirtualRig& /*rig*/) {
    if (record.plan.trial == 17) shown = {frames.front(), frames.back()};
  };
  visit.attend();
  std::filesystem::remove_all(folder.path("art"));
  std::filesystem::remove(folder.path("small.yaml"));

  dipper_output(
      {"replay", "s.db", "--subject", "1", "--session", "1", "--trial", "17", "-o", "t.npy"},
      folder);
  CHECK(folder.read("t.npy") == to_npy(shown));
  dipper_output({"replay", "s.db", "--subject", "1", "--session", "1", "--trial", "17", "--movie",
                 "-o", "movie.npy"},
                folder);
  dipper_output({"export", "s.db", "--format", "npy", "-o", "all.npy"}, folder);
  CHECK(python_says(
            "import numpy as n; t, m, a = (n.load(f + '.npy') for f in ('t', 'movie', 'all')); "
            "print(t.dtype, len(a), (a[18] == t).all(), [int(f.any()) for f in m[:13]], (m[9] == "
            "t[1]).all())",
            folder) == "float32 28 True [0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1, 0] True\n");
}

}  // namespace dipper
