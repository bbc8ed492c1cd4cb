#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/result.hpp"
#include "protocols/trial.hpp"

namespace dipper {

/// One run of a session, with the protocol as it was read for the station that showed it.
struct Sitting {
  SessionId id;
  std::shared_ptr<const Protocol> protocol;
  std::string started;   ///< UTC, as in 2027-01-31T09:30:00.000Z; empty without a study file
  std::string clock;     ///< what timed the frames
  std::string observer;  ///< the model that answered, or empty
  std::vector<std::string> notes;  ///< the experimenter's
};

struct Observation {
  std::shared_ptr<const Sitting> sitting;
  TrialRecord record;

  [[nodiscard]] int session() const { return sitting->id.number; }
  /// From 1.
  [[nodiscard]] int phase() const { return sitting->protocol->phase_of(session()) + 1; }
  /// Empty if the trial has no such variable, or its value is not a quantity.
  [[nodiscard]] std::optional<Measure> measure_of(std::string_view variable) const;
  /// The value that the procedure varies. Empty if it varies nothing.
  [[nodiscard]] std::optional<double> level() const;
};

/// One subject's data of one source and one design.
struct DataSet {
  std::string subject;
  DataSource source = DataSource::human;
  std::string design;
  std::shared_ptr<const Protocol> protocol;  ///< of the latest session
  /// In order, the procedure's own trials that were answered and are not left out.
  std::vector<Observation> trials;
  /// All other trials of the sessions that count: practice, catch trials, time-outs and so on.
  std::vector<Observation> others;
  /// What the reader should know, such as a session that was left out.
  std::vector<std::string> notes;
  std::vector<std::shared_ptr<const Sitting>> sittings;

  /// How many sessions have any of `trials`.
  [[nodiscard]] int sessions_analysed() const;
  /// Appends some of a session's trials.
  void add(Sitting sitting, std::vector<TrialRecord> records);
};

/// Rebuilds what trials showed. Each thread needs its own.
class TrialRebuilder {
 public:
  Trial operator()(const Observation& observation);

 private:
  std::map<std::shared_ptr<const Protocol>, SceneBuilder> builders_;
};

using Observations = std::vector<const Observation*>;

struct Group {
  GroupKey key;
  Observations trials;
};

/// Splits trials by `session`, `block`, `phase`, `condition` (all its names), `expected` or any
/// variable. Groups come in the order of the conditions, and otherwise of their values.
std::vector<Group> group_trials(const DataSet& data, const std::vector<std::string>& by);

/// Whether this is `session`, `block` or `phase`, which number a subject's trials and are not
/// variables.
bool is_period(std::string_view name);

/// Reads an analysis's `by`, and checks its names. `protocol` is null when fields are being listed.
std::vector<std::string> read_grouping(Fields& fields, const Protocol* protocol,
                                       std::string_view otherwise);

/// The quantity that a variable's text gives, if any. A label such as 007 is not the number 7.
std::optional<Measure> measure_in_label(const std::string& text, const Scale& scale);

/// Text from a file or a variable, as a group's value.
GroupValue group_value(std::string name, const std::string& text, const Scale& scale);

/// Orders groups by their values: numbers by size, and then text.
bool group_before(const GroupKey& a, const GroupKey& b);

}  // namespace dipper
