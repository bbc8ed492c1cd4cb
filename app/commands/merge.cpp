#include "db/merge.hpp"

#include <fmt/core.h>

#include <deque>
#include <filesystem>

#include "app/conflicts.hpp"
#include "app/console.hpp"
#include "app/json.hpp"
#include "app/selection.hpp"
#include "core/text.hpp"
#include "db/format.hpp"

namespace dipper {
namespace {

namespace fs = std::filesystem;

long merge_with_progress(const StudyFile& source, const StudyFile& target) {
  Progress progress("Copying the runs of " + source.path(), source.run_count());
  return merge_study(source, target, [&] { progress.advance(); });
}

/// The first file to hold a study's name sets it for the rest.
class SameStudyCheck {
 public:
  void operator()(const StudyFile& study) {
    check_integrity(study.database());
    for (const std::string& name : study.names()) {
      if (first_file_.empty()) {
        first_file_ = study.path();
        name_ = name;
      }
      if (name == name_) continue;
      throw BadInput(Place(study.path()),
                     fmt::format("this file holds the study {}, and {} holds {}", quote(name),
                                 first_file_, quote(name_)),
                     "Merge the files of one study at a time");
    }
  }

 private:
  std::string first_file_;
  std::string name_;
};

void merge_files(const Arguments& arguments) {
  // Every file is checked before any is written.
  const std::string into = arguments.text("--into");
  SameStudyCheck check;
  std::optional<StudyFile> target;
  if (fs::exists(into)) check(target.emplace(into, StudyFile::Mode::create));
  std::deque<StudyFile> sources;
  for (const std::string& path : arguments.all("DB")) {
    check(sources.emplace_back(path));
    if (target && fs::equivalent(path, into)) sources.pop_back();
  }
  if (!target) target.emplace(into, StudyFile::Mode::create);

  long added = 0;
  for (const StudyFile& source : sources) added += merge_with_progress(source, *target);
  const std::vector<std::string> conflicts = conflicts_in(*target, study_progress(*target));
  if (arguments.has("--json"))
    return print(printed({{"trials_added", added}, {"conflicts", conflicts}}));
  print(fmt::format("Added {} to {}.\n", count_of(added, "trial"), into));
  for (const std::string& conflict : conflicts) print(conflict + "\n");
}

void back_up(const Arguments& arguments) {
  const StudyFile study(arguments.text("DB"));
  const std::string path = arguments.text("-o");
  if (fs::exists(fs::symlink_status(path))) {
    throw BadInput(Place(path), "this file exists, and a backup never replaces one",
                   "Choose a new name, or bring an earlier backup up to date with 'dipper merge'");
  }
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw BadInput(Place(path), "this folder does not exist", "Name a file in a folder that does");
  // The copy takes its name only once it is whole.
  const std::string draft = fmt::format("{}.{}.part", path, run_name(random_row_id()));
  try {
    const long trials = merge_with_progress(study, StudyFile(draft, StudyFile::Mode::create));
    fs::rename(draft, path);
    print(fmt::format("Copied {} to {}.\n", count_of(trials, "trial"), path));
  } catch (...) {
    std::error_code absent;
    fs::remove(draft, absent);
    throw;
  }
}

}  // namespace

Command merge_command() {
  return {"merge",
          "Join study files from several stations, in any order and any number of times.",
          {{"DB", "", "The study files to read.", true, true, "--db"},
           {"--into", "DB", "The study file to add to, or to make.", true},
           json_option()},
          merge_files};
}

Command backup_command() {
  return {"backup",
          "Copy a study file safely, even during a run.",
          {study_option(), {"-o", "FILE", "The new copy.", true}},
          back_up};
}

}  // namespace dipper
