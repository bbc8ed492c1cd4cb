#include "db/study_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "core/text.hpp"
#include "db/format.hpp"
#include "db/record_json.hpp"

namespace dipper {
namespace {

/// In the order of EventKind. The views in schema.sql name some of them too.
constexpr std::array<std::string_view, 10> event_words{
    "finished", "stopped",  "abandoned", "block restarted", "design changed",
    "note",     "excluded", "included",  "run dropped",     "run restored"};

constexpr int patience_ms = 30'000;
constexpr std::size_t most_shared_variables = 20'000;

constexpr std::string_view select_runs = R"(
    SELECT id, subject, data, session, seed, position, station, observer, version, clock, planned,
      resumes, protocol, design, started, records, unanswered_showings, first_trial, last_trial,
      answered, correct, late, mistimed, dropped, session_excluded, session_in_conflict, redone_from
    FROM run_states ORDER BY data, subject, session, part, started, id)";

StoredRun run_at(const Statement& row) {
  return {.id = row.integer(0),
          .record = {.session = {row.text(1), data_source_named(row.view(2)), row.number(3),
                                 row.number(4), row.number(5)},
                     .station = row.text(6),
                     .observer = row.text(7),
                     .version = row.text(8),
                     .clock = row.text(9),
                     .planned = row.number(10),
                     .resumes = row.is_null(11) ? std::nullopt : std::optional(row.integer(11))},
          .protocol = row.text(12),
          .design = row.text(13),
          .started = row.text(14),
          .records = row.number(15),
          .unanswered_showings = row.number(16),
          .first_trial = row.number(17),
          .last_trial = row.number(18),
          .answered = row.number(19),
          .correct = row.number(20),
          .late = row.number(21),
          .mistimed = row.number(22),
          .dropped = row.number(23) != 0,
          .session_excluded = row.number(24) != 0,
          .session_in_conflict = row.number(25) != 0,
          .redone_from = row.is_null(26) ? std::nullopt : std::optional(row.number(26))};
}

constexpr std::string_view select_trials = R"(
    SELECT trial, block, role, condition, draws_of, alternative, expected, response, correct, rt,
      late_frames, mistimed, fate, showing, early_presses, clipped, coefficients, variables, steps
    FROM trial_records WHERE run = ? AND sequence > ? AND sequence <= ? ORDER BY sequence)";

TrialRecord trial_at(const Statement& row, Variables variables) {
  TrialRecord record{.plan = {row.number(0), row.number(1), trial_role_named(row.view(2)),
                              row.number(3), row.number(4), row.number(5), std::move(variables)},
                     .expected = row.text(6),
                     .response = row.is_null(7) ? std::nullopt : std::optional(row.text(7)),
                     .correct = row.number(8) != 0,
                     .rt = row.real(9),
                     .late_frames = row.number(10),
                     .mistimed = row.number(11) != 0,
                     .fate = fate_named(row.view(12)),
                     .showing = row.number(13),
                     .early_presses = row.number(14),
                     .clipped = row.is_null(15) ? std::nullopt : std::optional(row.real(15))};
  const std::string_view bytes = row.view(16);
  record.coefficients.resize(bytes.size() / sizeof(double));
  if (!record.coefficients.empty()) {
    std::memcpy(record.coefficients.data(), bytes.data(),
                record.coefficients.size() * sizeof(double));
  }
  return record;
}

}  // namespace

std::string run_name(RunId id) {
  return fmt::format("{:012x}", id);
}

bool StoredRun::has(EventKind kind) const {
  return std::ranges::find(events, kind, &StoredEvent::kind) != events.end();
}

std::string StoredRun::trial_range() const {
  return first_trial > 0 ? fmt::format("{} to {}", first_trial, last_trial) : "none";
}

StudyFile::StudyFile(const std::string& path, Mode mode) : database_(path, mode == Mode::create) {
  database_.wait_for_locks(patience_ms);
  open_format(database_, mode == Mode::create);
  // EXTRA also syncs the folder once the journal is gone, without which a power cut can undo a
  // commit.
  database_.execute("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA");
}

std::vector<StoredRun> StudyFile::runs() const {
  std::vector<StoredRun> runs;
  std::unordered_map<RunId, std::size_t> positions;
  Statement row = database_.prepare(select_runs);
  while (row.next()) {
    positions[row.integer(0)] = runs.size();
    runs.push_back(run_at(row));
    if (runs.back().redone_from) discount_redone(runs.back());
  }
  Statement event = database_.prepare("SELECT run, kind, text, time FROM events ORDER BY time, id");
  while (event.next()) {
    const auto run = positions.find(event.integer(0));
    const auto* word = std::ranges::find(event_words, event.view(1));
    if (run == positions.end() || word == event_words.end()) continue;
    runs[run->second].events.push_back(
        {static_cast<EventKind>(word - event_words.begin()), event.text(2), event.text(3)});
  }
  return runs;
}

void StudyFile::discount_redone(StoredRun& run) const {
  Statement row = database_.prepare(R"(
      SELECT count(response), total(correct) FROM trial_records
      WHERE run = ? AND trial >= ? AND role != 'practice' AND fate = 'kept')");
  for (row.with(run.id, run.redone_from); row.next();) {
    run.answered -= row.number(0);
    run.correct -= row.number(1);
  }
}

std::vector<TrialRecord> StudyFile::trials(const StoredRun& run, Detail detail) const {
  std::vector<TrialRecord> records = trials_after(0, run, detail);
  for (int done = rows_a_lock; done < run.records; done += rows_a_lock)
    std::ranges::move(trials_after(done, run, detail), std::back_inserter(records));
  return records;
}

std::vector<TrialRecord> StudyFile::trials_after(int done, const StoredRun& run,
                                                 Detail detail) const {
  Statement row = database_.prepare(select_trials);
  const int last = std::min(done + rows_a_lock, run.records);
  std::vector<TrialRecord> records;
  records.reserve(std::max(0, last - done));
  std::string json;
  for (row.with(run.id, done, last); row.next();) {
    if (variables_.size() > most_shared_variables) variables_.clear();
    const auto [shared, is_new] = variables_.try_emplace(json.assign(row.view(17)));
    if (is_new) shared->second = Variables(node_from_json(json));
    TrialRecord& record = records.emplace_back(trial_at(row, shared->second));
    if (detail == Detail::with_steps) record.steps = steps_from_json(row.view(18));
    if (run.redone_from && record.plan.role != TrialRole::practice &&
        record.plan.trial >= *run.redone_from)
      record.fate = Fate::redone;
  }
  return records;
}

std::vector<double> StudyFile::save_times(const StoredRun& run, int count) const {
  Statement row = database_.prepare(R"(
      SELECT (julianday(time) - julianday('1970-01-01')) * 86400 FROM (
        SELECT 0 AS sequence, started AS time FROM runs WHERE id = ?1 AND ?2 < 0
        UNION ALL
        SELECT sequence, saved FROM trial_records WHERE run = ?1 AND sequence > ?2 AND sequence <= ?3)
      ORDER BY sequence)");
  std::vector<double> times;
  for (row.with(run.id, run.records - count, run.records); row.next();)
    times.push_back(row.real(0));
  return times;
}

int StudyFile::most_coefficients(const StoredRun& run) const {
  Statement row = database_.prepare(
      "SELECT max(length(coefficients)) FROM trial_records WHERE run = ? AND sequence > ? AND "
      "sequence <= ?");
  std::int64_t bytes = 0;
  for (int done = 0; done < run.records; done += rows_a_lock)
    bytes = std::max(bytes, row.with(run.id, done, done + rows_a_lock).result());
  return static_cast<int>(bytes / sizeof(double));
}

ProtocolRecord StudyFile::protocol(const std::string& id) const {
  ProtocolRecord record;
  Statement row =
      database_.prepare("SELECT name, design, main_file, settings FROM protocols WHERE id = ?");
  for (row.with(id); row.next();) {
    record = {row.text(0), row.text(1), row.text(2)};
    const Node settings = node_from_json(row.view(3));
    for (const Node& setting : settings.items) record.settings.push_back(setting.text);
  }
  Statement file = database_.prepare(
      "SELECT name, bytes FROM protocol_files JOIN files USING (digest) WHERE protocol = ?");
  for (file.with(id); file.next();) record.files[file.text(0)] = file.view(1);
  return record;
}

std::map<std::string, std::string> StudyFile::files_named(bool (*wanted)(std::string_view)) const {
  std::map<std::string, std::string> files;
  Statement bytes = database_.prepare("SELECT bytes FROM files WHERE digest = ?");
  for (Statement row =
           database_.prepare("SELECT name, min(digest) FROM protocol_files GROUP BY name");
       row.next();) {
    if (!wanted(row.view(0))) continue;
    for (bytes.with(row.view(1)); bytes.next();) files[row.text(0)] = bytes.view(0);
  }
  return files;
}

std::vector<std::string> StudyFile::names() const {
  std::vector<std::string> names;
  for (Statement row = database_.prepare("SELECT DISTINCT name FROM protocols ORDER BY name");
       row.next();) {
    names.push_back(row.text(0));
  }
  return names;
}

std::string StudyFile::add_protocol(const ProtocolRecord& record) const {
  Node settings = Node::of_list({});
  for (const std::string& setting : record.settings)
    settings.items.push_back(Node::of_text(setting));
  Node digests = Node::of_map();
  for (const auto& [name, bytes] : record.files) {
    digests.items.push_back({.form = Node::Form::text, .text = sha256(bytes), .key = name});
  }
  std::string id =
      sha256(to_json(Node::of_list({Node::of_text(record.main_file), settings, digests})));
  if (database_.prepare("SELECT 1 FROM protocols WHERE id = ?").with(id).next()) return id;

  database_.prepare("INSERT INTO protocols VALUES (?, ?, ?, ?, ?)")
      .with(id, record.name, record.design, record.main_file, to_json(settings))
      .run();
  for (const Node& file : digests.items) {
    database_.prepare("INSERT OR IGNORE INTO files VALUES (?, ?)")
        .with(file.text, Blob{record.files.at(file.key)})
        .run();
    database_.prepare("INSERT INTO protocol_files VALUES (?, ?, ?)")
        .with(id, file.key, file.text)
        .run();
  }
  return id;
}

void StudyFile::add_event(RunId run, EventKind kind, const std::string& text, int number) const {
  database_.prepare(fmt::format("INSERT INTO events VALUES (?, ?, ?, ?, ?, {})", sql_now))
      .with(random_row_id(), run, event_words[static_cast<int>(kind)], text, number)
      .run();
}

std::int64_t random_row_id() {
  std::random_device device;
  return static_cast<std::int64_t>(((std::uint64_t{device()} << 32) | device()) >> 16);  // 48 bits
}

}  // namespace dipper
