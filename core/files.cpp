#include "core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "core/text.hpp"

namespace dipper {
namespace {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string last_error() {
  return lower(std::generic_category().message(errno));
}

bool is_database(const std::string& path) {
  constexpr std::string_view signature = "SQLite format 3";
  const OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string start(signature.size(), ' ');
  return file && std::fread(start.data(), 1, start.size(), file.get()) > 0 && start == signature;
}

}  // namespace

std::string read_file(const std::string& path, const Place& named_at) {
  const auto refuse = [&](const std::string& cause, const char* remedy) {
    const bool named = !named_at.file().empty();
    return BadInput(named ? named_at : Place(path),
                    fmt::format("cannot read {}: {}", named ? path : "this file", cause), remedy);
  };
  const OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw refuse(last_error(), "Check its name and its permissions");
  std::error_code not_regular;
  const auto size = std::filesystem::file_size(path, not_regular);
  std::string bytes;
  if (!not_regular && size <= largest_input_file) bytes.reserve(size);
  std::array<char, 65536> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    bytes.append(buffer.data(), count);
    if ((not_regular ? bytes.size() : size) > largest_input_file) {
      throw refuse(fmt::format("it is over {} MB", largest_input_file >> 20), "Use a smaller file");
    }
  }
  if (std::ferror(file.get()) != 0) throw refuse(last_error(), "Name a file that can be read");
  return bytes;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  if (path_ == "/dev/stdout") {  // opening it by name would empty a file that the shell appends to
    file_ = fdopen(dup(STDOUT_FILENO), "wb");
    if (file_ == nullptr) fail();
    return;
  }
  std::error_code absent;
  const fs::file_status status = fs::status(path_, absent);
  if (fs::is_regular_file(status)) {
    if (is_database(path_)) {
      throw BadInput(Place(path_), "this is a study file, and no command overwrites one",
                     "Choose another name for the output");
    }
    path_ = fs::canonical(path_);  // replace a link's target, not the link
  }
  if (fs::is_regular_file(status) || !fs::exists(status)) {
    draft_ = fmt::format("{}.{}.part", path_, getpid());
  }
  file_ = std::fopen((draft_.empty() ? path_ : draft_).c_str(), "wb");
  if (file_ == nullptr) {
    throw BadInput(Place(path_), "cannot write here: " + last_error(),
                   "Name a file in a folder that exists and that you may write to");
  }
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) (void)std::fclose(file_);
  if (!draft_.empty()) (void)std::remove(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::finish() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::fail() const {
  throw std::runtime_error(fmt::format("{}: writing failed: {}.", path_, last_error()));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.finish();
}

void make_folder(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) {
    throw BadInput(Place(path), "cannot make this folder: " + lower(failure.message()),
                   "Name one where you may write");
  }
}

}  // namespace dipper
