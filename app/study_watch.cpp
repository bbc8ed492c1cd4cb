#include "app/study_watch.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <chrono>

#include "analysis/report/html.hpp"
#include "app/analyse_cohorts.hpp"
#include "app/cohorts.hpp"

namespace dipper {
namespace {

LiveSession::State live_state(const SessionProgress& session) {
  using State = LiveSession::State;
  if (session.state() == SessionProgress::State::finished) return State::finished;
  if (session.over()) return State::abandoned;
  return session.runs.back().has(EventKind::stopped) ? State::stopped : State::running;
}

/// Changes with each trial, note or exclusion, but not as a trial begins, which changes no fit.
std::string state_of(const SubjectProgress& subject) {
  std::string state;
  for (const SessionProgress& session : subject.sessions) {
    for (const StoredRun& run : session.runs)
      state += fmt::format("{} {} {}\n", run.id, run.records, run.events.size());
  }
  return state;
}

}  // namespace

StudyWatch::StudyWatch(std::string path, std::string subject)
    : path_(std::move(path)), followed_(std::move(subject)) {
  open_if_replaced();
}

void StudyWatch::open_if_replaced() {
  struct stat facts {};
  if (stat(path_.c_str(), &facts) == 0 && study_ && facts.st_ino == inode_) return;
  study_ = std::make_unique<StudyFile>(path_);
  protocols_ = std::make_unique<StoredProtocols>(*study_);
  study_->forbid_writing();
  study_->database().wait_for_locks(800);  // after which the page says that it is behind
  inode_ = facts.st_ino;
  forget();
}

bool StudyWatch::refresh() {
  open_if_replaced();
  const std::int64_t version = study_->version();
  if (version == version_) return false;
  subject_ = nullptr;
  session_ = nullptr;
  subjects_ = study_progress(*study_);
  for (const SubjectProgress& subject : subjects_) {
    if (!followed_.empty() && subject.subject != followed_) continue;
    for (const SessionProgress& session : subject.sessions) {
      if (session_ != nullptr && session.runs.back().started < run()->started) continue;
      subject_ = &subject;
      session_ = &session;
    }
  }
  version_ = version;
  return true;
}

void ProgressWatch::read_session() {
  constexpr int paced_trials = 40;
  if (watch_.session() == nullptr) return session_.reset();
  const SessionProgress& progress = *watch_.session();
  const StoredRun& run = *watch_.run();
  LiveSession session{.state = live_state(progress),
                      .sitting = std::make_shared<const Sitting>(
                          Sitting{run.record.session, watch_.protocols().of(run)}),
                      .planned = run.record.planned,
                      .save_times = watch_.study().save_times(run, paced_trials)};
  for (TrialRecord& record : session_records(watch_.study(), progress)) {
    if (record.plan.role != TrialRole::practice && record.fate != Fate::redone) ++session.done;
    session.trials.push_back({session.sitting, std::move(record)});
  }
  if (session.save_times.empty()) throw std::runtime_error("the run's trials are missing");
  tracks_ = live_tracks_html(session);
  session_ = std::move(session);
}

std::string ProgressWatch::html() {
  std::string trouble;
  try {
    if (watch_.refresh()) read_session();
  } catch (const std::exception& error) {
    watch_.forget();
    trouble = live_alarm_html(fmt::format("This page is out of date: {}", error.what()));
  }
  if (!session_) return trouble + html_element("h1", "Waiting for a run to begin");
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return trouble + "<div>" + live_status_html(*session_, now.count()) + "</div>" + tracks_;
}

void FitWatch::refit() {
  const SubjectProgress* subject = watch_.subject();
  const std::string state = subject != nullptr ? state_of(*subject) : "";
  if (state == fitted_) return;
  std::vector<Cohort> cohorts;
  if (subject != nullptr)
    cohorts = load_cohorts(watch_.study(), {subject, 1}, StudyFile::Detail::outcomes);
  std::erase_if(cohorts, [&](const Cohort& cohort) {
    return cohort.subjects.front().design != watch_.run()->design;
  });
  analyse(cohorts, {}, ShowProgress::no);
  html_ = cohorts.empty() ? "" : live_fit_html(cohorts.front());
  fitted_ = state;
}

std::string FitWatch::html() try {
  if (watch_.refresh()) refit();
  return html_;
} catch (const std::exception& error) {
  watch_.forget();
  return live_alarm_html(fmt::format("The fits are out of date: {}", error.what())) + html_;
}

}  // namespace dipper
