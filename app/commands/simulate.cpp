#include <fmt/core.h>

#include "app/console.hpp"
#include "app/enrolment.hpp"
#include "app/json.hpp"
#include "app/simulation.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Counts trials on their way to the study file.
class CountingRecorder final : public Recorder {
 public:
  CountingRecorder(Recorder& inner, Progress& progress, long& trials, long& correct)
      : inner_(inner), progress_(progress), trials_(trials), correct_(correct) {}

  void begin(const TrialPlan& plan) override { inner_.begin(plan); }
  void notice(const std::string& text) override { inner_.notice(text); }
  void commit(const TrialRecord& record) override {
    inner_.commit(record);
    if (record.plan.role == TrialRole::practice) return;
    ++trials_;
    correct_ += record.correct ? 1 : 0;
    progress_.advance();
  }

 private:
  Recorder& inner_;
  Progress& progress_;
  long& trials_;
  long& correct_;
};

void simulate_sessions(const Arguments& arguments) {
  const int most = arguments.get<int>("--sessions", session_counts)
                       .value_or(static_cast<int>(session_counts.high));
  Enrolment enrolment(arguments, station_of(arguments), DataSource::simulated);
  const Protocol& protocol = enrolment.protocol();
  const Node spec = read_observer_spec(arguments.text("--observer"));
  const std::shared_ptr<Observer> observer = tried_observer(spec, protocol, enrolment.id());
  enrolment.open();
  enrolment.teach(*observer);

  long planned = 0;
  for (int i = 0; i < most && enrolment.id().number + i <= protocol.sessions; ++i)
    planned += session_trials(protocol, enrolment.id().number + i);
  int sessions = 0;
  long trials = 0;
  long correct = 0;
  SceneBuilder builder(protocol);
  for (Progress progress("Simulating trials", planned); sessions < most && !enrolment.complete();
       ++sessions) {
    StudyRecorder recorder = enrolment.recorder(to_label(spec), "virtual", Saving::in_batches);
    CountingRecorder counting(recorder, progress, trials, correct);
    simulate_session(builder, enrolment.state(), *observer, counting);
    recorder.end(Ending::finished);
    enrolment.advance();
  }

  const std::string subject = quote(enrolment.id().subject);
  if (arguments.has("--json")) {
    print(printed({{"db", enrolment.path()},
                   {"subject", enrolment.id().subject},
                   {"sessions", sessions},
                   {"trials", trials},
                   {"correct", correct}}));
  } else if (trials == 0) {
    print(fmt::format("Subject {} has no trials left to do in {}.\n", subject, enrolment.path()));
  } else {
    print(fmt::format("Simulated {} of subject {} into {}: {}, {:.1f}% correct.\n",
                      count_of(sessions, "session"), subject, enrolment.path(),
                      count_of(trials, "trial"),
                      100.0 * static_cast<double>(correct) / static_cast<double>(trials)));
  }
}

}  // namespace

Command simulate_command() {
  return {"simulate", "Let a model observer do a subject's sessions, without a window.",
          enrolment_options() +
              std::vector<Option>{
                  observer_option(true),
                  {"--sessions", "N", "Do only the next N. Default: all that are left."},
                  json_option()},
          simulate_sessions};
}

}  // namespace dipper
