#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/records.hpp"
#include "db/sqlite.hpp"

namespace dipper {

using RunId = std::int64_t;
/// As people see it, and as the view `trials` gives it.
std::string run_name(RunId id);

enum class EventKind {
  finished,
  stopped,
  abandoned,
  block_restarted,
  design_changed,
  note,
  excluded,  ///< the whole session, whichever of its runs has the event
  included,
  run_dropped,
  run_restored
};

struct StoredEvent {
  EventKind kind = EventKind::note;
  std::string text;
  std::string time;
};

/// A run with its tally. Counts leave out practice, and `answered` and `correct` count only the
/// trials that are kept.
struct StoredRun {
  RunId id = 0;
  RunRecord record;
  std::string protocol;  ///< its id
  std::string design;
  std::string started;
  int records = 0;              ///< with practice
  int unanswered_showings = 0;  ///< since its last record
  int first_trial = 0;          ///< 0 if it has none
  int last_trial = 0;
  int answered = 0;
  int correct = 0;
  int late = 0;  ///< trials with a late frame
  int mistimed = 0;
  bool dropped = false;  ///< it was excluded alone, or it resumes a run that was
  bool session_excluded = false;
  bool session_in_conflict = false;
  std::optional<int> redone_from;  ///< the first trial of a block that was restarted
  std::vector<StoredEvent> events;

  /// Whether analyses leave it out.
  [[nodiscard]] bool excluded() const { return dropped || session_excluded || session_in_conflict; }
  [[nodiscard]] bool has(EventKind kind) const;
  /// "1 to 137", or "none".
  [[nodiscard]] std::string trial_range() const;
};

/// The most trials that are read under one lock, so that a run never waits long for a reader.
inline constexpr int rows_a_lock = 4000;

/// The SQLite file that holds a whole study. It uses the rollback journal with full syncs, so the
/// one file is complete at any moment. No call holds a lock after it returns.
class StudyFile {
 public:
  enum class Mode { existing, create };
  enum class Detail { outcomes, with_steps };

  explicit StudyFile(const std::string& path, Mode mode = Mode::existing);

  [[nodiscard]] const std::string& path() const { return database_.path(); }
  [[nodiscard]] const Database& database() const { return database_; }

  /// Changes whenever another program writes the file.
  [[nodiscard]] std::int64_t version() const { return database_.integer("PRAGMA data_version"); }
  void forbid_writing() const { database_.execute("PRAGMA query_only = ON"); }

  [[nodiscard]] long run_count() const { return database_.integer("SELECT count(*) FROM runs"); }
  /// In order of source, subject, session and time.
  [[nodiscard]] std::vector<StoredRun> runs() const;
  [[nodiscard]] std::vector<TrialRecord> trials(const StoredRun& run,
                                                Detail detail = Detail::outcomes) const;
  /// The next `rows_a_lock` of a run's trials, or fewer, after the first `done`.
  [[nodiscard]] std::vector<TrialRecord> trials_after(int done, const StoredRun& run,
                                                      Detail detail = Detail::outcomes) const;
  /// When a run's last `count` trials were saved, oldest first, in seconds since 1970. A run that
  /// has fewer starts with its own beginning.
  [[nodiscard]] std::vector<double> save_times(const StoredRun& run, int count) const;
  /// On any of a run's trials.
  [[nodiscard]] int most_coefficients(const StoredRun& run) const;
  [[nodiscard]] ProtocolRecord protocol(const std::string& id) const;
  /// The files, of any protocol, whose names pass a test.
  [[nodiscard]] std::map<std::string, std::string> files_named(
      bool (*wanted)(std::string_view)) const;
  /// The names of its protocols: one, or none before the first run.
  [[nodiscard]] std::vector<std::string> names() const;

  /// Keeps a protocol unless it is there already, and gives its id. Call it within a Transaction.
  [[nodiscard]] std::string add_protocol(const ProtocolRecord& record) const;
  /// `number` is the first trial of a block that is restarted.
  void add_event(RunId run, EventKind kind, const std::string& text = "", int number = 0) const;

 private:
  void discount_redone(StoredRun& run) const;

  Database database_;
  /// Trials with equal variables share them.
  mutable std::unordered_map<std::string, Variables> variables_;
};

/// A key that no other station will draw.
std::int64_t random_row_id();

/// SQL for the time now, in UTC, to the millisecond.
inline constexpr std::string_view sql_now = "strftime('%Y-%m-%dT%H:%M:%fZ')";

}  // namespace dipper
