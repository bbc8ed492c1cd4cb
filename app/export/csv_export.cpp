#include <fmt/core.h>

#include <filesystem>

#include "app/export/formats.hpp"
#include "app/paths.hpp"
#include "core/text.hpp"

namespace dipper {

std::string export_csv(const ExportedTrials& trials, const std::string& path) {
  OutputFile file(path);
  TrialTable table(trials, {});
  file.write(table.header());
  Progress progress("Exporting trials", trials.records());
  const long rows = table.write(trials.runs, file, progress);
  file.finish();
  if (is_stream(path)) return "";
  const std::string dictionary = std::filesystem::path(path).replace_extension(".dictionary.json");
  write_file(dictionary, table.dictionary(""));
  return fmt::format("Wrote {} to {}, and what each column holds to {}.\n", count_of(rows, "trial"),
                     path, dictionary);
}

}  // namespace dipper
