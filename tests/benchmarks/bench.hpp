#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "tests/support/process.hpp"

namespace dipper {

/// Each file of this folder defines one at namespace scope. `dipper_bench NAME` runs it alone.
struct BenchTopic {
  BenchTopic(const char* name, void (*bench)()) noexcept;
};
std::map<std::string, void (*)()>& bench_topics();
void run_topic(const std::string& name);

/// One line of the benchmark's table. Less is better.
struct BenchRow {
  std::string work;
  double ours = 0;
  std::string target;
  std::string peer_name;       ///< empty if the work has no peer
  std::optional<double> peer;  ///< empty if the peer could not be run
  std::string unit = "s";
};
void print_row(const BenchRow& row);
/// A row with no peer, in any unit.
void print_figure(const std::string& work, double value, const std::string& target,
                  const std::string& unit);

/// The median time of `work` over `repeats` calls, after one that is not timed.
double median_seconds(const std::function<void()>& work, int repeats = 9);
/// The same for the whole program. Throws if it fails.
double command_seconds(const Words& words, const Folder& folder, int repeats = 5);
/// One run, for its time and memory. Throws if it fails.
Outcome measured_command(const Words& words, const Folder& folder);

/// The last number that a script in tests/benchmarks/peers prints, run in `folder` by
/// $DIPPER_PEER_PYTHON or else /usr/bin/python3. Empty, with a message, if it fails, as when its
/// library cannot be imported.
std::optional<double> python_peer(const std::string& script, const Words& arguments,
                                  const Folder& folder);

}  // namespace dipper
