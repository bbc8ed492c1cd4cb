#include "app/cohorts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "app/design_change.hpp"
#include "app/selection.hpp"
#include "app/stored_protocols.hpp"

namespace dipper {
namespace {

class CohortLoader {
 public:
  CohortLoader(const StudyFile& study, StudyFile::Detail detail, Designs designs)
      : study_(study), detail_(detail), pooled_(designs == Designs::pooled), protocols_(study) {}

  void add(const SessionProgress& session) {
    std::vector<std::string> notes = session.notes();
    for (const StoredRun& run : session.runs) {
      if (run.excluded()) continue;
      if (pooled_) check_poolable(run);
      data_of(run).add({run.record.session, protocols_.of(run), run.started, run.record.clock,
                        run.record.observer, std::exchange(notes, {})},
                       study_.trials(run, detail_));
    }
    // If every run is left out, the notes stand beside the reason.
    for (const std::vector<std::string>& sentences : {session.remarks(), notes}) {
      for (const std::string& sentence : sentences)
        data_of(session.runs.back())
            .notes.push_back(fmt::format("Session {}: {}", session.number, sentence));
    }
  }

  std::vector<Cohort> take() {
    std::vector<Cohort> cohorts;
    for (Filling& filling : cohorts_) {
      // Analyses and wording may be edited during a study, and the last edit holds for everyone.
      for (DataSet& data : filling.cohort.subjects) data.protocol = protocols_.of(*filling.latest);
      if (filling.designs.size() > 1)
        filling.cohort.notes.push_back(fmt::format(
            "{} different designs are pooled here, as was asked.", filling.designs.size()));
      cohorts.push_back(std::move(filling.cohort));
    }
    return cohorts;
  }

 private:
  struct Filling {
    Cohort cohort;
    const StoredRun* latest;
    std::set<std::string> designs;
  };

  void check_poolable(const StoredRun& run) {
    const StoredRun& first =
        *first_pooled_.try_emplace(run.record.session.source, &run).first->second;
    if (first.design == run.design || have_same_levels(*protocols_.of(first), *protocols_.of(run)))
      return;
    throw BadInput(Place("--pool-designs"),
                   fmt::format("the levels of designs {} and {} differ in name or in unit",
                               first.design, run.design),
                   "Leave this option out, and they are analysed apart");
  }

  DataSet& data_of(const StoredRun& run) {
    const SessionId& id = run.record.session;
    auto filling = std::ranges::find_if(cohorts_, [&](const Filling& other) {
      return other.latest->record.session.source == id.source &&
             (pooled_ || other.latest->design == run.design);
    });
    if (filling == cohorts_.end()) filling = cohorts_.insert(filling, {{}, &run});
    if (run.started > filling->latest->started) filling->latest = &run;
    filling->designs.insert(run.design);
    std::vector<DataSet>& subjects = filling->cohort.subjects;
    if (subjects.empty() || subjects.back().subject != id.subject)
      subjects.push_back(
          {.subject = id.subject, .source = id.source, .design = pooled_ ? "pooled" : run.design});
    return subjects.back();
  }

  const StudyFile& study_;
  StudyFile::Detail detail_;
  bool pooled_;
  StoredProtocols protocols_;
  std::vector<Filling> cohorts_;
  std::map<DataSource, const StoredRun*> first_pooled_;
};

}  // namespace

Option pooling_option() {
  return {"--pool-designs", "", "Pool data from before and after a change of design."};
}

std::vector<Cohort> load_cohorts(const StudyFile& study, std::span<const SubjectProgress> subjects,
                                 StudyFile::Detail detail, Designs designs) {
  CohortLoader loader(study, detail, designs);
  for (const SubjectProgress& subject : subjects) {
    for (const SessionProgress& session : subject.sessions) loader.add(session);
  }
  return loader.take();
}

std::vector<Cohort> selected_cohorts(const StudyFile& study, const Arguments& arguments,
                                     StudyFile::Detail detail) {
  return load_cohorts(study, selected_subjects(study_progress(study), arguments), detail,
                      arguments.has("--pool-designs") ? Designs::pooled : Designs::apart);
}

}  // namespace dipper
