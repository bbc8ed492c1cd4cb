#include "app/enrolment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "app/conflicts.hpp"
#include "app/console.hpp"
#include "app/design_change.hpp"
#include "app/pilot_protocol.hpp"
#include "app/stored_protocols.hpp"
#include "app/subject_id.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

std::string study_path(const Arguments& arguments) {
  if (arguments.has("--db")) return arguments.text("--db");
  std::string name;
  Mistakes reported_by_the_check;
  reported_by_the_check.collect([&] {
    const Source source =
        read_source(arguments.text("PROTOCOL"), arguments.all("--set"), reported_by_the_check);
    if (const Node* given = source.tree.find("name")) name = given->text;
  });
  std::ranges::replace(name, '/', '-');
  return name + ".db";
}

/// A crash while a study file is being made can leave it empty.
bool holds_data(const std::string& path) {
  std::error_code absent;
  return std::filesystem::exists(path, absent) && std::filesystem::file_size(path, absent) > 0;
}

int first_free_position(const std::vector<SubjectProgress>& subjects, DataSource source) {
  std::set<int> taken;
  for (const SubjectProgress& subject : subjects) {
    if (subject.source == source) taken.insert(subject.enrolled().position);
  }
  int position = 1;
  while (taken.contains(position)) ++position;
  return position;
}

/// A subject's seed and position are those of their first session.
void keep_as_enrolled(const std::string& option, std::optional<int> given, int enrolled) {
  if (!given || *given == enrolled) return;
  throw BadInput(
      Place(option),
      fmt::format(
          "this subject began with {}, and {} would change their variables and order of trials",
          enrolled, *given),
      "Leave this option out, or use another subject ID or study file");
}

void warn_of_similar_ids(const std::string& newcomer,
                         const std::vector<SubjectProgress>& subjects) {
  for (const SubjectProgress& other : subjects) {
    if (other.subject == newcomer || !resembles(other.subject, newcomer)) continue;
    say(
        fmt::format("Warning: the new subject {} resembles {}, who is in this study already. They "
                    "are kept apart.",
                    quote(newcomer), quote(other.subject)));
  }
}

}  // namespace

std::vector<Option> enrolment_options() {
  return protocol_options() +
         std::vector<Option>{
             {"--subject", "ID", "The subject. IDs are text, so 007 is not 7.", true},
             {"--db", "FILE", "The study file. Default: the protocol's name with .db."},
             {"--seed", "N", "A new subject's seed, in place of the protocol's."},
             {"--position", "N",
              "A new subject's place in the counterbalancing. Default: the first that is free."},
             {"--session", "N",
              "Start at this session, where the earlier ones are in another file."},
             {"--restart-block", "", "Do the unfinished block again from its start."},
             {"--accept-change", "",
              "Go on although the protocol's stimuli or design have changed."}};
}

Enrolment::Enrolment(const Arguments& arguments, const std::optional<Station>& station,
                     DataSource source)
    : arguments_(arguments),
      path_(study_path(arguments)),
      id_{.subject = checked_subject_id(arguments.text("--subject")), .source = source},
      chosen_session_(arguments.get<int>("--session", session_counts)) {
  if (holds_data(path_)) study_.emplace(path_, StudyFile::Mode::create);
  // The study's own bases are used again, so that a later program cannot change them.
  const Assets::Files derived = study_ ? study_->files_named(Assets::is_derived) : Assets::Files{};
  checked_ =
      station ? load_protocol(arguments.text("PROTOCOL"), arguments.all("--set"), *station, derived)
              : load_pilot_protocol(arguments, derived);
  record_ = protocol().record();
  const std::vector<SubjectProgress> subjects = locate();
  if (source == DataSource::pilot && !arguments.has("--pilot") &&
      find_subject(subjects, id_.subject, DataSource::human) != nullptr) {
    throw BadInput(
        Place("--station"),
        fmt::format("subject {} has human data, and without a station file this would be a pilot",
                    quote(id_.subject)),
        "Give --station, or --pilot if you mean it");
  }
  if (id_.number > 1 && !complete() && session(id_.number - 1) == nullptr)
    say(fmt::format("Warning: this file does not have session {} of subject {}.", id_.number - 1,
                    quote(id_.subject)));
  if (!progress_) warn_of_similar_ids(id_.subject, subjects);
}

void Enrolment::open() {
  if (!study_) study_.emplace(path_, StudyFile::Mode::create);
  lock_.emplace(*study_, id_.subject, id_.source);
  locate();  // another program may have run this subject until now
  const StoredRun* tip = tip_of(id_.number);
  if (tip == nullptr) return;
  if (tip->design != record_.design) {
    study_->add_event(tip->id, EventKind::abandoned, "the design changed");
    say(fmt::format("Session {} is abandoned. Its trials are kept.", id_.number));
    advance();
  } else if (arguments_.has("--restart-block")) {
    restart_block();
  } else if (!next_trial(state())) {
    // A crash just after the last trial left it open.
    study_->add_event(tip->id, EventKind::finished);
    advance();
  }
}

std::optional<TrialPlan> Enrolment::next_trial(const SessionState& now) const {
  Sequencer sequencer(protocol(), id_, now.earlier);
  for (const TrialRecord& record : now.done) sequencer.tell(record);
  return sequencer.next();
}

std::vector<SubjectProgress> Enrolment::locate() {
  std::vector<SubjectProgress> subjects =
      study_ ? study_progress(*study_) : std::vector<SubjectProgress>{};
  for (const std::string& name : study_ ? study_->names() : std::vector<std::string>{}) {
    if (name == protocol().name) continue;
    throw BadInput(
        Place(path_),
        fmt::format("this file holds the study {}, not {}", quote(name), quote(protocol().name)),
        "Name another file with --db");
  }
  identify(subjects);
  choose_session();
  check_design(subjects);
  if (arguments_.has("--restart-block") && tip_of(id_.number) == nullptr)
    throw BadInput(Place("--restart-block"),
                   fmt::format("subject {} has no unfinished session", quote(id_.subject)),
                   "Leave this option out");
  return subjects;
}

void Enrolment::identify(const std::vector<SubjectProgress>& subjects) {
  const std::optional<int> seed = arguments_.get<int>("--seed");
  const std::optional<int> position = arguments_.get<int>("--position", {1, 1e6});
  if (const SubjectProgress* known = find_subject(subjects, id_.subject, id_.source)) {
    progress_ = *known;
    id_ = known->enrolled();
    keep_as_enrolled("--seed", seed, id_.seed);
    keep_as_enrolled("--position", position, id_.position);
    return;
  }
  if (chosen_session_ > 1 && !position && counterbalances(protocol())) {
    throw BadInput(
        Place("--session"), "this file does not know the subject's place in the counterbalancing",
        "Merge their earlier sessions into it, or give the --position that 'dipper status' shows");
  }
  id_.seed = seed.value_or(protocol().seed);
  id_.position = position.value_or(first_free_position(subjects, id_.source));
}

void Enrolment::refuse_conflicts() const {
  for (int number = protocol().looks_back() ? 1 : id_.number; number <= id_.number; ++number) {
    const SessionProgress* needed = session(number);
    if (needed == nullptr || !needed->in_conflict() || needed->excluded()) continue;
    throw BadInput(
        Place(path_),
        fmt::format("the {} was run twice, and the next trial depends on it", needed->name()),
        "See its runs with 'dipper status', and drop one side with 'dipper exclude --run'");
  }
}

void Enrolment::choose_session() {
  id_.number = chosen_session_.value_or(progress_ ? progress_->next_session() : 1);
  if (!complete()) refuse_conflicts();
  if (!chosen_session_) return;
  const SessionProgress* begun = session(id_.number);
  if (complete() || (begun != nullptr && begun->over())) {
    throw BadInput(Place("--session"),
                   complete() ? "the protocol has only " + count_of(protocol().sessions, "session")
                              : fmt::format("session {} is over", id_.number),
                   "Leave this option out for the subject's next session");
  }
  if (protocol().looks_back() && id_.number > 1 && session(id_.number - 1) == nullptr) {
    throw BadInput(
        Place("--session"),
        "each session of this protocol follows from the earlier ones, which are not in this file",
        "Bring them here first, with 'dipper merge'");
  }
}

void Enrolment::check_design(const std::vector<SubjectProgress>& subjects) {
  design_change_.clear();
  // A session that is under way may be finished as it began, whatever others have moved on to.
  const StoredRun* tip = tip_of(id_.number);
  const StoredRun* standard = tip != nullptr ? tip : run_of_current_design(subjects, id_);
  if (standard == nullptr || standard->design == record_.design) return;
  design_change_ = describe_change(study().protocol(standard->protocol), protocol());
  if (arguments_.has("--accept-change")) return;
  throw BadInput(
      Place(arguments_.text("PROTOCOL")),
      fmt::format("the stimuli or the design differ from those that {} now follows:\n{}\nData from "
                  "before and after the change would not be pooled{}",
                  path_, design_change_,
                  tip != nullptr ? ", and the unfinished session would be abandoned" : ""),
      "Undo the change, add --accept-change, or name another file with --db");
}

void Enrolment::restart_block() {
  const SessionState now = state();
  const std::optional<TrialPlan> next = next_trial(now);
  const auto first = std::ranges::find_if(now.done, [&](const TrialRecord& record) {
    return next && next->block > 0 && record.plan.block == next->block &&
           record.fate != Fate::redone;
  });
  if (first == now.done.end()) return say("The next trial starts a block already.");
  const std::string text =
      fmt::format("block {}, from trial {}", first->plan.block, first->plan.trial);
  const Transaction transaction(study().database());
  for (const StoredRun& run : session(id_.number)->standing_runs()) {
    if (run.last_trial >= first->plan.trial)
      study().add_event(run.id, EventKind::block_restarted, text, first->plan.trial);
  }
  transaction.commit();
  say(fmt::format("Restarting {}. Those trials are kept, and left out of analyses.", text));
  identify(study_progress(study()));
  choose_session();
}

void Enrolment::advance() {
  int next = id_.number + 1;
  // Reading the progress after each of thousands of sessions would take quadratic time.
  if (protocol().looks_back()) identify(study_progress(study()));
  while (session(next) != nullptr && session(next)->over()) ++next;
  id_.number = next;
}

SessionState Enrolment::state() const {
  SessionState state{.id = id_, .done = records_of(id_.number)};
  const SessionProgress* begun = session(id_.number);
  if (begun != nullptr) state.showings = begun->unanswered_showings();
  const auto standing = begun != nullptr ? begun->standing_runs() : std::vector<StoredRun>{};
  StoredProtocols protocols(study());
  for (int number = 1; protocol().looks_back() && number < id_.number; ++number) {
    // An excluded session steers no procedure, unless it had done so before it was excluded.
    const StoredRun* tip = tip_of(number);
    const auto exclusion = tip != nullptr ? session(number)->exclusion() : std::nullopt;
    const bool ignored =
        exclusion && (standing.empty() || exclusion->time <= standing.front().started);
    const bool steers =
        tip != nullptr && !ignored &&
        (tip->design == record_.design || carries_over(*protocols.of(*tip), protocol()));
    state.earlier.push_back(steers ? session_records(study(), *session(number))
                                   : std::vector<TrialRecord>{});
  }
  return state;
}

void Enrolment::teach(Observer& observer) const {
  if (!observer.learns()) return;
  SceneBuilder builder(protocol());
  SessionId id = id_;
  for (id.number = 1; id.number <= id_.number; ++id.number) {
    for (const TrialRecord& record : records_of(id.number))
      observer.learn(Trial(builder, id, record.plan));
  }
}

StudyRecorder Enrolment::recorder(const std::string& observer, std::string_view clock,
                                  Saving saving) {
  const StoredRun* tip = tip_of(id_.number);
  RunRecord run{id_,
                to_yaml(protocol().station),
                observer,
                DIPPER_VERSION,
                std::string(clock),
                session_trials(protocol(), id_.number),
                tip != nullptr ? std::optional(tip->id) : std::nullopt};
  if (!std::exchange(has_recorded_, true) && progress_)
    say_differences(study(), progress_->last_run(), protocol(), run);
  return {study(), record_, std::move(run), saving, std::exchange(design_change_, "")};
}

const StoredRun* Enrolment::tip_of(int number) const {
  return session(number) != nullptr ? session(number)->tip() : nullptr;
}

const SessionProgress* Enrolment::session(int number) const {
  return progress_ ? progress_->session(number) : nullptr;
}

std::vector<TrialRecord> Enrolment::records_of(int number) const {
  const StoredRun* tip = tip_of(number);
  if (tip == nullptr || tip->design != record_.design) return {};
  return session_records(study(), *session(number));
}

}  // namespace dipper
