#include "app/status_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/report/prose.hpp"
#include "analysis/report/text_view.hpp"
#include "app/conflicts.hpp"
#include "app/json.hpp"
#include "app/stored_protocols.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

struct Tally {
  long answered = 0;
  long correct = 0;
  long late = 0;
  long mistimed = 0;

  void add(const StoredRun& run) {
    answered += run.answered;
    correct += run.correct;
    late += run.late;
    mistimed += run.mistimed;
  }
  [[nodiscard]] double share_correct() const {
    return static_cast<double>(correct) / static_cast<double>(answered);
  }
  [[nodiscard]] std::string percent_correct() const {
    return answered > 0 ? fmt::format("{:.1f}%", 100 * share_correct()) : "-";
  }
};

Tally tally_of(const SessionProgress& session) {
  Tally tally;
  for (const StoredRun& run : session.standing_runs()) tally.add(run);
  return tally;
}

/// Without the excluded runs.
Tally tally_of(const SubjectProgress& subject) {
  Tally tally;
  for (const SessionProgress& session : subject.sessions) {
    for (const StoredRun& run : session.runs) {
      if (!run.excluded()) tally.add(run);
    }
  }
  return tally;
}

std::string state_word(const SessionProgress& session) {
  constexpr std::array words{"unfinished", "finished", "abandoned"};
  return session.excluded()      ? "excluded"
         : session.in_conflict() ? "conflict"
                                 : words[static_cast<int>(session.state())];
}

long finished_sessions(const SubjectProgress& subject) {
  return std::ranges::count(subject.sessions, "finished", state_word);
}

std::string next_label(const SubjectProgress& subject, int planned) {
  const int next = subject.next_session();
  if (next > planned) return "none";
  const SessionProgress* begun = subject.session(next);
  return begun != nullptr && begun->last_trial() > 0
             ? fmt::format("{}, from trial {}", next, begun->last_trial() + 1)
             : std::to_string(next);
}

/// The study's latest protocol says how many sessions there are.
int planned_sessions(StoredProtocols& protocols, const std::vector<SubjectProgress>& subjects,
                     const SubjectProgress& subject) {
  const StoredRun* latest = latest_run(subjects, subject.source);
  return protocols.of(latest->design == subject.last_run().design ? *latest : subject.last_run())
      ->sessions;
}

TextTable table_of_subjects(StoredProtocols& protocols, const std::vector<SubjectProgress>& all,
                            const std::vector<SubjectProgress>& subjects) {
  TextTable table{{"subject", "data", "position", "sessions", "trials", "correct", "late",
                   "mistimed", "last run (UTC)", "next session"}};
  for (const SubjectProgress& subject : subjects) {
    const Tally tally = tally_of(subject);
    const int planned = planned_sessions(protocols, all, subject);
    table.push_back({subject.subject, std::string(to_text(subject.source)),
                     std::to_string(subject.enrolled().position),
                     fmt::format("{} of {}", finished_sessions(subject), planned),
                     std::to_string(tally.answered), tally.percent_correct(),
                     std::to_string(tally.late), std::to_string(tally.mistimed),
                     minute_of(subject.last_run().started), next_label(subject, planned)});
  }
  return table;
}

TextTable table_of_runs(StoredProtocols& protocols, const std::vector<SubjectProgress>& subjects) {
  TextTable table{{"subject", "data", "session", "state", "run", "station", "started (UTC)",
                   "trials", "correct", "late", "mistimed", "design"}};
  for (const SubjectProgress& subject : subjects) {
    for (const SessionProgress& session : subject.sessions) {
      for (const StoredRun& run : session.runs) {
        Tally tally;
        tally.add(run);
        table.push_back({subject.subject, std::string(to_text(subject.source)),
                         std::to_string(session.number),
                         run.dropped ? "dropped" : state_word(session), run_name(run.id),
                         protocols.of(run)->station.name, minute_of(run.started), run.trial_range(),
                         tally.percent_correct(), std::to_string(run.late),
                         std::to_string(run.mistimed), run.design});
      }
    }
  }
  return table;
}

void add_tally(Json& object, const Tally& tally) {
  object["trials"] = tally.answered;
  object["proportion_correct"] = tally.share_correct();
  object["late_trials"] = tally.late;
  object["mistimed_trials"] = tally.mistimed;
}

Json session_json(const SessionProgress& session) {
  Json object{{"session", session.number}, {"state", state_word(session)}};
  add_tally(object, tally_of(session));
  object["notes"] = session.notes();
  object["remarks"] = session.remarks();
  for (const StoredRun& run : session.runs) {
    object["runs"].push_back({{"run", run_name(run.id)},
                              {"started", run.started},
                              {"design", run.design},
                              {"first_trial", run.first_trial},
                              {"last_trial", run.last_trial},
                              {"dropped", run.dropped}});
  }
  return object;
}

}  // namespace

std::string status_text(const StudyFile& study, const std::vector<SubjectProgress>& all,
                        const std::vector<SubjectProgress>& subjects, bool by_run) {
  if (subjects.empty()) return "This study has no trials yet.\n";
  StoredProtocols protocols(study);
  std::string text = one_line(join(study.names(), ", ")) + "\n" +
                     to_text(table_of_subjects(protocols, all, subjects));
  if (by_run) text += "\n" + to_text(table_of_runs(protocols, subjects));
  std::vector<std::string> lines = conflicts_in(study, subjects);
  for (const SubjectProgress& subject : subjects) {
    std::vector<std::string> skipped;
    for (int number = 1; number < subject.sessions.back().number; ++number) {
      const SessionProgress* session = subject.session(number);
      if (session == nullptr || !session->over()) skipped.push_back(std::to_string(number));
    }
    if (!skipped.empty()) {
      lines.push_back(
          fmt::format("Subject {} has passed over these sessions in this file: {}. Merge them in, "
                      "or run one with --session.",
                      quote(subject.subject), shortened(join(skipped, ", "), 60)));
    }
    for (const SessionProgress& session : subject.sessions) {
      const std::string name = session.name();
      for (const std::string& remark : session.remarks())
        lines.push_back(one_line(fmt::format("The {}: {}", name, remark)));
      for (const std::string& note : session.notes())
        lines.push_back(one_line(fmt::format("Note on the {}: {}", name, note)));
    }
  }
  return lines.empty() ? text : text + "\n" + join(lines, "\n") + "\n";
}

std::string status_json(const StudyFile& study, const std::vector<SubjectProgress>& all,
                        const std::vector<SubjectProgress>& subjects) {
  StoredProtocols protocols(study);
  Json json{{"study", join(study.names(), ", ")},
            {"subjects", Json::array()},
            {"conflicts", conflicts_in(study, subjects)}};
  for (const SubjectProgress& subject : subjects) {
    const int planned = planned_sessions(protocols, all, subject);
    Json object{
        {"subject", subject.subject},
        {"data", to_text(subject.source)},
        {"seed", subject.enrolled().seed},
        {"position", subject.enrolled().position},
        {"sessions_planned", planned},
        {"sessions_finished", finished_sessions(subject)},
        {"next_session", subject.next_session() > planned ? Json() : Json(subject.next_session())}};
    add_tally(object, tally_of(subject));
    for (const SessionProgress& session : subject.sessions)
      object["sessions"].push_back(session_json(session));
    json["subjects"].push_back(std::move(object));
  }
  return printed(json);
}

std::string session_summary(const SessionProgress& session) {
  const Tally tally = tally_of(session);
  const std::string answers = tally.answered > 0
                                  ? fmt::format("{}, {} correct", count_of(tally.answered, "trial"),
                                                tally.percent_correct())
                                  : count_of(session.last_trial(), "trial") + " without an answer";
  return fmt::format("{}, {} with late frames, {} mistimed", answers, tally.late, tally.mistimed);
}

}  // namespace dipper
