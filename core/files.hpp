#pragma once

#include <cstdio>
#include <span>
#include <string>
#include <string_view>

#include "core/diagnostics.hpp"

namespace dipper {

inline constexpr std::size_t largest_input_file = std::size_t{512} << 20;

/// A whole file. Throws BadInput, at `named_at` if that is given, when it cannot be read.
std::string read_file(const std::string& path, const Place& named_at = {});

/// A file that appears whole or not at all. It never replaces an SQLite file, such as a study.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Leaves nothing behind unless finish() was called.
  ~OutputFile();

  void write(std::string_view bytes);
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string draft_;  // empty when writing straight to a pipe or a device
  std::FILE* file_ = nullptr;
};

/// Numbers as they lie in memory.
template <class Number>
std::string_view bytes_of(std::span<const Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

void write_file(const std::string& path, std::string_view bytes);

/// Makes a folder for output, with any that lead to it, unless it exists. Throws BadInput.
void make_folder(const std::string& path);

}  // namespace dipper
