#include "app/console.hpp"
#include "app/selection.hpp"
#include "app/status_view.hpp"

namespace dipper {
namespace {

void show_status(const Arguments& arguments) {
  const StudyFile study(arguments.text("DB"));
  const std::vector<SubjectProgress> all = study_progress(study);
  const std::vector<SubjectProgress> subjects = selected_subjects(all, arguments);
  print(arguments.has("--json") ? status_json(study, all, subjects)
                                : status_text(study, all, subjects, arguments.has("--subject")));
}

}  // namespace

Command status_command() {
  return {
      "status",
      "Show each subject's progress, accuracy, timing and next session; with --subject, each run.",
      selection_options() + std::vector<Option>{json_option()}, show_status};
}

}  // namespace dipper
