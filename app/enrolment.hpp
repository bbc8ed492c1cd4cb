#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/checked_protocol.hpp"
#include "app/study_recorder.hpp"
#include "db/progress.hpp"
#include "protocols/observer.hpp"

namespace dipper {

/// What `run` and `simulate` share: the protocol, --subject, --db, and how to go on.
std::vector<Option> enrolment_options();

/// One subject's way through a study file.
class Enrolment {
 public:
  /// Checks the protocol, the subject and any study file that exists, and changes nothing on disk.
  /// Without a `station`, it fits itself to the screen that it finds.
  Enrolment(const Arguments& arguments, const std::optional<Station>& station, DataSource source);

  [[nodiscard]] const CheckedProtocol& checked() const { return checked_; }
  [[nodiscard]] const Protocol& protocol() const { return *checked_.protocol; }
  [[nodiscard]] const std::string& path() const { return path_; }
  /// With the number of the session that comes next.
  [[nodiscard]] const SessionId& id() const { return id_; }
  /// Whether the subject has done every session.
  [[nodiscard]] bool complete() const { return id_.number > protocol().sessions; }

  /// Makes the study file if there is none, keeps other programs from running this subject, and
  /// restarts a block if that was asked for.
  void open();

  /// The rest need open().
  [[nodiscard]] const StudyFile& study() const { return study_.value(); }
  /// Where the next session stands.
  [[nodiscard]] SessionState state() const;
  /// Gives a model that learns the subject's trials so far.
  void teach(Observer& observer) const;
  /// For the next session. `observer` is the model that answers, or empty.
  [[nodiscard]] StudyRecorder recorder(const std::string& observer, std::string_view clock,
                                       Saving saving);
  /// Moves on from a session that has been finished.
  void advance();

 private:
  /// Reads where the subject stands, and checks that they may go on. Gives every subject.
  std::vector<SubjectProgress> locate();
  void identify(const std::vector<SubjectProgress>& subjects);
  void choose_session();
  void refuse_conflicts() const;
  void check_design(const std::vector<SubjectProgress>& subjects);
  void restart_block();
  [[nodiscard]] const StoredRun* tip_of(int number) const;
  [[nodiscard]] std::optional<TrialPlan> next_trial(const SessionState& now) const;
  [[nodiscard]] const SessionProgress* session(int number) const;
  [[nodiscard]] std::vector<TrialRecord> records_of(int number) const;

  const Arguments& arguments_;
  std::string path_;
  std::optional<StudyFile> study_;
  std::optional<SubjectLock> lock_;
  CheckedProtocol checked_;
  ProtocolRecord record_;
  SessionId id_;
  std::optional<int> chosen_session_;
  std::optional<SubjectProgress> progress_;
  std::string design_change_;  // empty if there is none
  bool has_recorded_ = false;
};

}  // namespace dipper
