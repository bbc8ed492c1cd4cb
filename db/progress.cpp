#include "db/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "core/text.hpp"

namespace dipper {

std::string SessionProgress::name() const {
  const SessionId& id = runs.front().record.session;
  return fmt::format("{} session {} of subject {}", to_text(id.source), number, quote(id.subject));
}

SessionProgress::State SessionProgress::state() const {
  const auto any = [&](EventKind kind) {
    return std::ranges::any_of(runs,
                               [&](const StoredRun& run) { return run.has(kind) && !run.dropped; });
  };
  if (any(EventKind::finished)) return State::finished;
  return any(EventKind::abandoned) ? State::abandoned : State::unfinished;
}

std::vector<std::string> SessionProgress::remarks() const {
  std::vector<std::string> remarks;
  const auto remark = [&](const std::string& text) {
    if (std::ranges::find(remarks, text) == remarks.end()) remarks.push_back(text);
  };
  if (const auto event = exclusion()) remark("excluded (" + event->text + ").");
  if (in_conflict() && !excluded())
    remark("it was run twice, and is left out of analyses until one side is dropped.");
  for (const StoredRun& run : runs) {
    for (const StoredEvent& event : run.events) {
      if (event.kind == EventKind::run_dropped && run.dropped)
        remark(fmt::format("dropped from run {} on ({}).", run_name(run.id), event.text));
      if (run.dropped) continue;
      if (event.kind == EventKind::block_restarted) remark("restarted " + event.text + ".");
      if (event.kind == EventKind::abandoned)
        remark(event.text.empty() ? "abandoned." : "abandoned (" + event.text + ").");
    }
  }
  return remarks;
}

std::vector<std::string> SessionProgress::notes() const {
  std::vector<std::string> notes;
  for (const StoredRun& run : runs) {
    for (const StoredEvent& event : run.events) {
      if (event.kind == EventKind::note) notes.push_back(event.text);
    }
  }
  return notes;
}

std::optional<StoredEvent> SessionProgress::exclusion() const {
  std::optional<StoredEvent> last;
  for (const StoredRun& run : runs) {
    for (const StoredEvent& event : run.events) {
      if (excluded() && event.kind == EventKind::excluded && (!last || event.time > last->time))
        last = event;
    }
  }
  return last;
}

std::vector<StoredRun> SessionProgress::standing_runs() const {
  std::vector<StoredRun> standing = runs;
  std::erase_if(standing, [](const StoredRun& run) { return run.dropped; });
  return standing;
}

const StoredRun* SessionProgress::tip() const {
  const StoredRun* tip = nullptr;
  for (const StoredRun& run : runs) {
    if (!run.dropped && (tip == nullptr || run.records > 0 || tip->records == 0)) tip = &run;
  }
  return tip;
}

int SessionProgress::last_trial() const {
  int last = 0;
  for (const StoredRun& run : runs) last = std::max(last, run.dropped ? 0 : run.last_trial);
  return last;
}

int SessionProgress::unanswered_showings() const {
  int showings = 0;
  for (const StoredRun& run : standing_runs())
    showings = (run.records > 0 ? 0 : showings) + run.unanswered_showings;
  return showings;
}

int SubjectProgress::next_session() const {
  const SessionProgress& last = sessions.back();
  return last.over() ? last.number + 1 : last.number;
}

const SessionProgress* SubjectProgress::session(int number) const {
  const auto found = std::ranges::find(sessions, number, &SessionProgress::number);
  return found == sessions.end() ? nullptr : &*found;
}

std::vector<SubjectProgress> study_progress(const StudyFile& study) {
  std::vector<SubjectProgress> subjects;
  for (StoredRun& run : study.runs()) {
    const SessionId& id = run.record.session;
    if (subjects.empty() || subjects.back().subject != id.subject ||
        subjects.back().source != id.source) {
      subjects.push_back({id.subject, id.source});
    }
    std::vector<SessionProgress>& sessions = subjects.back().sessions;
    if (sessions.empty() || sessions.back().number != id.number) sessions.push_back({id.number});
    sessions.back().runs.push_back(std::move(run));
  }
  return subjects;
}

const SubjectProgress* find_subject(const std::vector<SubjectProgress>& subjects,
                                    const std::string& subject, DataSource source) {
  const auto found = std::ranges::find_if(subjects, [&](const SubjectProgress& one) {
    return one.subject == subject && one.source == source;
  });
  return found == subjects.end() ? nullptr : &*found;
}

std::vector<const StoredRun*> all_runs(const std::vector<SubjectProgress>& subjects) {
  std::vector<const StoredRun*> runs;
  for (const SubjectProgress& subject : subjects) {
    for (const SessionProgress& session : subject.sessions) {
      for (const StoredRun& run : session.runs) runs.push_back(&run);
    }
  }
  return runs;
}

const StoredRun* latest_run(const std::vector<SubjectProgress>& subjects, DataSource source) {
  const StoredRun* latest = nullptr;
  for (const StoredRun* run : all_runs(subjects)) {
    if (run->record.session.source == source &&
        (latest == nullptr || run->started > latest->started))
      latest = run;
  }
  return latest;
}

std::vector<TrialRecord> session_records(const StudyFile& study, const SessionProgress& session) {
  std::vector<TrialRecord> records;
  for (const StoredRun& run : session.standing_runs())
    std::ranges::move(study.trials(run), std::back_inserter(records));
  return records;
}

}  // namespace dipper
