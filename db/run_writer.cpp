#include "db/run_writer.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>

#include "core/files.hpp"
#include "core/text.hpp"
#include "db/record_json.hpp"

namespace dipper {

RunWriter::RunWriter(const StudyFile& study, const ProtocolRecord& protocol, const RunRecord& run)
    : count_(study.database(), "SELECT records FROM runs WHERE id = ?"),
      begin_(study.database(),
             "UPDATE runs SET writes = writes + 1, unanswered_showings = unanswered_showings + 1 "
             "WHERE id = ?"),
      insert_(
          study.database(),
          fmt::format(
              "INSERT INTO trial_records VALUES (?1, (SELECT records + 1 FROM runs WHERE id = ?1), "
              "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {})",
              sql_now)),
      tally_(study.database(), R"(
          UPDATE runs SET writes = writes + 1, records = records + 1, unanswered_showings = 0,
            first_trial = iif(first_trial = 0, ?2, first_trial), last_trial = max(last_trial, ?2),
            answered = answered + ?3, correct = correct + ?4, late = late + ?5,
            mistimed = mistimed + ?6
          WHERE id = ?1)") {
  const SessionId& session = run.session;
  study.database()
      .prepare(fmt::format(R"(
        INSERT INTO runs (id, subject, data, session, seed, position, protocol, station, observer,
                          version, clock, planned, resumes, started, part)
        VALUES (?1, ?2, ?3, ?4, ?, ?, ?, ?, ?, ?, ?, ?, ?, {},
                (SELECT coalesce(max(part), 0) + 1 FROM runs
                 WHERE subject = ?2 AND data = ?3 AND session = ?4)))",
                           sql_now))
      .with(id_, session.subject, to_text(session.source), session.number, session.seed,
            session.position, study.add_protocol(protocol), run.station, run.observer, run.version,
            run.clock, run.planned, run.resumes)
      .run();
}

int RunWriter::records() {
  return static_cast<int>(count_.with(id_).result());
}

void RunWriter::begin_trial() {
  begin_.with(id_).run();
}

void RunWriter::add_trial(const TrialRecord& record) {
  const TrialPlan& plan = record.plan;
  const Blob coefficients{bytes_of(std::span(record.coefficients))};
  insert_
      .with(id_, to_text(plan.role), plan.trial, plan.block, plan.condition, plan.draws_of,
            plan.alternative, record.expected, record.response, int{record.correct},
            record.response ? std::optional(to_microsecond(record.rt)) : std::nullopt,
            record.late_frames, int{record.mistimed}, to_text(record.fate), record.showing,
            record.early_presses, record.clipped, plan.variables.json(), coefficients,
            steps_to_json(record.steps))
      .run();
  const bool kept = record.fate == Fate::kept;
  const auto counted = [&](bool fact) { return int{fact && plan.role != TrialRole::practice}; };
  tally_
      .with(id_, counted(true) * plan.trial, counted(kept && record.response),
            counted(kept && record.correct), counted(record.late_frames > 0),
            counted(record.mistimed))
      .run();
}

SubjectLock::SubjectLock(const StudyFile& study, const std::string& subject, DataSource source)
    : descriptor_(open(study.path().c_str(), O_RDWR | O_CLOEXEC)) {
  if (descriptor_ < 0)
    throw BadInput(Place(study.path()), "this study file cannot be written",
                   "Check its permissions");
  const std::string digest = sha256(fmt::format("{} {}", to_text(source), subject));
  struct flock lock {};
  lock.l_type = F_WRLCK;
  lock.l_start = (off_t{1} << 56) + std::stol(digest.substr(0, 12), nullptr, 16);
  lock.l_len = 1;
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return;
  const bool taken = errno == EAGAIN || errno == EACCES;
  close(descriptor_);
  throw BadInput(
      Place(study.path()),
      taken ? fmt::format("another dipper is running subject {} in this study now", quote(subject))
            : "this file system has no locks, so the study cannot be written safely",
      taken ? "Wait for it to end, or stop it with Escape" : "Keep the study file on a local disk");
}

SubjectLock::~SubjectLock() {
  close(descriptor_);
}

}  // namespace dipper
