#pragma once

// What the analyses of this folder take from a study.

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/psychometric/model.hpp"

namespace dipper {

/// A variable's value on a trial. Throws std::runtime_error if it is not a quantity.
Measure value_on(const Observation& trial, const std::string& variable);

/// One count for each trial. A success is `response`, or the one that the procedure counts; failing
/// those, it is a yes in a detection task, and a correct answer in any other. A trial without the
/// target is a blank. The level is `variable`.
std::vector<Count> counts_of(const Observations& trials, const std::string& variable,
                             const std::string& response = "");

/// The unit in which a variable was written.
Unit unit_of(const Observations& trials, const std::string& variable);

/// The model that suits the task, and the procedure of a condition (from 0).
PsychometricModel model_for(const Protocol& protocol, int condition,
                            const std::string& response = "");
/// The same for a function along a variable, which the procedure may not be the one to vary.
PsychometricModel model_for(const Observations& trials, const std::string& variable,
                            const std::string& response = "");

/// Reads `by`. Unless the user says otherwise, conditions and phases are kept apart. The names in
/// `along` are axes of the analysis, and so are taken out.
std::vector<std::string> read_grouping_along(Fields& fields, const Protocol* protocol,
                                             const std::vector<std::string>& along);

/// Reports a field whose value is not one of the protocol's variables.
void check_variable(Fields& fields, std::string_view field, const std::string& variable,
                    const Protocol& protocol);

}  // namespace dipper
