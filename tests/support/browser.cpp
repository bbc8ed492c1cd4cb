#include "tests/support/browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "core/tree.hpp"
#include "tests/support/json.hpp"

namespace dipper {
namespace {

/// Open both ways, so that opening it waits for no one.
int open_fifo(const std::string& path) {
  mkfifo(path.c_str(), 0600);
  return open(path.c_str(), O_RDWR | O_CLOEXEC);
}

std::string json_string(const std::string& text) {
  return to_json(Node::of_text(text));
}

// The DevTools protocol reads descriptor 3 and writes 4, with a zero byte after each message.
constexpr const char* chromium_command =
    "exec chromium --headless --no-sandbox --disable-gpu --no-first-run --no-proxy-server "
    "--disable-background-networking --disable-component-update --disable-dev-shm-usage "
    "--host-resolver-rules='MAP * ~NOTFOUND , EXCLUDE 127.0.0.1' --user-data-dir=profile "
    "--remote-debugging-pipe about:blank 3<commands 4>replies";

constexpr const char* layout_check = R"((() => {
  const faults = [];
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push(`the page is ${page.scrollWidth} wide`);
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const labels = Array.from(svg.querySelectorAll("text"), (t) => [t.textContent, t.getBoundingClientRect()]);
    const slack = 1.5;  // a box is a little taller than its letters
    labels.forEach(([text, a], i) => {
      if (a.left < frame.left - slack || a.right > frame.right + slack ||
          a.top < frame.top - slack || a.bottom > frame.bottom + slack) faults.push(`cut off: ${text}`);
      for (const [other, b] of labels.slice(0, i)) {
        if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack &&
            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack) faults.push(`overlap: ${text}, ${other}`);
      }
    });
  }
  return faults.join("\n");
})())";

}  // namespace

std::unique_ptr<Browser> Browser::start() {
  if (Process({"/bin/sh", "-c", "command -v chromium"}, Folder()).wait().status == 0)
    return std::make_unique<Browser>();
  fmt::print("SKIPPED: chromium is not installed\n");
  return nullptr;
}

Browser::Browser()
    : commands_(open_fifo(folder_.path("commands"))),
      replies_(open_fifo(folder_.path("replies"))),
      process_({"/bin/sh", "-c", chromium_command}, folder_, {"HOME=" + folder_.path()}) {
  const std::string page =
      json_text(call("Target.createTarget", R"({"url": "about:blank"})"), "/result/targetId");
  session_ = json_text(
      call("Target.attachToTarget", fmt::format(R"({{"targetId": "{}", "flatten": true}})", page)),
      "/result/sessionId");
  for (const char* domain : {"Page", "Network", "Runtime", "Log"})
    call(fmt::format("{}.enable", domain));
}

Browser::~Browser() {
  process_.signal(SIGTERM);
  eventually([&] { return !process_.running(); }, 10);
  close(commands_);
  close(replies_);
}

std::string Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 65536> buffer{};
    pollfd waiting{replies_, POLLIN};
    const ssize_t count =
        poll(&waiting, 1, 90'000) > 0 ? read(replies_, buffer.data(), buffer.size()) : 0;
    if (count <= 0) throw std::runtime_error("Chromium does not answer: " + process_.err());
    unread_.append(buffer.data(), count);
  }
  std::string message = unread_.substr(0, unread_.find('\0'));
  unread_.erase(0, message.size() + 1);
  if (!message.starts_with(R"({"method")")) return message;
  const std::string event = json_text(message, "/method");
  loaded_ = loaded_ || event == "Page.loadEventFired";
  if (event == "Log.entryAdded" || event == "Runtime.consoleAPICalled" ||
      event == "Runtime.exceptionThrown")
    console_.push_back(message);
  if (event == "Network.requestWillBeSent") {
    const std::string address = json_text(message, "/params/request/url");
    if (!address.starts_with("data:")) requests_.push_back(address);
  }
  return message;
}

std::string Browser::call(const std::string& method, const std::string& parameters) {
  const std::string command =
      fmt::format(R"({{"id": {}, "method": "{}", "params": {}{}}})", ++calls_, method, parameters,
                  session_.empty() ? "" : R"(, "sessionId": )" + json_string(session_)) +
      '\0';
  if (write(commands_, command.data(), command.size()) != std::ssize(command))
    throw std::runtime_error("Chromium's pipe is full");
  for (;;) {
    std::string message = receive();
    if (message.starts_with(fmt::format(R"({{"id":{},"result")", calls_))) return message;
    if (message.starts_with(R"({"id")")) throw std::runtime_error(method + " failed: " + message);
  }
}

void Browser::open(const std::string& address) {
  console_.clear();
  requests_.clear();
  loaded_ = false;
  call("Page.navigate", fmt::format(R"({{"url": {}}})", json_string(address)));
  while (!loaded_) receive();
}

void Browser::show_as(int width, const std::string& media) {
  call("Emulation.setDeviceMetricsOverride",
       fmt::format(R"({{"width": {}, "height": 800, "deviceScaleFactor": 1, "mobile": false}})",
                   width));
  call("Emulation.setEmulatedMedia", fmt::format(R"({{"media": "{}"}})", media));
}

std::string Browser::evaluate(const std::string& expression) {
  const std::string reply =
      call("Runtime.evaluate",
           fmt::format(R"({{"expression": {}, "returnByValue": true}})", json_string(expression)));
  if (contains(reply, R"("exceptionDetails":)")) throw std::runtime_error(reply);
  return json_text(reply, "/result/result/value");
}

std::string Browser::layout_faults() {
  return evaluate(layout_check);
}

}  // namespace dipper
