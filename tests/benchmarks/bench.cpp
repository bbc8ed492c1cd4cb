#include "tests/benchmarks/bench.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "core/statistics.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

std::string running_topic;

std::string bench_figure(double value, const std::string& unit) {
  if (unit == "s" && value < 1) return fmt::format("{:.3g} ms", value * 1000);
  return value >= 1000 ? fmt::format("{:.0f} {}", value, unit)
                       : fmt::format("{:.3g} {}", value, unit);
}

std::string last_line(std::string_view text) {
  text = trim(text);
  return std::string(text.substr(text.rfind('\n') + 1));
}

}  // namespace

BenchTopic::BenchTopic(const char* name, void (*bench)()) noexcept {
  bench_topics()[name] = bench;
}

std::map<std::string, void (*)()>& bench_topics() {
  static std::map<std::string, void (*)()> topics;
  return topics;
}

void run_topic(const std::string& name) {
  running_topic = name;
  bench_topics().at(name)();
}

void print_row(const BenchRow& row) {
  std::string peer = row.peer_name;
  if (!peer.empty()) peer += row.peer ? ", " + bench_figure(*row.peer, row.unit) : ", not run";
  fmt::print("| {} | {} | {} | {} | {} | `{}` |\n", row.work, bench_figure(row.ours, row.unit),
             peer, row.peer ? fmt::format("{:.1f}", *row.peer / row.ours) : "", row.target,
             running_topic);
  static_cast<void>(std::fflush(stdout));
}

void print_figure(const std::string& work, double value, const std::string& target,
                  const std::string& unit) {
  print_row({.work = work, .ours = value, .target = target, .unit = unit});
}

double median_seconds(const std::function<void()>& work, int repeats) {
  work();
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    const double start = steady_seconds();
    work();
    times.push_back(steady_seconds() - start);
  }
  return summarise(times).value;
}

double command_seconds(const Words& words, const Folder& folder, int repeats) {
  return median_seconds([&] { dipper_output(words, folder); }, repeats);
}

Outcome measured_command(const Words& words, const Folder& folder) {
  // Linux counts this process's peak memory in that of every program it starts, until told not to.
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
  Outcome outcome = run_dipper(words, folder);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return outcome;
}

std::optional<double> python_peer(const std::string& script, const Words& arguments,
                                  const Folder& folder) {
  const char* chosen = std::getenv("DIPPER_PEER_PYTHON");
  Words words{chosen != nullptr ? chosen : "/usr/bin/python3", "-B",
              source_path("tests/benchmarks/peers/" + script)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Outcome outcome = Process(words, folder).wait();
  if (outcome.status == 0) return parse_number(last_line(outcome.out));
  fmt::print(stderr, "{} was not timed: {}\n", script, last_line(outcome.err));
  return std::nullopt;
}

}  // namespace dipper
