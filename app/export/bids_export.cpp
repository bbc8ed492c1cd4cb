#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "app/export/formats.hpp"
#include "app/json.hpp"
#include "core/csv.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// BIDS labels are letters and digits.
std::string bids_label(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isalnum(c) == 0; });
  return text.empty() ? "x" : text;
}

/// Each subject's label. No two differ only in case, and an ID that is a label already keeps it.
std::map<std::string, std::string> subject_labels(const std::vector<StoredRun>& runs) {
  std::map<std::string, std::string> labels;
  for (const StoredRun& run : runs) labels[run.record.session.subject];
  std::set<std::string> taken;
  for (const bool unchanged : {true, false}) {
    for (auto& [subject, label] : labels) {
      if ((bids_label(subject) == subject) != unchanged) continue;
      label = bids_label(subject);
      for (int i = 2; !taken.insert(lower(label)).second; ++i)
        label = fmt::format("{}x{}", bids_label(subject), i);
    }
  }
  return labels;
}

void prepare_folder(const std::filesystem::path& folder) {
  // Tables left by another export could stand under labels that now mean someone else.
  if (exists(folder) && !(is_directory(folder) && is_empty(folder)))
    throw BadInput(Place(folder),
                   "this exists already, and a BIDS export never mixes with other files",
                   "Name a new folder, or remove this one");
  make_folder(folder);
}

void describe_dataset(const std::filesystem::path& folder, const Protocol& protocol,
                      DataSource source) {
  const std::string title = source == DataSource::human
                                ? protocol.name
                                : fmt::format("{} ({} data)", protocol.name, to_text(source));
  const Json program{{"Name", "dipper"}, {"Version", DIPPER_VERSION}};
  const Json description{{"Name", title},
                         {"BIDSVersion", "1.9.0"},
                         {"DatasetType", "raw"},
                         {"GeneratedBy", Json::array({program})}};
  write_file(folder / "dataset_description.json", printed(description, 2));
  const Json participants{{"subject", {{"Description", "The subject's ID in the study file."}}}};
  write_file(folder / "participants.json", printed(participants, 2));
  write_file(folder / "README",
             fmt::format("{}\n\n{}\n\nEach session has one table, with a row for each trial. The "
                         "JSON file beside it describes the columns. "
                         "Analyses use the rows whose role is main, whose fate is kept, and whose "
                         "excluded is 0.\n",
                         title, protocol.description));
}

}  // namespace

std::string export_bids(const ExportedTrials& trials, const std::string& path) {
  if (trials.runs.empty())
    throw BadInput(Place(trials.study.path()), "this study has no trials yet",
                   "Run a session first");
  const DataSource source = trials.runs.front().record.session.source;
  if (const DataSource other = trials.runs.back().record.session.source; other != source) {
    throw BadInput(
        Place(trials.study.path()),
        fmt::format("this study has both {} and {} data, which one BIDS dataset would pool",
                    to_text(source), to_text(other)),
        "Choose one with --data");
  }
  const std::filesystem::path folder = path;
  const std::shared_ptr<const Protocol> protocol =
      StoredProtocols(trials.study).of(trials.runs.back());
  prepare_folder(folder);
  describe_dataset(folder, *protocol, source);

  const std::map<std::string, std::string> labels = subject_labels(trials.runs);
  std::string participants = "participant_id\tsubject\n";
  for (const auto& [subject, label] : labels) {
    append_csv_text(participants += "sub-" + label + "\t", subject, '\t');
    participants += '\n';
  }
  write_file(folder / "participants.tsv", participants);

  const std::string task = "task-" + bids_label(protocol->name);
  TrialTable table(
      trials, {.separator = '\t', .missing = "n/a", .rt = "response_time", .single_lines = true});
  Progress progress("Exporting trials", trials.records());
  long rows = 0;
  std::vector<std::string> stems;
  for (auto first = trials.runs.begin(); first != trials.runs.end();) {
    const SessionId& id = first->record.session;
    const auto last = std::find_if(first, trials.runs.end(), [&](const StoredRun& run) {
      return run.record.session.subject != id.subject || run.record.session.number != id.number;
    });
    const std::string subject = "sub-" + labels.at(id.subject);
    const std::string session = fmt::format("ses-{:02}", id.number);
    make_folder(folder / subject / session / "beh");
    stems.push_back(folder / subject / session / "beh" /
                    join({subject, session, task, "beh"}, "_"));
    OutputFile file(stems.back() + ".tsv");
    file.write(table.header());
    rows += table.write({first, last}, file, progress);
    file.finish();
    first = last;
  }
  const std::string sidecar = table.dictionary(protocol->name);
  for (const std::string& stem : stems) write_file(stem + ".json", sidecar);
  return fmt::format("Wrote {} of {} to {}.\n", count_of(rows, "trial"),
                     count_of(std::ssize(labels), "subject"), path);
}

}  // namespace dipper
