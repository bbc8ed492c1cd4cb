#include "app/conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/report/prose.hpp"
#include "app/design_change.hpp"
#include "app/stored_protocols.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

std::string run_twice(const SessionProgress& session, StoredProtocols& protocols) {
  std::string text = fmt::format(
      "Conflict: {} was run twice. Both sides are kept, and analyses leave the session out until "
      "one is dropped. 'dipper exclude --run RUN' drops a run, and those that resumed it.",
      session.name());
  for (const StoredRun& run : session.standing_runs()) {
    if (run.records == 0) continue;
    text += fmt::format("\n  run {}: trials {}, at {} on {}{}", run_name(run.id), run.trial_range(),
                        minute_of(run.started), quote(protocols.of(run)->station.name),
                        run.record.resumes ? "; it resumes " + run_name(*run.record.resumes) : "");
  }
  return text;
}

void add_enrolment_conflicts(const std::vector<SubjectProgress>& subjects,
                             StoredProtocols& protocols, std::vector<std::string>& conflicts) {
  std::map<std::pair<DataSource, int>, std::string> holders;
  for (const SubjectProgress& subject : subjects) {
    const SessionId& enrolled = subject.enrolled();
    const bool position_matters = counterbalances(*protocols.of(subject.last_run()));
    const auto [holder, is_new] =
        holders.try_emplace({subject.source, enrolled.position}, subject.subject);
    if (!is_new && position_matters) {
      conflicts.push_back(
          fmt::format("Conflict: subjects {} and {} both have position {} in the counterbalancing. "
                      "Give each new subject their own --position.",
                      quote(holder->second), quote(subject.subject), enrolled.position));
    }
    for (const SessionProgress& session : subject.sessions) {
      const SessionId& id = session.runs.back().record.session;
      if (session.excluded() ||
          (id.seed == enrolled.seed && (id.position == enrolled.position || !position_matters)))
        continue;
      conflicts.push_back(fmt::format(
          "Conflict: {} has seed {} and position {}, and their first has {} and {}, so their own "
          "variables differ. It is analysed with the rest unless you exclude it.",
          session.name(), id.seed, id.position, enrolled.seed, enrolled.position));
    }
  }
}

void add_design_conflicts(const StudyFile& study, const std::vector<SubjectProgress>& subjects,
                          StoredProtocols& protocols, std::vector<std::string>& conflicts) {
  std::map<DataSource, std::map<std::string, const StoredRun*>> first_of_design;
  std::set<std::pair<DataSource, std::string>> accepted;
  for (const StoredRun* run : all_runs(subjects)) {
    const DataSource source = run->record.session.source;
    if (run->has(EventKind::design_changed)) accepted.emplace(source, run->design);
    if (run->dropped || run->session_excluded) continue;
    const StoredRun*& first = first_of_design[source][run->design];
    if (first == nullptr || run->started < first->started) first = run;
  }
  for (const auto& [source, firsts] : first_of_design) {
    const StoredRun& oldest = *std::ranges::min_element(firsts, {}, [](const auto& entry) {
                                 return entry.second->started;
                               })->second;
    for (const auto& [design, run] : firsts) {
      if (design == oldest.design) continue;
      conflicts.push_back(fmt::format(
          "{}: the {} data have the designs {} and {}. Both are kept, and analysed apart.\n{}",
          accepted.contains({source, design}) ? "Change" : "Conflict", to_text(source),
          oldest.design, design,
          describe_change(study.protocol(oldest.protocol), *protocols.of(*run))));
    }
  }
}

}  // namespace

std::vector<std::string> conflicts_in(const StudyFile& study,
                                      const std::vector<SubjectProgress>& subjects) {
  StoredProtocols protocols(study);
  std::vector<std::string> conflicts;
  for (const SubjectProgress& subject : subjects) {
    for (const SessionProgress& session : subject.sessions) {
      if (session.in_conflict() && !session.excluded())
        conflicts.push_back(run_twice(session, protocols));
    }
  }
  add_enrolment_conflicts(subjects, protocols, conflicts);
  add_design_conflicts(study, subjects, protocols, conflicts);
  return conflicts;
}

bool counterbalances(const Protocol& protocol) {
  const auto takes_turns = [&](const Node& variable) {
    return variable.is_map() && kind_name(variable) == "counterbalanced" &&
           protocol.source.overrides.find(variable.key) == nullptr;
  };
  const Node* variables = protocol.source.tree.find("variables");
  return protocol.arrangement.counterbalance ||
         (variables != nullptr && std::ranges::any_of(variables->items, takes_turns));
}

}  // namespace dipper
