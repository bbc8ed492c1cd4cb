#include "protocols/sequencer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "protocols/substitution.hpp"
#include "protocols/trial.hpp"

namespace dipper {
namespace {

/// The procedure's trials in one session.
int main_trials(const Protocol& protocol, int session) {
  const long pass = protocol.pass_trials();
  if (!protocol.split) return static_cast<int>(pass);
  return static_cast<int>(pass * session / protocol.sessions -
                          pass * (session - 1) / protocol.sessions);
}

bool tells_procedure(const TrialRecord& record) {
  const TrialPlan& plan = record.plan;
  return plan.role == TrialRole::main && plan.draws_of == plan.trial && record.fate != Fate::redone;
}

/// False for a trial of an earlier design, whose condition has gone or has other values.
bool has_its_condition(const Protocol& protocol, const TrialPlan& plan) {
  if (plan.condition > std::ssize(protocol.conditions)) return false;
  return std::ranges::all_of(protocol.conditions[plan.condition - 1].items, [&](const Node& value) {
    const Node* shown = plan.variables.map().find(value.key);
    return shown != nullptr && (to_json(*shown) == to_json(value) || !names_used(value).empty());
  });
}

/// One for each trial that an earlier session told the procedure of.
std::vector<Answer> earlier_answers(const Protocol& protocol, int session,
                                    const std::vector<std::vector<TrialRecord>>& earlier) {
  std::vector<Answer> answers;
  if (session > std::ssize(earlier)) return answers;
  for (const TrialRecord& record : earlier[session - 1]) {
    if (!tells_procedure(record)) continue;
    answers.push_back(
        has_its_condition(protocol, record.plan) ? answer_of(protocol, session, record) : Answer{});
  }
  return answers;
}

Outset outset_of(const Protocol& protocol, const SessionId& session,
                 const std::vector<std::vector<TrialRecord>>& earlier) {
  const int pass = protocol.split ? 1 : session.number;
  Outset outset{protocol, session.number, subject_key(session) / "pass" / pass};
  for (int number = 1; number < pass; ++number) {
    for (const Answer& answer : earlier_answers(protocol, number, earlier)) {
      if (answer.success && protocol.procedures[answer.condition]->traits().looks_back)
        outset.earlier.push_back(answer);
    }
  }
  return outset;
}

}  // namespace

Answer answer_of(const Protocol& protocol, int session, const TrialRecord& record) {
  Answer answer{.session = session, .condition = record.plan.condition - 1};
  const Procedure::Traits traits = protocol.procedures[answer.condition]->traits();
  if (const Node* level = record.plan.variables.map().find(protocol.arrangement.vary))
    answer.level = parse_measure(level->text, protocol.station.scale()).value_or(Measure{}).value;
  const bool absent = protocol.task.is_detection && record.plan.alternative != 0;
  if (record.response && record.fate == Fate::kept && !absent)
    answer.success = traits.response.empty() ? record.correct : record.response == traits.response;
  return answer;
}

Sequencer::Sequencer(const Protocol& protocol, SessionId session,
                     const std::vector<std::vector<TrialRecord>>& earlier)
    : protocol_(protocol),
      session_(std::move(session)),
      pass_(outset_of(protocol, session_, earlier),
            session_.position - 1 + (protocol.split ? 0 : session_.number - 1)),
      quota_(main_trials(protocol, session_.number)),
      practice_left_(
          protocol.practice.every_session || session_.number == 1 ? protocol.practice.trials : 0),
      catch_left_(protocol.catch_trials.trials) {
  for (int number = 1; protocol.split && number < session_.number; ++number) {
    std::vector<Answer> answers = earlier_answers(protocol, number, earlier);
    answers.resize(main_trials(protocol, number));  // an abandoned session's share is not made up
    for (const Answer& answer : answers) {
      if (!pass_.ended()) pass_.tell(answer);
    }
  }
  blocks_before_ = pass_.block() - 1;
}

int Sequencer::main_left() const {
  return std::min(quota_, pass_.remaining());
}

int Sequencer::total() const {
  const int first_left = main_left() + catch_left_;
  const int second_left = static_cast<int>(first_pass_.size() - repeated_) + main_left();
  return done_ + first_left + (protocol_.arrangement.double_pass ? second_left : 0);
}

bool Sequencer::catch_trial_is_next() const {
  const Key key = subject_key(session_) / session_.number / "catch";
  // Spread over the most trials that may come, they would bunch after a procedure that stops early.
  const int others = std::min(quota_, pass_.likely_remaining());
  return catch_left_ > 0 && key.below(catch_left_ + others, done_) < catch_left_;
}

std::optional<TrialPlan> Sequencer::next() const {
  if (practice_left_ > 0) {
    const int trial = protocol_.practice.trials - practice_left_ + 1;
    const auto count = static_cast<int>(protocol_.conditions.size());
    const Key round =
        subject_key(session_) / session_.number / "practice order" / ((trial - 1) / count);
    const int condition = round.permutation(count)[(trial - 1) % count];
    return plan(TrialRole::practice, trial, 0, condition, easiest_level(protocol_, condition));
  }
  const int block = main_left() > 0 ? pass_.block() - blocks_before_ : last_block_;
  if (catch_trial_is_next()) {
    return plan(TrialRole::catch_trial, done_ + 1, block, pass_.condition(),
                easiest_level(protocol_, pass_.condition()));
  }
  if (main_left() > 0)
    return plan(TrialRole::main, done_ + 1, block, pass_.condition(), pass_.level());
  if (repeated_ == first_pass_.size()) return std::nullopt;
  TrialPlan again = first_pass_[repeated_];
  again.trial = done_ + 1;
  again.block += last_block_;
  return again;
}

void Sequencer::tell(const TrialRecord& record) {
  const TrialPlan& shown = record.plan;
  if (shown.role == TrialRole::practice) {
    --practice_left_;
    return;
  }
  ++done_;
  if (record.fate == Fate::redone) return;
  if (shown.draws_of != shown.trial) {
    ++repeated_;
    return;
  }
  last_block_ = shown.block;
  if (shown.role == TrialRole::catch_trial) {
    --catch_left_;
    return;
  }
  --quota_;
  pass_.tell(answer_of(protocol_, session_.number, record));
  if (protocol_.arrangement.double_pass) first_pass_.push_back(shown);
}

TrialPlan Sequencer::plan(TrialRole role, int trial, int block, int condition,
                          std::optional<Measure> level) const {
  TrialPlan planned{
      .trial = trial, .block = block, .role = role, .condition = condition + 1, .draws_of = trial};
  const Key own = trial_key(session_, planned);
  planned.alternative = protocol_.task.alternative_at((own / "alternative").uniform());

  const Key subject = subject_key(session_);
  const std::array<Key, 5> scopes{protocol_.study_key(), subject / "variables",
                                  subject / session_.number / "variables",
                                  subject / session_.number / "block" / block, own / "variables"};
  Node drawn = Node::of_map();
  for (const Variable& variable : protocol_.variables) {
    drawn.set(variable.name, variable.draw(scopes[static_cast<int>(variable.scope)] / variable.name,
                                           session_.position));
  }
  Mistakes mistakes;
  planned.variables = Variables(protocol_.bind(
      std::move(drawn), protocol_.phase_of(session_.number), condition, level, role, mistakes));
  mistakes.throw_if_any();
  return planned;
}

int session_trials(const Protocol& protocol, int session) {
  return main_trials(protocol, session) * (protocol.arrangement.double_pass ? 2 : 1) +
         protocol.catch_trials.trials;
}

}  // namespace dipper
