#include "analysis/analysis.hpp"

#include <algorithm>
#include <iterator>

#include "core/parallel.hpp"

namespace dipper {
namespace {

template <class Work>
std::vector<Result> guarded(const NamedAnalysis& named, const DataSet& data,
                            const std::string& subject, const Work& work) {
  std::vector<Result> results;
  try {
    results = work();
  } catch (const std::exception& error) {
    results = {{.status = Status::failed, .warnings = {error.what()}}};
  }
  for (Result& result : results) {
    if (result.analysis.empty()) result.analysis = named.kind;
    result.subject = subject;
    result.source = data.source;
  }
  return results;
}

}  // namespace

// Each is defined in the folder of its topic.
AnalysisKind performance_kind(), psychometric_kind(), staircase_analysis_kind(),
    signal_detection_kind(), contrast_sensitivity_kind(), threshold_vs_pedestal_kind(),
    classification_image_kind(), template_track_kind(), double_pass_kind(), early_late_noise_kind(),
    equivalent_noise_kind();

const std::vector<AnalysisKind>& analysis_kinds() {
  static const std::vector<AnalysisKind> kinds{
      performance_kind(),          psychometric_kind(),         staircase_analysis_kind(),
      signal_detection_kind(),     contrast_sensitivity_kind(), threshold_vs_pedestal_kind(),
      classification_image_kind(), template_track_kind(),       double_pass_kind(),
      early_late_noise_kind(),     equivalent_noise_kind()};
  return kinds;
}

std::vector<Node> or_default_analysis(std::vector<Node> nodes) {
  if (nodes.empty()) nodes.push_back(Node::of_text(std::string(performance_kind().name)));
  return nodes;
}

std::vector<NamedAnalysis> read_analyses(const std::vector<Node>& nodes, const Protocol& protocol,
                                         Mistakes& mistakes, const StepCounter& count_steps) {
  std::vector<NamedAnalysis> analyses;
  for (const Node& node : or_default_analysis(nodes)) {
    if (auto analysis = read_kind(node, analysis_kinds(), "analysis", protocol.station.scale(),
                                  mistakes, {&protocol, count_steps}))
      analyses.push_back({kind_name(node), *analysis});
  }
  return analyses;
}

std::vector<Result> run_analyses(const std::vector<NamedAnalysis>& analyses,
                                 std::span<const DataSet> subjects,
                                 const StepCounter& count_steps) {
  std::vector<SubjectResults> unanalysed;
  for (const DataSet& data : subjects) {
    if (!data.trials.empty()) unanalysed.push_back({data, {}});
  }
  count_steps(static_cast<int>(analyses.size() * unanalysed.size()), 0);
  std::vector<Result> all;
  std::vector<Result> across;
  for (const NamedAnalysis& named : analyses) {
    std::vector<SubjectResults> each = unanalysed;
    parallel_for(static_cast<int>(each.size()), [&](int i) {
      const DataSet& data = each[i].data;
      each[i].results =
          guarded(named, data, data.subject, [&] { return named.analysis->run(data); });
      count_steps(0, 1);
    });
    if (each.size() > 1) {
      std::ranges::move(
          guarded(named, subjects.front(), "", [&] { return named.analysis->combine(each); }),
          std::back_inserter(across));
    }
    for (SubjectResults& one : each) std::ranges::move(one.results, std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, &Result::subject);
  std::ranges::move(across, std::back_inserter(all));
  return all;
}

}  // namespace dipper
