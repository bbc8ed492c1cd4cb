#pragma once

#include <string>
#include <vector>

#include "analysis/report/report.hpp"
#include "app/command.hpp"

namespace dipper {

/// What is asked for in place of the study's own analyses. Either part may be empty.
struct AnalysisRequest {
  std::vector<Node> analyses;
  std::vector<std::string> by;
};

/// --analyses, --analysis and --by.
std::vector<Option> analysis_options();
AnalysisRequest analysis_request(const Arguments& arguments);

enum class ShowProgress { no, yes };

/// Gives each cohort the results of the request, or else of the analyses of its latest protocol.
void analyse(std::vector<Cohort>& cohorts, const AnalysisRequest& request = {},
             ShowProgress shown = ShowProgress::yes);

}  // namespace dipper
