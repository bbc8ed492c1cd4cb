#include "analysis/data_set.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/text.hpp"

namespace dipper {
namespace {

GroupKey key_of(const Observation& trial, const std::vector<std::string>& by) {
  const Protocol& protocol = *trial.sitting->protocol;
  const TrialPlan& plan = trial.record.plan;
  GroupKey key;
  const auto add_variable = [&](const std::string& name) {
    const Node* value = plan.variables.map().find(name);
    key.push_back(
        group_value(name, value != nullptr ? to_label(*value) : "", protocol.station.scale()));
  };
  for (const std::string& name : by) {
    if (name == "session") {
      key.push_back(GroupValue::numbered(name, trial.session()));
    } else if (name == "block") {
      key.push_back(GroupValue::numbered(name, plan.block));
    } else if (name == "phase") {
      key.push_back(GroupValue::numbered(name, trial.phase()));
    } else if (name == "expected") {
      key.push_back(group_value(name, trial.record.expected, {}));
    } else if (name == "condition") {
      std::ranges::for_each(protocol.conditions[plan.condition - 1].keys(), add_variable);
    } else {
      add_variable(name);
    }
  }
  return key;
}

}  // namespace

std::optional<Measure> Observation::measure_of(std::string_view variable) const {
  const Node* value = record.plan.variables.map().find(variable);
  if (value == nullptr) return std::nullopt;
  return parse_measure(value->text, sitting->protocol->station.scale());
}

std::optional<double> Observation::level() const {
  const std::optional<Measure> measure = measure_of(sitting->protocol->arrangement.vary);
  return measure ? std::optional(measure->value) : std::nullopt;
}

int DataSet::sessions_analysed() const {
  std::set<int> sessions;
  for (const Observation& trial : trials) sessions.insert(trial.session());
  return static_cast<int>(sessions.size());
}

void DataSet::add(Sitting sitting, std::vector<TrialRecord> records) {
  const auto shared = sittings.emplace_back(std::make_shared<const Sitting>(std::move(sitting)));
  for (TrialRecord& record : records) {
    const bool counts =
        record.plan.role == TrialRole::main && record.response && record.fate == Fate::kept;
    (counts ? trials : others).push_back({shared, std::move(record)});
  }
}

Trial TrialRebuilder::operator()(const Observation& observation) {
  const Sitting& sitting = *observation.sitting;
  SceneBuilder& builder = builders_.try_emplace(sitting.protocol, *sitting.protocol).first->second;
  return {builder, sitting.id, observation.record.plan};
}

std::vector<Group> group_trials(const DataSet& data, const std::vector<std::string>& by) {
  std::map<GroupKey, Observations, decltype(&group_before)> sorted(group_before);
  // Trials that share these share a key, which is slow to work out.
  std::map<std::tuple<const Sitting*, const Node*, int, int, int>, Observations*> known;
  const bool by_block = std::ranges::count(by, "block") > 0;
  const bool by_expected = std::ranges::count(by, "expected") > 0;
  for (const Observation& trial : data.trials) {
    const TrialPlan& plan = trial.record.plan;
    Observations*& group = known[{trial.sitting.get(), &plan.variables.map(), plan.condition,
                                  by_block ? plan.block : 0, by_expected ? plan.alternative : 0}];
    if (group == nullptr) group = &sorted[key_of(trial, by)];
    group->push_back(&trial);
  }
  std::vector<Group> groups;
  groups.reserve(sorted.size());
  for (auto& [key, trials] : sorted) groups.push_back({key, std::move(trials)});
  if (!by.empty() && by.front() == "condition") {
    std::ranges::stable_sort(
        groups, {}, [](const Group& group) { return group.trials.front()->record.plan.condition; });
  }
  return groups;
}

bool is_period(std::string_view name) {
  return name == "session" || name == "block" || name == "phase";
}

std::vector<std::string> read_grouping(Fields& fields, const Protocol* protocol,
                                       std::string_view otherwise) {
  auto by = fields.get<std::vector<std::string>>(
      {"by",
       "Analyse each session, block, phase, condition, `expected` answer or value of a variable on "
       "its own; `none` pools them.",
       otherwise});
  std::erase(by, "none");
  if (protocol == nullptr) return by;
  std::vector<std::string> known = protocol->variable_names();
  known.insert(known.begin(), {"session", "block", "phase", "condition", "expected"});
  for (const std::string& name : by) {
    if (std::ranges::find(known, name) != known.end()) continue;
    fields.mistake("by", "trials cannot be grouped by " + quote(name), suggest(name, known));
  }
  return by;
}

std::optional<Measure> measure_in_label(const std::string& text, const Scale& scale) {
  const bool padded = text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
  return padded ? std::nullopt : parse_measure(text, scale);
}

GroupValue group_value(std::string name, const std::string& text, const Scale& scale) {
  const auto measure = measure_in_label(text, scale);
  return {std::move(name), text, measure ? std::optional(measure->value) : std::nullopt};
}

bool group_before(const GroupKey& a, const GroupKey& b) {
  const auto order = [](const GroupValue& value) {
    return std::tuple(std::string_view(value.name), !value.number, value.number.value_or(0),
                      value.number ? std::string_view() : value.text);
  };
  return std::ranges::lexicographical_compare(a, b, {}, order, order);
}

}  // namespace dipper
