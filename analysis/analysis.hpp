#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "analysis/data_set.hpp"
#include "analysis/result.hpp"
#include "core/kinds.hpp"

namespace dipper {

/// One subject's data, with what an analysis made of them.
struct SubjectResults {
  const DataSet& data;
  std::vector<Result> results;
};

class Analysis {
 public:
  virtual ~Analysis() = default;

  /// `data` has at least one trial. Results need no subject or source: those are filled in.
  /// A doubtful fit is a status, not an exception. Several subjects may be run at once.
  [[nodiscard]] virtual std::vector<Result> run(const DataSet& data) const = 0;

  /// Results across two or more subjects of one source and design.
  [[nodiscard]] virtual std::vector<Result> combine(
      std::span<const SubjectResults> /*subjects*/) const {
    return {};
  }
};

/// Hears of long work: steps that are newly foreseen, and steps that are newly done. Any thread may
/// call it.
using StepCounter = std::function<void(int foreseen, int done)>;
inline void ignore_steps(int /*foreseen*/, int /*done*/) {}

struct AnalysisContext {
  const Protocol* protocol = nullptr;  ///< null when fields are being listed
  StepCounter count_steps = ignore_steps;
};

using AnalysisKind = Kind<std::shared_ptr<const Analysis>, AnalysisContext>;
const std::vector<AnalysisKind>& analysis_kinds();

/// The `read` of a kind whose class is constructed from its fields and the context.
template <class Type>
std::shared_ptr<const Analysis> make_analysis(Fields& fields, const AnalysisContext& context) {
  return std::make_shared<const Type>(fields, context);
}

struct NamedAnalysis {
  std::string kind;
  std::shared_ptr<const Analysis> analysis;
};

/// `nodes`, or the default analysis if there are none.
std::vector<Node> or_default_analysis(std::vector<Node> nodes);

/// Reads or_default_analysis(nodes). An analysis that is slow on one subject calls `count_steps`.
std::vector<NamedAnalysis> read_analyses(const std::vector<Node>& nodes, const Protocol& protocol,
                                         Mistakes& mistakes,
                                         const StepCounter& count_steps = ignore_steps);

/// Runs the analyses on each data set, on all cores, and then across them. The data sets share a
/// source and a design. An analysis that throws gives a result whose status is failed. Each
/// analysis of each data set is one step.
std::vector<Result> run_analyses(const std::vector<NamedAnalysis>& analyses,
                                 std::span<const DataSet> subjects,
                                 const StepCounter& count_steps = ignore_steps);

}  // namespace dipper
