#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <exception>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "tests/benchmarks/bench.hpp"

int main(int count, char** words) try {
  std::vector<std::string> known;
  for (const auto& topic : dipper::bench_topics()) known.push_back(topic.first);
  const auto chosen = count > 1 ? std::vector<std::string>(words + 1, words + count) : known;
  for (const std::string& name : chosen) {
    if (!dipper::bench_topics().contains(name)) {
      throw dipper::BadInput(dipper::Place("scripts/bench"),
                             dipper::quote(name) + " is not a topic", dipper::suggest(name, known));
    }
  }
  fmt::print("| Work | Ours | Peer | Ratio | Target | Topic |\n|---|---|---|---|---|---|\n");
  // Each topic gets its own process, as a program's peak memory starts from its parent's.
  for (const std::string& name : chosen) {
    static_cast<void>(std::fflush(stdout));
    const pid_t child = fork();
    if (child == 0) {
      dipper::run_topic(name);
      return 0;
    }
    int status = 1;
    if (waitpid(child, &status, 0) != child || status != 0) return 1;
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
