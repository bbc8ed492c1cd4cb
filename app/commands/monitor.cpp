#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <mutex>
#include <thread>

#include "analysis/report/html.hpp"
#include "app/console.hpp"
#include "app/live_server.hpp"
#include "app/selection.hpp"
#include "app/study_watch.hpp"

namespace dipper {
namespace {

/// A part of the page that its own thread keeps fresh. A request only copies it, so no number of
/// requests adds one lock on the study file.
class FreshPart {
 public:
  FreshPart(std::function<std::string()> make, std::chrono::milliseconds longest_rest)
      : thread_([this, longest_rest, make = std::move(make)](const std::stop_token& stop) {
          using namespace std::chrono;
          while (!stop.stop_requested()) {
            const auto start = steady_clock::now();
            set(make());
            // Resting twice as long as it works leaves the run most of every core.
            std::this_thread::sleep_for(std::clamp<steady_clock::duration>(
                2 * (steady_clock::now() - start), 100ms, longest_rest));
          }
        }) {}

  [[nodiscard]] std::string get() const {
    const std::scoped_lock lock(mutex_);
    return html_;
  }

 private:
  void set(std::string html) {
    const std::scoped_lock lock(mutex_);
    html_ = std::move(html);
  }

  mutable std::mutex mutex_;
  std::string html_;
  std::jthread thread_;
};

/// Ctrl-C is how a monitor is meant to end, and it has nothing to save.
void end_monitor(int /*signal*/) {
  std::_Exit(0);
}

void monitor_study(const Arguments& arguments) {
  const std::string path = arguments.text("DB");
  const int port = arguments.get<int>("--port", {0, 65535}).value_or(0);
  // A subject who has not begun yet may be waited for.
  const std::string subject = arguments.text("--subject");
  ProgressWatch progress_watch(path, subject);
  FitWatch fit_watch(path, subject);

  // Threads inherit this, so the run wins any contest for a core.
  constexpr int niceness = 10;
  setpriority(PRIO_PROCESS, 0, std::max(niceness, getpriority(PRIO_PROCESS, 0)));
  for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, end_monitor);
  const FreshPart progress([&] { return progress_watch.html(); }, std::chrono::milliseconds(300));
  const FreshPart fit([&] { return fit_watch.html(); }, std::chrono::minutes(1));
  const std::string title = std::filesystem::path(path).filename().string() + " (live)";
  serve_on_loopback(
      {{"/", {"text/html", [&] { return live_page(title, progress.get(), fit.get()); }}},
       {"/progress", {"text/html", [&] { return progress.get(); }}},
       {"/fit", {"text/html", [&] { return fit.get(); }}},
       {"/live.js", {"text/javascript", [] { return std::string(embedded_page_file("live")); }}}},
      port, [&](int bound) {
        while (progress.get().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        say("Open this address in a browser. Ctrl-C ends the monitor, and not the run.");
        print(fmt::format("http://127.0.0.1:{}/\n", bound));
      });
}

}  // namespace

Command monitor_command() {
  return {"monitor",
          "Serve a live page of the session that is being run.",
          {study_option(),
           {"--port", "N", "On 127.0.0.1. Default: any that is free."},
           {"--subject", "ID", "Follow this subject. Default: whoever began last."}},
          monitor_study};
}

}  // namespace dipper
