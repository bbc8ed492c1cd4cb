#include "app/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "protocols/sections.hpp"

namespace dipper {
namespace {

Option data_option() {
  return {"--data", "human|pilot|simulated", "Only data of this kind."};
}

DataSource read_data_source(Fields& fields) {
  return static_cast<DataSource>(fields.choice({"data", ""}, {"human", "pilot", "simulated"}));
}

}  // namespace

Option study_option() {
  return {.name = "DB",
          .help = "The study file. --db FILE names it too.",
          .needed = true,
          .alias = "--db"};
}

std::vector<Option> selection_options() {
  return {study_option(),
          {"--subject", "ID", "Only this subject. Give it again for each other one.", false, true},
          data_option()};
}

std::vector<SubjectProgress> selected_subjects(std::vector<SubjectProgress> subjects,
                                               const Arguments& arguments) {
  if (arguments.has("--data")) {
    const DataSource source = arguments.read(read_data_source);
    std::erase_if(subjects, [&](const SubjectProgress& one) { return one.source != source; });
    if (subjects.empty()) {
      throw BadInput(Place("--data"), fmt::format("the study has no {} data", to_text(source)),
                     "See what it has with 'dipper status'");
    }
  }
  const std::vector<std::string> named = arguments.all("--subject");
  if (named.empty()) return subjects;
  std::vector<std::string> known;
  known.reserve(subjects.size());
  for (const SubjectProgress& one : subjects) known.push_back(one.subject);
  for (const std::string& subject : named) {
    if (std::ranges::count(known, subject) > 0) continue;
    throw BadInput(Place("--subject"), "the study has no subject " + quote(subject),
                   suggest(subject, known));
  }
  std::erase_if(subjects, [&](const SubjectProgress& one) {
    return std::ranges::count(named, one.subject) == 0;
  });
  return subjects;
}

std::vector<Option> session_options() {
  return {study_option(),
          {"--subject", "ID", "The subject.", true},
          {"--session", "N", "The session, counted from 1.", true},
          data_option()};
}

Option run_option() {
  return {"--run", "RUN", "Only this run of the session, as 'dipper status --subject' names it."};
}

SessionProgress chosen_session(const StudyFile& study, const Arguments& arguments) {
  const int number = arguments.get<int>("--session", session_counts).value_or(1);
  std::vector<SessionProgress> found;
  int last = 0;
  for (const SubjectProgress& subject : selected_subjects(study_progress(study), arguments)) {
    last = std::max(last, subject.sessions.back().number);
    if (const SessionProgress* session = subject.session(number)) found.push_back(*session);
  }
  const std::string who = quote(arguments.text("--subject"));
  if (found.empty())
    throw BadInput(Place("--session"), fmt::format("subject {} has no session {}", who, number),
                   fmt::format("Their last is session {}", last));
  if (found.size() > 1) {
    throw BadInput(Place("--subject"),
                   fmt::format("subject {} has session {} in both {} and {} data", who, number,
                               to_text(found[0].runs[0].record.session.source),
                               to_text(found[1].runs[0].record.session.source)),
                   "Choose one with --data");
  }
  SessionProgress& session = found.front();
  if (!arguments.has("--run")) return session;
  std::vector<std::string> names;
  for (const StoredRun& run : session.runs) {
    names.push_back(run_name(run.id));
    if (names.back() == lower(arguments.text("--run"))) return {number, {run}};
  }
  throw BadInput(Place("--run"), "this session has no run " + quote(arguments.text("--run")),
                 suggest(arguments.text("--run"), names));
}

}  // namespace dipper
