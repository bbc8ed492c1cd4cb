#include "tests/support/visits.hpp"

#include "app/enrolment.hpp"
#include "app/simulation.hpp"
#include "runner/model_input.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

class WatchedRecorder final : public Recorder {
 public:
  WatchedRecorder(Recorder& inner, std::function<void(const TrialRecord&)> on_saved)
      : inner_(inner), on_saved_(std::move(on_saved)) {}
  void begin(const TrialPlan& plan) override { inner_.begin(plan); }
  void notice(const std::string& text) override { inner_.notice(text); }
  void commit(const TrialRecord& record) override {
    inner_.commit(record);
    on_saved_(record);
  }

 private:
  Recorder& inner_;
  std::function<void(const TrialRecord&)> on_saved_;
};

}  // namespace

std::string small_protocol() {
  return R"(dipper: 1
name: small
background: 30 cd/m2
instructions: Which interval held the stripes?
variables:
  phase: {kind: uniform, from: 0 deg, to: 360 deg, per: trial}
  tilt: {kind: uniform, from: 0 deg, to: 90 deg, per: subject}
conditions:
  cross: {frequency: [2 cpd, 4 cpd]}
stimuli:
  target: {kind: grating, frequency: $frequency, phase: $phase, orientation: $tilt, contrast: $level, size: 1 deg, window: hann}
  mask: {kind: noise, rms: 10%, size: 1 deg}
task: {kind: forced_choice, intervals: 2, target: target, keys: [1, 2]}
timeline:
  - {for: 50 ms}
  - {show: [$stimulus, mask], for: 50 ms, gap: 50 ms}
  - {until: response}
procedure: {kind: constant, vary: level, levels: [2%, 4%, 8%], repeats: 4, block: 8}
practice: {trials: 2, sessions: each}
catch: {trials: 2}
sessions: 3
)";
}

Outcome simulate_small(const Folder& folder, const std::string& db, const std::string& subject,
                       const Words& more) {
  if (!folder.has("small.yaml")) folder.write("small.yaml", small_protocol());
  Words words{"simulate",  "small.yaml", "--db",       db,
              "--subject", subject,      "--observer", small_observer};
  words.insert(words.end(), more.begin(), more.end());
  return run_dipper(words, folder);
}

bool VirtualVisit::attend() const {
  const Arguments arguments(given);
  Enrolment enrolment(arguments, assumed_station(), DataSource::simulated);
  enrolment.open();
  if (enrolment.complete()) return false;
  const std::shared_ptr<Observer> model =
      observer_for(read_observer_spec(observer), enrolment.protocol(), enrolment.id());
  enrolment.teach(*model);
  VirtualRig rig(enrolment.protocol().station.refresh);
  prepare(rig);
  ModelInput input(*model, rig, rig);
  StudyRecorder recorder = enrolment.recorder(observer, rig.clock_name(), Saving::each_trial);
  WatchedRecorder watched(recorder, [&](const TrialRecord& record) { on_saved(record, rig); });
  SceneBuilder builder(enrolment.protocol());
  recorder.end(run_session(builder, enrolment.state(), rig.rig(&input), watched));
  return true;
}

VirtualVisit small_visit(const Folder& folder, const std::string& db, const std::string& subject) {
  if (!folder.has("small.yaml")) folder.write("small.yaml", small_protocol());
  return {{{"PROTOCOL", {folder.path("small.yaml")}},
           {"--db", {folder.path(db)}},
           {"--subject", {subject}}}};
}

VirtualVisit stopping_after(int trial, VirtualVisit visit) {
  visit.on_saved = [trial](const TrialRecord& record, VirtualRig& rig) {
    if (record.plan.role != TrialRole::practice && record.plan.trial == trial)
      rig.events.push_back({.kind = Event::Kind::stop, .time = rig.now()});
  };
  return visit;
}

std::vector<std::string> trial_facts(const std::string& path) {
  return sql_rows(path,
                  "SELECT subject, session, role, block, trial, condition, expected, response, "
                  "correct, rt, fate, variables, hex(coefficients) FROM all_trials");
}

}  // namespace dipper
