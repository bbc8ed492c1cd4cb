#include <fmt/core.h>

#include "app/console.hpp"
#include "app/selection.hpp"
#include "core/text.hpp"
#include "db/run_writer.hpp"

namespace dipper {
namespace {

std::string words_of(const Arguments& arguments, const std::string& name) {
  std::string text = arguments.text(name);
  if (trim(text).empty() || !is_utf8(text))
    throw BadInput(Place(name), "this is empty, or is not UTF-8 text",
                   "Give a few words, in quotes");
  return text;
}

void add_note(const Arguments& arguments) {
  const StudyFile study(arguments.text("DB"));
  const SessionProgress session = chosen_session(study, arguments);
  study.add_event(session.runs.back().id, EventKind::note, words_of(arguments, "TEXT"));
  print(fmt::format("Added the note to session {}.\n", session.number));
}

void exclude_trials(const Arguments& arguments) {
  const StudyFile study(arguments.text("DB"));
  const SessionProgress session = chosen_session(study, arguments);
  const bool one_run = arguments.has("--run");
  study.add_event(session.runs.front().id, one_run ? EventKind::run_dropped : EventKind::excluded,
                  words_of(arguments, "--reason"));
  print(
      one_run
          ? "That run, and any that resumed it, are left out of analyses. Their trials are kept.\n"
          : fmt::format("Session {} is left out of analyses{}. Its trials are kept.\n",
                        session.number, session.over() ? "" : ", and will not be resumed"));
}

void include_trials(const Arguments& arguments) {
  const StudyFile study(arguments.text("DB"));
  study.add_event(chosen_session(study, arguments).runs.front().id,
                  arguments.has("--run") ? EventKind::run_restored : EventKind::included);
  const SessionProgress session = chosen_session(study, arguments);
  print(session.runs.back().excluded() && session.runs.front().excluded()
            ? "That exclusion is undone, but the trials are still left out. 'dipper status' says "
              "why.\n"
            : "That exclusion is undone.\n");
}

void abandon_session(const Arguments& arguments) {
  const StudyFile study(arguments.text("DB"));
  const SessionProgress session = chosen_session(study, arguments);
  if (session.over() || session.tip() == nullptr)
    throw BadInput(Place("--session"), fmt::format("session {} is not under way", session.number),
                   "See which one is with 'dipper status'");
  const SessionId& id = session.tip()->record.session;
  const SubjectLock not_running(study, id.subject, id.source);
  study.add_event(session.tip()->id, EventKind::abandoned,
                  arguments.has("--reason") ? words_of(arguments, "--reason") : "");
  print(fmt::format(
      "Session {} will not be resumed. Its trials are kept and analysed, unless you exclude it.\n",
      session.number));
}

}  // namespace

Command note_command() {
  return {"note", "Add a note to a session.",
          session_options() + std::vector<Option>{{"TEXT", "", "The note.", true}}, add_note};
}

Command abandon_command() {
  return {"abandon", "Give up an unfinished session, so that the subject goes on to the next.",
          session_options() + std::vector<Option>{{"--reason", "TEXT", "Why; reports give it."}},
          abandon_session};
}

Command exclude_command() {
  return {
      "exclude",
      "Leave a session, or a run and those that resumed it, out of analyses. Nothing is deleted.",
      session_options() +
          std::vector<Option>{run_option(), {"--reason", "TEXT", "Why; reports give it.", true}},
      exclude_trials};
}

Command include_command() {
  return {"include", "Undo an exclusion.", session_options() + std::vector<Option>{run_option()},
          include_trials};
}

}  // namespace dipper
