#include "app/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "analysis/report/json_view.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/text_view.hpp"
#include "app/paths.hpp"
#include "core/files.hpp"

namespace dipper {
namespace {

using namespace std::chrono_literals;

bool is_watched() {
  return isatty(STDERR_FILENO) != 0;
}

void write_error(std::string_view text) {
  (void)std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "Writing the results failed");
}

void say(std::string_view line) {
  write_error(line);
  write_error("\n");
}

Option json_option() {
  return {"--json", "", "Print JSON."};
}

Option page_option() {
  return {.name = "-o",
          .value = "FILE.html",
          .help = "Also write the results, with their figures, as a page.",
          .check = check_page_name};
}

void print_results(std::span<const Result> results, const Arguments& arguments) {
  if (arguments.has("-o")) {
    const std::string title =
        std::filesystem::path(arguments.text("FILE", arguments.text("DB", arguments.text("-o"))))
            .stem();
    write_file(arguments.text("-o"), results_page(title, results));
  }
  print(arguments.has("--json") ? results_to_json(results) : results_to_text(results));
}

Progress::Progress(std::string work, long total)
    : work_(std::move(work)), total_(total), due_(std::chrono::steady_clock::now() + 1s) {}

Progress::~Progress() {
  clear();
}

void Progress::clear() {
  if (std::exchange(shown_, false) && is_watched()) write_error("\r\033[K");
}

void Progress::advance(long steps, long foreseen) {
  const std::scoped_lock lock(mutex_);
  done_ += steps;
  total_ += foreseen;
  if (done_ >= total_) return clear();
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  // A log gets a line now and then, where a terminal has one line that changes.
  const bool watched = is_watched();
  due_ = now + (watched ? 200ms : 10'000ms);
  shown_ = true;
  write_error(fmt::format("{}{}: {} of {}{}", watched ? "\r\033[K" : "", work_, done_, total_,
                          watched ? "" : "\n"));
}

}  // namespace dipper
