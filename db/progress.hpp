#pragma once

#include <string>
#include <vector>

#include "db/study_file.hpp"

namespace dipper {

/// A session, as its runs tell it.
struct SessionProgress {
  enum class State { unfinished, finished, abandoned };

  int number = 0;
  std::vector<StoredRun> runs;  ///< in order; never empty

  /// "human session 2 of subject '007'".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] State state() const;
  /// Whether no more trials can be added to it.
  [[nodiscard]] bool over() const { return state() != State::unfinished || excluded(); }
  /// What a reader of its results should know, in sentences: exclusions, conflicts and so on.
  [[nodiscard]] std::vector<std::string> remarks() const;
  [[nodiscard]] bool excluded() const { return runs.front().session_excluded; }
  /// Whether two runs that stand hold the same trial, as when a session was run on two stations.
  [[nodiscard]] bool in_conflict() const { return runs.front().session_in_conflict; }
  /// The runs that are not dropped. With none, the session can be run afresh.
  [[nodiscard]] std::vector<StoredRun> standing_runs() const;
  /// The run that the next trial follows: the last that stands and has trials, or else the last
  /// that stands. Null if none does.
  [[nodiscard]] const StoredRun* tip() const;
  /// The experimenter's, whichever run has them.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// When it was last excluded; empty unless it is.
  [[nodiscard]] std::optional<StoredEvent> exclusion() const;
  /// The number of the last trial after practice; 0 if there is none.
  [[nodiscard]] int last_trial() const;
  /// How often the next trial has been begun and not answered.
  [[nodiscard]] int unanswered_showings() const;
};

/// One subject's sessions with one source of data.
struct SubjectProgress {
  std::string subject;
  DataSource source = DataSource::human;
  std::vector<SessionProgress> sessions;  ///< in order; never empty

  [[nodiscard]] const StoredRun& last_run() const { return sessions.back().runs.back(); }
  /// With the seed and position of their first session.
  [[nodiscard]] const SessionId& enrolled() const {
    return sessions.front().runs.front().record.session;
  }
  /// The unfinished session, or else the one after the last.
  [[nodiscard]] int next_session() const;
  [[nodiscard]] const SessionProgress* session(int number) const;
};

std::vector<SubjectProgress> study_progress(const StudyFile& study);

/// Null if the subject has no data of this source.
const SubjectProgress* find_subject(const std::vector<SubjectProgress>& subjects,
                                    const std::string& subject, DataSource source);

std::vector<const StoredRun*> all_runs(const std::vector<SubjectProgress>& subjects);

/// The last run to start, among those of this source. Null if there is none.
const StoredRun* latest_run(const std::vector<SubjectProgress>& subjects, DataSource source);

/// A session's trials, from its standing runs.
std::vector<TrialRecord> session_records(const StudyFile& study, const SessionProgress& session);

}  // namespace dipper
