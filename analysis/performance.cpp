#include "analysis/analysis.hpp"

namespace dipper {
namespace {

class Performance final : public Analysis {
 public:
  Performance(Fields& fields, const AnalysisContext& context)
      : by_(read_grouping(fields, context.protocol, "session")) {}

  [[nodiscard]] std::vector<Result> run(const DataSet& data) const override {
    std::vector<Result> results;
    Series accuracy;
    for (const Group& group : group_trials(data, by_)) {
      double correct = 0;
      std::vector<double> times;
      for (const Observation* trial : group.trials) {
        correct += trial->record.correct ? 1 : 0;
        times.push_back(trial->record.rt);
      }
      const auto count = static_cast<double>(times.size());
      const Interval share = proportion(correct, count);
      results.push_back(
          {.group = group.key,
           .estimates = {{"trials", "trials", count},
                         Estimate::of("proportion_correct", "correct", share, Unit::fraction),
                         Estimate::of("median_rt", "median response time", summarise(times).value,
                                      Unit::seconds)}});
      if (group.key.size() == 1 && group.key[0].number) accuracy.add(*group.key[0].number, share);
    }
    if (accuracy.x.size() > 1 && accuracy.x.size() == results.size()) {
      const std::string& name = results.front().group[0].name;
      results.back().figures.push_back({"Accuracy by " + name, "The band is the 95% interval.",
                                        Plot{{.label = name, .whole_numbers = is_period(name)},
                                             {.label = "proportion correct", .includes = {1}},
                                             {accuracy}}});
    }
    return results;
  }

 private:
  std::vector<std::string> by_;
};

}  // namespace

AnalysisKind performance_kind() {
  return {"performance",
          "The proportion correct and the median response time. A protocol with no analyses gets "
          "this one.",
          make_analysis<Performance>};
}

}  // namespace dipper
