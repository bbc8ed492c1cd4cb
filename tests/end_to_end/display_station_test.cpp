// The `station` commands, with stand-ins that read the X server's pixels as a photometer would.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <atomic>

#include "tests/runner/monitors.hpp"
#include "tests/support/json.hpp"
#include "tests/support/serial_device.hpp"
#include "tests/support/study.hpp"
#include "tests/support/xvfb.hpp"

namespace dipper {
namespace {

struct Workshop {
  [[nodiscard]] Process start(Words words) const {
    words.insert(words.begin(), "station");
    return {dipper_with(words), folder, xvfb.environment()};
  }

  [[nodiscard]] Station station() const {
    return read_station(folder.read("station.yaml"), Place(folder.path("station.yaml")));
  }

  /// What the monitor gives over the middle of the screen.
  [[nodiscard]] double patch_luminance() const {
    const Screenshot shot = xvfb.screenshot();
    double sum = 0;
    for (int i = 0; i < 1600; ++i)
      sum += s_shaped_monitor(shot.code(i % 40 - 20, i / 40 - 20) / 255.0);
    return sum / 1600;
  }

  void type(const std::string& number) const {
    for (const char digit : number) xvfb.press(digit == '.' ? "period" : std::string(1, digit));
    xvfb.press("Return");
  }

  Folder folder;
  Xvfb xvfb{200, 120};
};

TEST_CASE("station init describes the screen, takes the ruler's length, and replaces no file") {
  const Workshop shop;
  Process init = shop.start({"init", "--ruler", "--name", "Booth: 2"});
  int bar = 0;
  REQUIRE(eventually([&] {
    const Screenshot shot = shop.xvfb.screenshot();
    bar = 0;
    for (int x = -100; x < 100; ++x) bar += shot.code(x, 0) == 0 ? 1 : 0;
    return bar > 0 && shot.code(-100, -60) > 0;
  }));
  // On this screen a pixel is 0.11 cm.
  shop.xvfb.press("9");
  shop.xvfb.press("BackSpace");
  shop.type(fmt::format("{:.2f}", 0.11 * bar));
  shop.type("57");
  const Outcome outcome = outcome_of(init);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(contains(outcome.err, "swaps do not wait"));
  const Station station = shop.station();
  CHECK(station.name == "Booth: 2");
  CHECK(station.screen() == Box::centred(200, 120));
  CHECK(station.screen_width.value == doctest::Approx(22));
  CHECK(station.distance.value == 57);
  CHECK(station.calibration.date == "never");
  CHECK(outcome_of(shop.start({"init"})).status == 2);
}

TEST_CASE("station check gives a verdict on each topic, and a remedy for each fault") {
  const Workshop shop;
  Station station = shop.xvfb.station();
  station.output = Output::mono16;
  shop.folder.write("station.yaml", to_yaml(station));
  const Outcome timer = outcome_of(shop.start({"check"}));
  CHECK_MESSAGE(timer.status == 0, timer.err);
  for (const char* line : {"refresh ", "jitter ", "compositor   ok", "gamma ramp   ok", "sound ",
                           "input        ok", "all 65536 codes reach the framebuffer unchanged"})
    CHECK_MESSAGE(contains(timer.out, line), timer.out);

  station.sync = Sync::vsync;
  station.output = Output::ten_bit;
  shop.folder.write("station.yaml", to_yaml(station));
  const Outcome unfit = outcome_of(shop.start({"check", "--json"}));
  CHECK(unfit.status == 1);
  Words failed;
  for (int i = 0; i < json_size(unfit.out, "/checks"); ++i) {
    const auto field = [&](const char* name) {
      return json_text(unfit.out, fmt::format("/checks/{}/{}", i, name));
    };
    CHECK(field("remedy").empty() == (field("verdict") == "ok"));
    if (field("verdict") == "failed") failed.push_back(field("topic"));
  }
  CHECK(failed == Words{"depth", "refresh", "pass-through"});
}

TEST_CASE("verify finds a wrong calibration, calibrate mends it, and verify then passes") {
  const Workshop shop;
  shop.folder.write("station.yaml", to_yaml(shop.xvfb.station()));
  std::atomic<int> asked = 0;
  std::atomic<bool> flat_battery = false;
  const SerialDevice minolta([&](const std::string& command) -> std::string {
    if (command != "MES") return "OK00\r\n";
    if (flat_battery || ++asked == 7) return "ER30\r\n";
    return fmt::format("OK00,CcPM {:.4g}\r\n", shop.patch_luminance());
  });
  const auto run = [&](Words words) {
    words.insert(words.end(),
                 {"--photometer", "minolta", "--port", minolta.port(), "--settle", "0 s"});
    return outcome_of(shop.start(words));
  };
  const std::string largest = "/results/0/estimates/largest_error/value";
  const Outcome before = run({"verify", "--json"});
  CHECK(before.status == 1);
  CHECK(json_number(before.out, largest) > 0.3);

  const Outcome calibrated = run({"calibrate"});
  REQUIRE_MESSAGE(calibrated.status == 0, calibrated.err);
  const std::string date = shop.station().calibration.date;
  CHECK(contains(shop.folder.read("station-" + date + ".svg"), "Fitted curve"));
  const Outcome after = run({"verify", "--json"});
  CHECK(after.status == 0);
  CHECK(json_number(after.out, largest) < 0.003);

  const std::string text = shop.folder.read("station.yaml");
  flat_battery = true;
  const Outcome failed = run({"calibrate"});
  CHECK(failed.status == 1);
  CHECK(contains(failed.err, "battery"));
  CHECK(shop.folder.read("station.yaml") == text);
  CHECK_FALSE(shop.folder.has("station-" + date + "-2.csv"));
}

TEST_CASE("readings can be typed in the window") {
  const Workshop shop;
  shop.folder.write("station.yaml", to_yaml(shop.xvfb.station()));
  Process calibrate = shop.start({"calibrate", "--levels", "5", "--exact"});
  REQUIRE(eventually([&] { return shop.patch_luminance() > 140; }));
  double last = 0;
  for (int patch = 1; patch <= 6; ++patch) {
    REQUIRE(eventually([&] { return shop.patch_luminance() != last; }));
    last = shop.patch_luminance();
    shop.type(fmt::format("{:.3f}", last));
  }
  REQUIRE(outcome_of(calibrate).status == 0);
  for (const int code : {0, 64, 128, 191, 255}) {
    CHECK(shop.station().calibration.luminance(code / 255.0).value ==
          doctest::Approx(s_shaped_monitor(code / 255.0)).epsilon(1e-3));
  }
}

}  // namespace
}  // namespace dipper
