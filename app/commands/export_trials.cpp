#include <fmt/core.h>

#include <array>

#include "app/export/formats.hpp"
#include "app/paths.hpp"
#include "app/selection.hpp"

namespace dipper {
namespace {

enum class ExportFormat { csv, bids, npy };

ExportFormat read_export_format(Fields& fields) {
  return static_cast<ExportFormat>(
      fields.choice({"format", "A table, a BIDS folder, or each trial's pixels.", "csv"},
                    {"csv", "bids", "npy"}));
}

void check_export_name(const std::string& path, ExportFormat format) {
  const std::string extension = extension_of(path);
  if (extension == ".yaml" || extension == ".yml")
    throw BadInput(Place(path), "this is a protocol's or a station's kind of name",
                   "End it in .csv or .npy");
  if ((extension == ".csv" && format != ExportFormat::csv) ||
      (extension == ".npy" && format != ExportFormat::npy))
    throw BadInput(Place(path), "this name belongs to another format",
                   fmt::format("Give --format {}, or change the name", extension.substr(1)));
}

void export_trials(const Arguments& arguments) {
  const ExportFormat format = arguments.read(read_export_format);
  const std::optional<int> only = arguments.get<int>("--session", session_counts);
  const std::string path = arguments.text("-o") == "-" ? "/dev/stdout" : arguments.text("-o");
  check_export_name(path, format);
  const StudyFile study(arguments.text("DB"));
  ExportedTrials trials{study, {}, arguments.has("--unanswered")};
  for (const SubjectProgress& subject : selected_subjects(study_progress(study), arguments)) {
    for (const SessionProgress& session : subject.sessions) {
      if (only && *only != session.number) continue;
      trials.runs.insert(trials.runs.end(), session.runs.begin(), session.runs.end());
      if (session.in_conflict())
        say(fmt::format("The {} was run twice. Both sides are exported, with `excluded` set to 1.",
                        session.name()));
    }
  }
  if (only && trials.runs.empty())
    throw BadInput(Place("--session"), "there is no such session",
                   "See what there is with 'dipper status'");
  const std::array writers{export_csv, export_bids, export_npy};
  const std::string written = writers[static_cast<int>(format)](trials, path);
  if (!is_stream(path)) print(written);
}

}  // namespace

Command export_command() {
  return {
      "export", "Write a study's trials for other programs.",
      selection_options() +
          std::vector<Option>{
              {"-o", "PATH", "The file, - for standard output, or a new folder for BIDS.", true}} +
          options_of(read_export_format) +
          std::vector<Option>{{"--session", "N", "Only this session."},
                              {"--unanswered", "", "Include the trials that timed out."}},
      export_trials};
}

}  // namespace dipper
