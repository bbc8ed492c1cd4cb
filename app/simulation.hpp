#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/data_set.hpp"
#include "app/command.hpp"
#include "protocols/observer.hpp"
#include "runner/session.hpp"

namespace dipper {

Option observer_option(bool needed);

/// `spec` is a shipped name, a file or inline YAML.
Node read_observer_spec(const std::string& spec);

/// The model that answers for one subject. Throws BadInput for a mistake in `spec`.
std::shared_ptr<Observer> observer_for(const Node& spec, const Protocol& protocol,
                                       const SessionId& subject);

/// The same, once a spare copy has answered one trial, so that a model that cannot do the task is
/// refused before a study file is made.
std::shared_ptr<Observer> tried_observer(const Node& spec, const Protocol& protocol,
                                         SessionId subject);

/// Runs what is left of a session on the virtual rig.
void simulate_session(SceneBuilder& builder, const SessionState& state, Observer& observer,
                      Recorder& recorder);

/// A subject's first `sessions` sessions, with no study file. The number in `subject` is ignored.
DataSet simulate_subject(const std::shared_ptr<const Protocol>& protocol, const Node& observer,
                         SessionId subject, int sessions);

}  // namespace dipper
