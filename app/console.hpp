#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "analysis/result.hpp"
#include "app/command.hpp"

namespace dipper {

/// Writes to standard output. Throws if that fails, as on a full disk.
void print(std::string_view text);
/// A line on standard error.
void say(std::string_view line);

Option json_option();
Option page_option();
/// As text, or as JSON if json_option() was given; and as a page if page_option() was.
void print_results(std::span<const Result> results, const Arguments& arguments);

/// Shows on standard error how far long work has come. Work that ends quickly shows nothing.
class Progress {
 public:
  explicit Progress(std::string work, long total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Any thread may call it. The last step clears the line, so that results can follow.
  void advance(long steps = 1, long foreseen = 0);
  /// For work that learns as it goes how many steps there are: each call adds to both counts.
  [[nodiscard]] std::function<void(int foreseen, int done)> counter() {
    return [this](int foreseen, int done) { advance(done, foreseen); };
  }

 private:
  void clear();

  std::string work_;
  long total_;
  long done_ = 0;
  bool shown_ = false;
  std::chrono::steady_clock::time_point due_;
  std::mutex mutex_;
};

}  // namespace dipper
