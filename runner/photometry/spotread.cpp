#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>
#include <system_error>

#include "core/text.hpp"
#include "runner/photometry/photometer.hpp"
#include "runner/steady_clock.hpp"

namespace dipper {
namespace {

/// One run of spotread, which does not outlive this. Its input stays open and silent, so that it
/// waits at a prompt instead of taking the end of input for a key.
class SpotreadRun {
 public:
  explicit SpotreadRun(std::vector<std::string> words) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "Starting spotread failed");
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    std::string not_interactive = "ARGYLL_NOT_INTERACTIVE=1";
    std::vector<char*> variables{not_interactive.data()};
    for (char** entry = environ; *entry != nullptr; ++entry) variables.push_back(*entry);
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    const int error = posix_spawnp(&id_, arguments.front(), &actions, nullptr, arguments.data(),
                                   variables.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (error == 0) return;
    close(socket_);
    throw BadInput(Place("--photometer"),
                   fmt::format("spotread cannot be started: {}", std::strerror(error)),
                   "Install ArgyllCMS, which is the package argyll");
  }
  SpotreadRun(const SpotreadRun&) = delete;
  SpotreadRun& operator=(const SpotreadRun&) = delete;
  ~SpotreadRun() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
    close(socket_);
  }

  /// Adds what it says next, if that is soon. False once it has ended.
  bool listen(std::string& said) const {
    pollfd waiting{.fd = socket_, .events = POLLIN};
    if (poll(&waiting, 1, 20) <= 0) return true;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(socket_, bytes.data(), bytes.size());
    if (count > 0) said.append(bytes.data(), count);
    return count > 0;
  }

 private:
  pid_t id_ = 0;
  int socket_ = -1;
};

/// What follows `start` on the first whole line that has it.
std::optional<std::string> rest_of_line(const std::string& text, std::string_view start) {
  const std::size_t found = text.find(start);
  const std::size_t end = text.find('\n', found);
  if (end == std::string::npos) return std::nullopt;
  return std::string(trim(text.substr(found + start.size(), end - found - start.size())));
}

class Spotread final : public Photometer {
 public:
  Spotread(std::vector<std::string> options, Seconds patience)
      : words_(std::move(options)), patience_(patience) {
    words_.insert(words_.begin(), {"spotread", "-e", "-x", "-O"});
  }

  Luminance read() override {
    const SteadyClock clock;
    const Seconds end = clock.after(patience_);
    const SpotreadRun run(words_);
    std::string said;
    bool running = true;
    while (running && !clock.has_reached(end)) {
      running = run.listen(said);
      if (const auto cause = rest_of_line(said, "Spot read failed"))
        throw ReadingFailed("spotread failed " + one_line(*cause));
    }
    if (const auto result = rest_of_line(said, "Result is XYZ:")) {
      std::string x;
      std::string y;
      std::istringstream(*result) >> x >> y;
      if (const auto value = parse_number(y); value && *value >= 0) return {*value};
      throw ReadingFailed("spotread gave no luminance in " + quote(*result));
    }
    const std::string_view words = trim(said);
    const std::string complaint = rest_of_line(said, "Diagnostic:")
                                      .value_or(std::string(words.substr(words.rfind('\n') + 1)));
    if (!running) throw ReadingFailed("spotread ended with no reading, saying " + quote(complaint));
    throw std::runtime_error(fmt::format(
        "spotread gave no reading in {:g} s, and last said {}. Run 'spotread -e -O' by hand, to "
        "let the instrument calibrate itself; then give --spotread-options=-N.",
        patience_.value, quote(complaint)));
  }

 private:
  std::vector<std::string> words_;
  Seconds patience_;
};

}  // namespace

std::unique_ptr<Photometer> spotread_photometer(std::vector<std::string> options,
                                                Seconds patience) {
  return std::make_unique<Spotread>(std::move(options), patience);
}

}  // namespace dipper
