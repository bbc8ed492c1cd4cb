#include <fmt/core.h>

#include "analysis/report/figure_files.hpp"
#include "app/analyse_cohorts.hpp"
#include "app/cohorts.hpp"
#include "app/console.hpp"
#include "app/paths.hpp"
#include "app/report_cache.hpp"
#include "app/selection.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

void write_figure_folder(std::span<const Cohort> cohorts, const std::string& folder) {
  const std::vector<NamedFigure> figures = named_figures(cohorts);
  {
    Progress progress("Writing figures", std::ssize(figures));
    parallel_for(static_cast<int>(figures.size()), [&](int i) {
      write_figure_files(figures[i], folder);
      progress.advance();
    });
  }
  say(fmt::format("Wrote {} to {}, each as SVG, PDF and CSV.",
                  count_of(std::ssize(figures), "figure"), folder));
}

/// All in the options that the page depends on.
std::string request_text(const Arguments& arguments, const AnalysisRequest& request) {
  std::string text =
      fmt::format("{} {}", arguments.text("--data"), arguments.has("--pool-designs"));
  for (const std::string& subject : arguments.all("--subject")) text += " " + sha256(subject);
  return text + " " + to_json(Node::of_list(request.analyses)) + " by " + join(request.by, ",");
}

void report_study(const Arguments& arguments) {
  const AnalysisRequest request = analysis_request(arguments);
  const StudyFile study(arguments.text("DB"));
  const std::string path = arguments.text("-o", report_path(study.path()));
  const bool wants_figures = arguments.has("--figures");

  std::vector<Cohort> cohorts;
  const auto make = [&] {
    cohorts = selected_cohorts(study, arguments, StudyFile::Detail::with_steps);
    if (wants_figures) make_folder(arguments.text("--figures"));
    analyse(cohorts, request);
    return study_report(cohorts);
  };
  write_file(path,
             wants_figures ? make() : cached_report(study, request_text(arguments, request), make));
  say(fmt::format("Wrote the report to {}.", path));
  if (wants_figures) write_figure_folder(cohorts, arguments.text("--figures"));
}

}  // namespace

Command report_command() {
  const std::vector<Option> own{
      pooling_option(),
      {.name = "-o",
       .value = "FILE.html",
       .help = "Where to write it. Default: the study's name with .html.",
       .check = check_page_name},
      {"--figures", "FOLDER", "Also write each figure here as SVG and PDF, with its CSV."}};
  return {"report", "Write a study's results, data quality and methods as one HTML file.",
          selection_options() + analysis_options() + own, report_study};
}

}  // namespace dipper
