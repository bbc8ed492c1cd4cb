// `dipper run` in a real window, from outside: through pixels, keys, sound and a serial port.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <numeric>

#include "tests/support/serial_device.hpp"
#include "tests/support/study.hpp"
#include "tests/support/xvfb.hpp"

namespace dipper {
namespace {

constexpr const char* brief_protocol = R"(dipper: 1
name: brief
stimuli:
  bars: {kind: grating, frequency: 1 cpd, size: 3 deg, contrast: 20%}
task: {kind: yes_no, target: bars}
timeline:
  - {show: $stimulus, for: 50 ms, tone: true}
  - {until: response}
feedback: {each_trial: tone}
procedure: {kind: constant, trials: 2}
)";

/// A folder with a station file and a brief protocol, and a small screen to run it on.
struct Lab {
  explicit Lab(int width = 160, int height = 120) : xvfb(width, height) {
    folder.write("brief.yaml", brief_protocol);
  }

  Process start(const Words& more, const Words& settings = {},
                const std::string& protocol = "brief.yaml") {
    folder.write("station.yaml", to_yaml(station));
    Words words{"run", protocol, "--subject", "s", "--station", "station.yaml", "--db", "s.db"};
    words.insert(words.end(), more.begin(), more.end());
    Words environment = xvfb.environment();
    environment.insert(environment.end(), settings.begin(), settings.end());
    return {dipper_with(words), folder, environment};
  }

  /// The message, once it is clear that the run was refused and left no file.
  std::string refusal(const Words& settings = {}) {
    const Outcome outcome = outcome_of(start({}, settings));
    CHECK_MESSAGE(outcome.status == 2, outcome.err);
    CHECK_FALSE(folder.has("s.db"));
    return outcome.err;
  }

  [[nodiscard]] std::string value(const std::string& sql) const {
    return sql_rows(folder.path("s.db"), sql).at(0);
  }

  /// Waits for the dark ink of the instructions.
  void read_instructions() const {
    REQUIRE(eventually([&] {
      const Screenshot shot = xvfb.screenshot();
      const int ground = shot.code(-shot.width / 2, -shot.height / 2);
      return std::ranges::count_if(shot.pixels, [&](std::uint32_t pixel) {
               return static_cast<int>(pixel & 255) < ground - 30;
             }) > 50;
    }));
  }

  Folder folder;
  Xvfb xvfb;
  Station station = xvfb.station();
};

/// The 80 pixels square about (x, 0), less the code in the screen's corner.
std::vector<double> square_seen(const Screenshot& shot, int x) {
  double ground = 0;
  for (int i = 0; i < 100; ++i) ground += shot.code(i - shot.width / 2, -shot.height / 2) / 100.0;
  std::vector<double> seen(80 * 80);
  for (int i = 0; i < 80 * 80; ++i) seen[i] = shot.code(x - 40 + i % 80, i / 80 - 40) - ground;
  return seen;
}

bool holds_a_pattern(const std::vector<double>& square) {
  double sum = 0;
  for (const double step : square) sum += std::abs(step);
  return sum > 1.0 * static_cast<double>(square.size());
}

TEST_CASE("a player that sees only pixels and presses only keys does feature-learning") {
  constexpr int trials = 14;
  Lab lab(256, 128);
  Process run = lab.start({"--set", "procedure.trials=14"}, {}, "feature-learning");
  lab.read_instructions();
  lab.xvfb.press("space");
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<double> stimulus(80 * 80);
    Screenshot shot;
    const auto look_until_prototypes = [&](bool shown) {
      REQUIRE(eventually([&] {
        shot = lab.xvfb.screenshot();
        if (const auto middle = square_seen(shot, 0); holds_a_pattern(middle)) stimulus = middle;
        return holds_a_pattern(square_seen(shot, -80)) == shown;
      }));
    };
    look_until_prototypes(false);
    look_until_prototypes(true);
    const auto likeness = [&](int x) {
      return std::inner_product(stimulus.begin(), stimulus.end(), square_seen(shot, x).begin(),
                                0.0);
    };
    lab.xvfb.press(likeness(-80) > likeness(80) ? "Left" : "Right");
  }
  const Outcome outcome = outcome_of(run);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(lab.value("SELECT count(*), min(data), min(rt) > 0.4 FROM trials") == "14|human|1");
  // Guessing gets 12 or more right once in 150 runs.
  CHECK(std::stoi(lab.value("SELECT sum(correct) FROM trials")) >= 12);
  CHECK(lab.value("SELECT DISTINCT clock FROM steps") == "timer");
  CHECK(lab.folder.has("s.html"));
}

TEST_CASE("a station that is not what its file says is refused, with every fault at once") {
  Lab lab;
  lab.station.width = 200;
  lab.station.height = 150;
  lab.station.sync = Sync::vsync;
  lab.station.output = Output::ten_bit;
  lab.station.calibration.date = "never";
  const std::string message = lab.refusal({"SDL_AUDIODRIVER=absent"});
  for (const char* fault :
       {"160 x 120 pixels, and the station says 200 x 150", "swaps do not wait",
        "8 bits a channel, and ten_bit needs 10", "never been measured", "no sound device"})
    CHECK_MESSAGE(contains(message, fault), message);

  const Outcome pilot =
      outcome_of(lab.start({"--pilot", "--observer", "ideal"}, {"SDL_AUDIODRIVER=absent"}));
  REQUIRE_MESSAGE(pilot.status == 0, pilot.err);
  CHECK(contains(pilot.err, "no sound device"));
  CHECK(lab.value("SELECT count(*), min(clock) FROM trials, runs") == "2|timer");
}

TEST_CASE("a run with nowhere to show is refused") {
  Lab lab;
  CHECK(contains(lab.refusal({"DISPLAY"}), "there is no display"));
  CHECK(contains(lab.refusal({"SDL_VIDEODRIVER=offscreen"}), "shows nothing"));
  lab.station.monitor = 2;
  CHECK(contains(lab.refusal(), "there is no monitor 2"));
}

TEST_CASE("a gamma ramp that is not the identity is refused, and runs leave the ramp alone") {
  Lab lab;
  const auto xrandr = [&](const Words& words) {
    return Process(words, lab.folder, lab.xvfb.environment()).wait().out;
  };
  xrandr({"xrandr", "--output", "screen", "--gamma", "1:1:0.8", "--brightness", "1"});
  const std::string before = xrandr({"xrandr", "--verbose"});
  CHECK(contains(lab.refusal(), "the gamma ramp is not the identity"));
  Process pilot = lab.start({"--pilot"});
  lab.read_instructions();
  pilot.signal(SIGTERM);
  CHECK(outcome_of(pilot).status == 0);
  CHECK(xrandr({"xrandr", "--verbose"}) == before);
}

TEST_CASE("closing the terminal stops a run as Escape does") {
  Lab lab;
  Process run = lab.start({});
  lab.read_instructions();
  run.signal(SIGHUP);
  CHECK(outcome_of(run).status == 0);
}

TEST_CASE("a run ends before its next trial if the window changes size") {
  Lab lab;
  Process run = lab.start({});
  lab.read_instructions();
  lab.xvfb.resize_window(100, 80);
  lab.xvfb.press("space");
  const Outcome outcome = outcome_of(run);
  CHECK(outcome.status == 1);
  CHECK_MESSAGE(contains(outcome.err, "changed to 100 x 80 pixels"), outcome.err);
}

/// The pitch in Hz and the length in ms of each tone in a recording at 48 kHz.
std::vector<std::pair<long, long>> tones_recorded(const std::string& bytes) {
  std::vector<std::int16_t> samples(bytes.size() / 2);
  std::memcpy(samples.data(), bytes.data(), 2 * samples.size());
  std::vector<std::pair<long, long>> tones;
  std::vector<double> rises;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (samples[i - 1] <= 0 && samples[i] > 0) rises.push_back(static_cast<double>(i) / 48'000);
    if (rises.empty() || static_cast<double>(i) / 48'000 < rises.back() + 0.01) continue;
    const double length = rises.back() - rises.front();
    tones.emplace_back(10 * std::lround(static_cast<double>(rises.size() - 1) / length / 10),
                       10 * std::lround(100 * length));
    rises.clear();
  }
  return tones;
}

TEST_CASE("tones and triggers leave in order, and the run keeps its station's calibration") {
  Lab lab;
  const SerialDevice amplifier;
  lab.station.calibration.date = "2026-03-31";
  lab.folder.write(
      "brief.yaml",
      std::string(brief_protocol)
          .replace(std::string(brief_protocol).find("  - {until: response}"), 21,
                   "  - {for: 300 ms, trigger: 10}\n  - {until: response, trigger: 255}"));
  CHECK(contains(lab.refusal(), "the station has no port"));
  lab.station.trigger_port = amplifier.port();
  const Outcome outcome = outcome_of(lab.start(
      {"--observer", "{kind: scripted, correct: [true, false]}", "--set", "feedback.for=400 ms"},
      {"SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE=" + lab.folder.path("sound.raw")}));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(amplifier.received() == "\n\xff\n\xff");
  CHECK(tones_recorded(lab.folder.read("sound.raw")) ==
        std::vector<std::pair<long, long>>{{660, 50}, {1000, 100}, {660, 50}, {330, 200}});
  CHECK(lab.value("SELECT station FROM runs") == to_yaml(lab.station));
}

}  // namespace
}  // namespace dipper
