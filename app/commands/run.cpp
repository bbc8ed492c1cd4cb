#include <fmt/core.h>

#include "app/analyse_cohorts.hpp"
#include "app/cohorts.hpp"
#include "app/console.hpp"
#include "app/enrolment.hpp"
#include "app/paths.hpp"
#include "app/protocol_summary.hpp"
#include "app/simulation.hpp"
#include "app/status_view.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "runner/model_input.hpp"
#include "runner/real_rig.hpp"

namespace dipper {
namespace {

void refuse_if_complete(const Enrolment& enrolment) {
  if (!enrolment.complete()) return;
  throw BadInput(Place(enrolment.path()),
                 fmt::format("subject {} has no session left of the protocol's {}",
                             quote(enrolment.id().subject), enrolment.protocol().sessions),
                 "Check the subject's ID, or raise `sessions` in the protocol");
}

/// Returns once the window has closed.
Ending run_in_window(Enrolment& enrolment, const Arguments& arguments, bool pilot) {
  const Protocol& protocol = enrolment.protocol();
  const Survey& survey = enrolment.checked().survey;
  const Node spec =
      arguments.has("--observer") ? read_observer_spec(arguments.text("--observer")) : Node{};
  std::shared_ptr<Observer> observer;
  if (arguments.has("--observer")) observer = tried_observer(spec, protocol, enrolment.id());
  say(summary_text(enrolment.checked()));
  const std::unique_ptr<RealRig> hardware = open_real_rig({.station = protocol.station,
                                                           .background = protocol.background,
                                                           .pilot = pilot,
                                                           .tones = survey.has_tones,
                                                           .triggers = survey.has_triggers,
                                                           .model_answers = observer != nullptr,
                                                           .notice = say});
  enrolment.open();
  refuse_if_complete(enrolment);

  const Rig own = hardware->rig();
  std::optional<ModelInput> model;
  if (observer) {
    enrolment.teach(*observer);
    model.emplace(*observer, own.clock, own.input);
  }
  SessionState state = enrolment.state();
  state.pilot_station = pilot;
  say(fmt::format(
      "Subject {}, session {} of {}{} ({} data, into {}). Escape stops, and loses nothing.",
      quote(state.id.subject), state.id.number, protocol.sessions,
      state.done.empty() ? "" : ", resumed after " + count_of(std::ssize(state.done), "trial"),
      to_text(state.id.source), enrolment.path()));
  StudyRecorder recorder = enrolment.recorder(observer ? to_label(spec) : "",
                                              own.display.clock_name(), Saving::each_trial);
  SceneBuilder builder(protocol);
  const Ending ending =
      run_session(builder, state, hardware->rig(model ? &*model : nullptr), recorder);
  recorder.end(ending);
  return ending;
}

void update_report(const StudyFile& study, const std::vector<SubjectProgress>& subjects,
                   const SessionId& id) {
  std::vector<Cohort> cohorts = load_cohorts(study, subjects, StudyFile::Detail::with_steps);
  analyse(cohorts);
  for (const Cohort& cohort : cohorts) {
    for (const Result& result : cohort.results) {
      if (result.subject == id.subject && result.source == id.source && !result.finding.empty())
        print(one_line(result.finding) + "\n");
    }
  }
  const std::string page = report_path(study.path());
  write_file(page, study_report(cohorts));
  print(fmt::format("The report is {}.\n", page));
}

void run_subject(const Arguments& arguments) {
  const bool pilot = arguments.has("--pilot") || !arguments.has("--station");
  const DataSource source = arguments.has("--observer") ? DataSource::simulated
                            : pilot                     ? DataSource::pilot
                                                        : DataSource::human;
  Enrolment enrolment(
      arguments, arguments.has("--station") ? std::optional(station_of(arguments)) : std::nullopt,
      source);
  refuse_if_complete(enrolment);
  const Ending ending = run_in_window(enrolment, arguments, pilot);

  const SessionId& id = enrolment.id();
  const std::vector<SubjectProgress> subjects = study_progress(enrolment.study());
  const SubjectProgress* subject = find_subject(subjects, id.subject, id.source);
  const SessionProgress* session = subject != nullptr ? subject->session(id.number) : nullptr;
  if (session == nullptr) return print("Stopped before the first trial.\n");
  print(fmt::format("Session {} of {} {}: {}.\n", id.number, enrolment.protocol().sessions,
                    ending == Ending::finished ? "is finished" : "was stopped",
                    session_summary(*session)));
  if (ending == Ending::stopped) return print("The same command goes on from here.\n");
  try {
    update_report(enrolment.study(), subjects, id);
  } catch (const std::exception& failure) {
    say(fmt::format("The session is saved, but the report was not updated: {}", failure.what()));
  }
}

}  // namespace

Command run_command() {
  return {"run", "Run a subject's next or unfinished session, in a window.",
          enrolment_options() +
              std::vector<Option>{
                  {"--pilot", "",
                   "Keep the data apart as a pilot's, and let the station's checks only warn."},
                  observer_option(false)},
          run_subject};
}

}  // namespace dipper
