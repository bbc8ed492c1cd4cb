#include "db/merge.hpp"

#include <fmt/core.h>

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/text.hpp"

namespace dipper {
namespace {

constexpr int rows_a_commit = 20'000;

/// Copies the rows of one table that a condition picks.
class RowCopier {
 public:
  RowCopier(const StudyFile& source, const StudyFile& target, const std::string& table,
            const std::string& condition, const std::string& on_conflict = "DO NOTHING")
      : read_(source.database(), fmt::format("SELECT * FROM {} WHERE {}", table, condition)),
        write_(
            target.database(),
            fmt::format("INSERT INTO {} VALUES ({}) ON CONFLICT {}", table,
                        join(std::vector<std::string>(read_.columns(), "?"), ", "), on_conflict)) {}

  template <class... Values>
  void copy(const Values&... values) {
    for (read_.with(values...); read_.next();) write_.with_row_of(read_).run();
  }

 private:
  Statement read_;
  Statement write_;
};

std::string take_the_later_tally() {
  std::vector<std::string> settings;
  for (const char* column : {"writes", "records", "unanswered_showings", "first_trial",
                             "last_trial", "answered", "correct", "late", "mistimed"})
    settings.push_back(fmt::format("{0} = excluded.{0}", column));
  return "DO UPDATE SET " + join(settings, ", ") + " WHERE excluded.writes > runs.writes";
}

/// Read whole, so that no lock is kept on the file while they are copied.
std::vector<std::pair<RunId, std::string>> runs_with_protocols(const StudyFile& study) {
  std::vector<std::pair<RunId, std::string>> runs;
  Statement row = study.database().prepare("SELECT id, protocol FROM runs ORDER BY started");
  while (row.next()) runs.emplace_back(row.integer(0), row.text(1));
  return runs;
}

}  // namespace

long merge_study(const StudyFile& source, const StudyFile& target,
                 const std::function<void()>& advance) {
  RowCopier protocols(source, target, "protocols", "id = ?");
  RowCopier files(source, target, "files",
                  "digest IN (SELECT digest FROM protocol_files WHERE protocol = ?)");
  RowCopier names(source, target, "protocol_files", "protocol = ?");
  RowCopier runs(source, target, "runs", "id = ?", take_the_later_tally());
  RowCopier trials(source, target, "trial_records", "run = ? AND sequence > ? AND sequence <= ?");
  RowCopier events(source, target, "events", "id = ?");
  Statement events_of = source.database().prepare("SELECT id FROM events WHERE run = ?");
  Statement records_of = target.database().prepare("SELECT records FROM runs WHERE id = ?");

  long added = 0;
  long committed = 0;
  std::set<std::string> protocols_copied;
  std::optional<Transaction> transaction;
  for (const auto& [run, protocol] : runs_with_protocols(source)) {
    if (!transaction) transaction.emplace(target.database());
    if (protocols_copied.insert(protocol).second) {
      for (RowCopier* copier : {&protocols, &files, &names}) copier->copy(protocol);
    }
    // A run may be growing. Its events are listed before its tally is read, and its tally before
    // its trials, so that nothing that is copied speaks of a trial that is not.
    std::vector<std::int64_t> its_events;
    for (events_of.with(run); events_of.next();) its_events.push_back(events_of.integer(0));
    const std::int64_t had = records_of.with(run).result();
    runs.copy(run);
    const std::int64_t has = records_of.with(run).result();
    for (std::int64_t done = had; done < has; done += rows_a_lock)
      trials.copy(run, done, std::min(done + rows_a_lock, has));
    for (const std::int64_t event : its_events) events.copy(event);
    added += has - had;
    if (added - committed >= rows_a_commit) {
      transaction->commit();
      transaction.reset();
      committed = added;
    }
    advance();
  }
  if (transaction) transaction->commit();
  return added;
}

}  // namespace dipper
