#pragma once

// Follows a study file while other programs write it. Each class has its own connection, so a slow
// fit never holds up the progress.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "analysis/report/live_view.hpp"
#include "app/stored_protocols.hpp"
#include "db/progress.hpp"

namespace dipper {

/// The run that started last, in a study that is only read.
class StudyWatch {
 public:
  /// `subject` is empty for whoever began last. Throws BadInput unless the file is a study.
  StudyWatch(std::string path, std::string subject);

  /// Reads the runs again if the file has been written or replaced, and says whether it was.
  bool refresh();
  /// Makes the next refresh() read afresh, as is needed after a failure.
  void forget() { version_.reset(); }

  [[nodiscard]] const StudyFile& study() const { return *study_; }
  StoredProtocols& protocols() { return *protocols_; }
  /// All three are null until the subject has begun.
  [[nodiscard]] const SubjectProgress* subject() const { return subject_; }
  [[nodiscard]] const SessionProgress* session() const { return session_; }
  [[nodiscard]] const StoredRun* run() const {
    return session_ != nullptr ? &session_->runs.back() : nullptr;
  }

 private:
  void open_if_replaced();

  std::string path_;
  std::string followed_;
  std::unique_ptr<StudyFile> study_;
  std::unique_ptr<StoredProtocols> protocols_;
  std::uint64_t inode_ = 0;
  std::optional<std::int64_t> version_;
  std::vector<SubjectProgress> subjects_;
  const SubjectProgress* subject_ = nullptr;
  const SessionProgress* session_ = nullptr;
};

/// Each gives one part of the live page, which shows any failure to read. Neither throws.
class ProgressWatch {
 public:
  ProgressWatch(const std::string& path, const std::string& subject) : watch_(path, subject) {}
  std::string html();

 private:
  void read_session();

  StudyWatch watch_;
  std::optional<LiveSession> session_;
  std::string tracks_;
};

class FitWatch {
 public:
  FitWatch(const std::string& path, const std::string& subject) : watch_(path, subject) {}
  std::string html();

 private:
  void refit();

  StudyWatch watch_;
  std::string fitted_;  // the state of the subject's data when they were last fitted
  std::string html_;
};

}  // namespace dipper
