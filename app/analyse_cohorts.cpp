#include "app/analyse_cohorts.hpp"

#include <algorithm>
#include <set>

#include "analysis/analysis.hpp"
#include "app/console.hpp"
#include "core/yaml.hpp"

namespace dipper {
namespace {

/// The analysis with this `by`, if its kind has that field.
Node regrouped(Node analysis, const std::vector<std::string>& by) {
  if (analysis.is_text()) {
    const Node kind = std::exchange(analysis, Node::of_map(analysis.place));
    analysis.set("kind", kind);
  }
  for (const Description& description : describe(analysis_kinds())) {
    const bool groups = std::ranges::any_of(description.fields, [](const Declaration& declared) {
      return declared.field.name == "by";
    });
    if (description.name != kind_name(analysis) || !groups) continue;
    Node names = Node::of_list({}, Place("--by"));
    for (const std::string& name : by) names.items.push_back(Node::of_text(name, names.place));
    analysis.set("by", std::move(names));
    break;
  }
  return analysis;
}

}  // namespace

std::vector<Option> analysis_options() {
  return {{"--analyses", "PROTOCOL",
           "Run the analyses that this protocol names, in place of those in the study file."},
          {"--analysis", "SPEC", "Or run this one: a kind's name, or inline YAML.", false, true},
          {"--by", "NAME,...",
           "Group trials by session, block, phase, condition, expected or variables; `none` pools "
           "them."}};
}

AnalysisRequest analysis_request(const Arguments& arguments) {
  std::vector<Node> analyses;
  if (arguments.has("--analyses")) {
    Mistakes mistakes;
    const Source source = read_source(arguments.text("--analyses"), {}, mistakes);
    mistakes.throw_if_any();
    const Node* named = source.tree.find("analyses");
    if (named == nullptr)
      throw BadInput(source.tree.place, "this protocol names no analyses",
                     "Add a list of `analyses`");
    analyses = named->as_list();
  }
  for (const std::string& spec : arguments.all("--analysis"))
    analyses.push_back(parse_yaml(spec, Place("--analysis")));
  return {analyses, arguments.list("--by")};
}

void analyse(std::vector<Cohort>& cohorts, const AnalysisRequest& request, ShowProgress shown) {
  const auto& [analyses, by] = request;
  Progress progress("Analysing");
  const StepCounter count_steps =
      shown == ShowProgress::yes ? progress.counter() : StepCounter(ignore_steps);
  std::set<std::string> designs;
  for (const Cohort& cohort : cohorts) designs.insert(cohort.subjects.front().design);
  for (Cohort& cohort : cohorts) {
    const DataSet& first = cohort.subjects.front();
    std::vector<Node> nodes =
        or_default_analysis(analyses.empty() ? first.protocol->analyses : analyses);
    for (Node& node : nodes) node = by.empty() ? node : regrouped(node, by);
    if (!analyses.empty() || !by.empty()) {
      // A report's methods describe the protocol's analyses, so those must be the ones that ran.
      auto edited = std::make_shared<Protocol>(*first.protocol);
      edited->analyses = nodes;
      for (DataSet& data : cohort.subjects) data.protocol = edited;
    }
    Mistakes mistakes;
    const std::vector<NamedAnalysis> named =
        read_analyses(nodes, *first.protocol, mistakes, count_steps);
    mistakes.throw_if_any();
    cohort.results = run_analyses(named, cohort.subjects, count_steps);
    for (Result& result : cohort.results) result.design = designs.size() > 1 ? first.design : "";
  }
}

}  // namespace dipper
