#include "analysis/report/analysis_words.hpp"

#include <algorithm>
#include <map>

#include "analysis/analysis.hpp"
#include "analysis/report/prose.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Kinds by what a paper says that they estimate. Any other goes by its own name.
std::string what_it_estimates(const std::string& kind) {
  static const std::map<std::string, std::string> names{
      {"performance", "the proportion correct, with Wilson's interval"},
      {"psychometric", "psychometric functions, by Bayesian inference in a beta-binomial model"},
      {"staircase", "thresholds, from the staircases' reversals"},
      {"signal_detection", "d' and the criterion, by signal detection theory"},
      {"contrast_sensitivity", "contrast sensitivity, as a truncated log-parabola"},
      {"threshold_vs_pedestal", "threshold against pedestal, with Legge and Foley's transducer"},
      {"template_track", "the template's course over trials"},
      {"double_pass", "internal noise, from the agreement between two passes"},
      {"equivalent_noise", "equivalent input noise"},
      {"early_late_noise", "early and late noise"},
  };
  const auto known = names.find(kind);
  return known != names.end() ? known->second : with_spaces(kind);
}

/// Some defaults depend on the protocol, so the estimates tell which was used.
bool was_estimated(const Cohort& cohort, std::string_view analysis, std::string_view estimate) {
  return std::ranges::any_of(cohort.results, [&](const Result& result) {
    return result.analysis == analysis && result.find(estimate) != nullptr;
  });
}

std::string classification_method(const Cohort& cohort, const Node& analysis,
                                  References& references) {
  const Node* given = analysis.find("method");
  const std::string method = given != nullptr ? lower(given->text) : "auto";
  if (method == "smooth" ||
      (method == "auto" && was_estimated(cohort, "classification_image", "prior_width")))
    return "regression of responses on the noise's pixels, with a smoothness prior";
  if (method == "weighted_sum") return "a weighted sum of the noise's pixels";
  const std::string text =
      "regression of responses on features" + references.cite("classification_image");
  if (method == "mle") return text + " with no penalty";
  return text + " with Firth's penalty" + references.cite("firth");
}

}  // namespace

std::string analyses_in_words(const Cohort& cohort, const ValueWords& words,
                              References& references) {
  std::vector<std::string> phrases;
  for (const Node& node : or_default_analysis(cohort.subjects.front().protocol->analyses)) {
    const std::string kind = kind_name(node);
    const auto answered = [&](const Result& result) {
      return result.analysis == kind && result.status == Status::ok;
    };
    if (std::ranges::none_of(cohort.results, answered)) continue;
    const bool is_image = kind == "classification_image";
    std::string phrase =
        is_image ? "classification images, by " + classification_method(cohort, node, references)
                 : what_it_estimates(kind) + references.cite(kind);
    if (kind == "psychometric" && node.find("sigmoid") == nullptr)
      phrase += was_estimated(cohort, kind, "exponent") ? ", with a Weibull sigmoid"
                                                        : ", with a cumulative normal sigmoid";
    const std::string fields = words.fields_of(node, {"kind", is_image ? "method" : ""});
    if (!fields.empty() && fields != "by none") phrase += ", " + fields;
    phrases.push_back(std::move(phrase));
  }
  if (phrases.empty()) return "No analysis gave an estimate.";
  return "We estimated " + join(phrases, "; and ") + ". Intervals are at 95%.";
}

}  // namespace dipper
