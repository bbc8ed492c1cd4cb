#include "app/paths.hpp"

#include <filesystem>

#include "core/text.hpp"

namespace dipper {

std::string extension_of(const std::string& path) {
  return lower(std::filesystem::path(path).extension().string());
}

bool is_stream(const std::string& path) {
  std::error_code absent;
  return path == "/dev/stdout" || path.starts_with("/dev/fd/") ||
         std::filesystem::is_other(path, absent);
}

void check_page_name(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension.empty() || extension == ".html" || extension == ".htm") return;
  throw BadInput(Place("-o"),
                 "this writes an HTML page, and " + quote(path) + " names another kind of file",
                 "End the name in .html");
}

std::string report_path(const std::string& study_path) {
  return std::filesystem::path(study_path).replace_extension(".html");
}

}  // namespace dipper
