#include "tests/support/monitor.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/text.hpp"
#include "db/sqlite.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

std::string progress_bar_at(int trial) {
  return fmt::format(R"(value="{}")", trial);
}

/// The addresses, as the kernel writes them, on which something listens at this port.
std::vector<std::string> listeners_at(int port) {
  std::vector<std::string> addresses;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream file(table);
    for (std::string line; std::getline(file, line);) {
      std::string slot;
      std::string local;
      std::string remote;
      std::string state;
      std::istringstream(line) >> slot >> local >> remote >> state;
      if (state == "0A" && local.ends_with(fmt::format(":{:04X}", port)))
        addresses.push_back(local.substr(0, local.find(':')));
    }
  }
  return addresses;
}

}  // namespace

TEST_CASE("the live page follows a run as it stops, resumes and ends, with no reload") {
  const auto browser = Browser::start();
  if (!browser) return;
  const Folder folder;
  const VirtualVisit visit = small_visit(folder, "s.db", "007");
  stopping_after(5, visit).attend();
  Monitor monitor(folder, {"s.db"});
  browser->open(monitor.address());
  const auto comes_to_show = [&](const std::string& text) {
    return eventually([&] { return contains(browser->text(), text); });
  };
  CHECK(comes_to_show("Subject 007, session 1 of 3"));
  CHECK(comes_to_show("Stopped"));
  CHECK(comes_to_show("SIMULATED DATA"));

  VirtualVisit resumed = visit;
  resumed.on_saved = [&](const TrialRecord& record, VirtualRig& /*rig*/) {
    if (record.plan.trial != 12) return;
    CHECK(comes_to_show("12\nof 26 trials"));
    CHECK(comes_to_show("Running"));
  };
  resumed.attend();
  CHECK(comes_to_show("Finished"));
  CHECK(comes_to_show("24 trials so far"));
  stopping_after(1, visit).attend();
  CHECK(comes_to_show("session 2 of 3"));

  for (const int width : {1366, 360}) {
    browser->show_as(width);
    CHECK(browser->layout_faults() == "");
  }
  CHECK(join(browser->console(), "\n") == "");
  for (const std::string& request : browser->requests())
    CHECK(request.starts_with(monitor.address()));
  CHECK(std::ranges::count(browser->requests(), monitor.address()) == 1);

  monitor.process.signal(SIGINT);
  CHECK(monitor.process.wait().status == 0);
  CHECK(comes_to_show("The monitor does not answer"));
}

TEST_CASE("the monitor listens only on loopback, only reads, and refuses a foreign Host") {
  const Folder folder;
  REQUIRE(simulate_small(folder, "s.db", "1").status == 0);
  const std::string study = folder.read("s.db");
  const Monitor monitor(folder, {"s.db"});
  CHECK(listeners_at(monitor.port()) == std::vector<std::string>{"0100007F"});
  const auto status = [&](const std::string& request) { return monitor.ask(request).substr(9, 3); };
  for (const char* host : {"localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:80"})
    CHECK_MESSAGE(status(fmt::format("GET / HTTP/1.1\r\nHost: {}", host)) == "200", host);
  for (const char* host : {"lab.invalid", "localhost.invalid", "127.0.0.1.invalid:80",
                           "localhost:1.invalid", "localhost\r\nHost: lab.invalid"})
    CHECK_MESSAGE(status(fmt::format("GET /progress HTTP/1.1\r\nHost: {}", host)) == "403", host);
  CHECK(status("GET / HTTP/1.0") == "403");
  CHECK(status("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0") == "405");
  CHECK(status("GET /s.db HTTP/1.1\r\nHost: localhost") == "404");
  CHECK(status("GET / HTTP/1.1\r\nHost: localhost\r\nRange: bytes=99999999-999999999") == "416");
  CHECK(monitor.comes_to_show("/fit", "so far"));
  CHECK(folder.read("s.db") == study);

  const Outcome second =
      run_dipper({"monitor", "s.db", "--port", std::to_string(monitor.port())}, folder);
  CHECK(second.status == 2);
  CHECK(contains(second.err, "in use"));
  CHECK(run_dipper({"monitor", "small.yaml"}, folder).status == 2);
  CHECK(run_dipper({"monitor", "absent.db"}, folder).status == 2);
  CHECK_FALSE(folder.has("absent.db"));
}

TEST_CASE("the monitor says when it cannot read the study, and recovers") {
  const Folder folder;
  stopping_after(3, small_visit(folder, "s.db", "1")).attend();
  const Monitor monitor(folder, {"s.db"});
  {
    const Database other(folder.path("s.db"), false);
    other.wait_for_locks(30'000);
    other.execute("BEGIN EXCLUSIVE");
    CHECK(monitor.comes_to_show("/progress", "is locked by another program"));
    CHECK(contains(monitor.get("/progress"), progress_bar_at(3)));
  }
  CHECK(eventually([&] { return !contains(monitor.get("/progress"), "out of date"); }));

  stopping_after(7, small_visit(folder, "t.db", "2")).attend();
  std::filesystem::rename(folder.path("t.db"), folder.path("s.db"));
  CHECK(monitor.comes_to_show("/progress", "Subject 2"));
  CHECK(Monitor(folder, {"s.db", "--subject", "3"}).comes_to_show("/progress", "Waiting"));
}

TEST_CASE("a run beside a busy monitor saves the same trials as one alone") {
  const Folder folder;
  small_visit(folder, "alone.db", "1").attend();
  const VirtualVisit visit = small_visit(folder, "s.db", "1");
  stopping_after(1, visit).attend();
  const Monitor monitor(folder, {"s.db"});
  const MonitorCrowd crowd(monitor, 4);
  VirtualVisit watched = visit;
  watched.on_saved = [&](const TrialRecord& record, VirtualRig& /*rig*/) {
    if (record.plan.trial == 13) CHECK(monitor.comes_to_show("/progress", progress_bar_at(13)));
  };
  watched.attend();
  CHECK(crowd.answered() > 0);
  CHECK(trial_facts(folder.path("s.db")) == trial_facts(folder.path("alone.db")));
}

TEST_CASE("the monitor does not count the trials of a restarted block twice") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.given["--set"] = {"catch.trials=0"};
  stopping_after(11, visit).attend();
  visit.given["--restart-block"] = {"true"};
  stopping_after(12, visit).attend();
  CHECK(Monitor(folder, {"s.db"}).comes_to_show("/progress", progress_bar_at(9)));
}

}  // namespace dipper
