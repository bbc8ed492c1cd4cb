#include <fmt/core.h>

#include "app/analyse_cohorts.hpp"
#include "app/cohorts.hpp"
#include "app/console.hpp"
#include "app/selection.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

void analyze_study(const Arguments& arguments) {
  const AnalysisRequest request = analysis_request(arguments);
  const StudyFile study(arguments.text("DB"));
  std::vector<Cohort> cohorts = selected_cohorts(study, arguments, StudyFile::Detail::outcomes);
  analyse(cohorts, request);
  std::vector<Result> results;
  for (const Cohort& cohort : cohorts) {
    results.insert(results.end(), cohort.results.begin(), cohort.results.end());
    for (const std::string& note : cohort.notes) say(note);
    for (const DataSet& data : cohort.subjects) {
      for (const std::string& note : data.notes)
        say(one_line(fmt::format("Subject {}. {}", data.subject, note)));
    }
  }
  if (results.empty()) say("There are no results.");
  print_results(results, arguments);
}

}  // namespace

Command analyze_command() {
  return {"analyze", "Run a study's analyses, and print the results.",
          selection_options() + analysis_options() +
              std::vector{pooling_option(), json_option(), page_option()},
          analyze_study};
}

}  // namespace dipper
