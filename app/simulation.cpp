#include "app/simulation.hpp"

#include <filesystem>

#include "analysis/observers/observers.hpp"
#include "app/paths.hpp"
#include "core/files.hpp"
#include "core/yaml.hpp"
#include "runner/model_input.hpp"
#include "runner/virtual/virtual_rig.hpp"

namespace dipper {
namespace {

class MemoryRecorder final : public Recorder {
 public:
  void begin(const TrialPlan& /*plan*/) override {}
  void commit(const TrialRecord& record) override { records.push_back(record); }
  void notice(const std::string& /*text*/) override {}

  std::vector<TrialRecord> records;
};

}  // namespace

Option observer_option(bool needed) {
  return {"--observer", "SPEC", "The model that answers: a shipped name, a file or inline YAML.",
          needed};
}

Node read_observer_spec(const std::string& spec) {
  const std::string extension = extension_of(spec);
  std::error_code unusable;
  if (extension == ".yaml" || extension == ".yml" ||
      std::filesystem::is_regular_file(spec, unusable))
    return parse_yaml(read_file(spec), Place(spec));
  return parse_yaml(spec, Place("--observer"));
}

std::shared_ptr<Observer> observer_for(const Node& spec, const Protocol& protocol,
                                       const SessionId& subject) {
  Mistakes mistakes;
  const auto observer = read_kind(spec, observer_kinds(), "observer", protocol.station.scale(),
                                  mistakes, {&protocol, subject_key(subject) / "observer"});
  mistakes.throw_if_any();
  return observer.value_or(nullptr);
}

std::shared_ptr<Observer> tried_observer(const Node& spec, const Protocol& protocol,
                                         SessionId subject) {
  subject.number = 1;
  SceneBuilder builder(protocol);
  if (const auto plan = Sequencer(protocol, subject).next())
    observer_for(spec, protocol, subject)->respond(Trial(builder, subject, *plan));
  return observer_for(spec, protocol, subject);
}

void simulate_session(SceneBuilder& builder, const SessionState& state, Observer& observer,
                      Recorder& recorder) {
  VirtualRig rig(builder.protocol().station.refresh);
  ModelInput input(observer, rig, rig);
  run_session(builder, state, rig.rig(&input), recorder);
}

DataSet simulate_subject(const std::shared_ptr<const Protocol>& protocol, const Node& observer,
                         SessionId subject, int sessions) {
  const std::shared_ptr<Observer> model = observer_for(observer, *protocol, subject);
  DataSet data{.subject = subject.subject, .source = subject.source, .protocol = protocol};
  SceneBuilder builder(*protocol);
  SessionState state{std::move(subject)};
  for (state.id.number = 1; state.id.number <= sessions; ++state.id.number) {
    MemoryRecorder recorder;
    simulate_session(builder, state, *model, recorder);
    if (protocol->looks_back()) state.earlier.push_back(recorder.records);
    data.add({state.id, protocol}, std::move(recorder.records));
  }
  return data;
}

}  // namespace dipper
