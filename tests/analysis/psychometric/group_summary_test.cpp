#include "analysis/psychometric/group_summary.hpp"

#include <doctest/doctest.h>

namespace dipper {
namespace {

Result threshold_in(GroupKey group, double threshold, Unit unit) {
  return {.group = std::move(group),
          .estimates = {Estimate::of("threshold", "threshold", {threshold, 0, 100}, unit)}};
}

TEST_CASE("a line through groups follows their values, whatever the order of the conditions") {
  std::vector<Result> results{threshold_in({{"size", "4 deg", 4}}, 40, Unit::none),
                              threshold_in({{"size", "2 deg", 2}}, 20, Unit::none),
                              threshold_in({{"size", "3 deg", 3}}, 30, Unit::none),
                              threshold_in({{"size", "0", 0}}, 10, Unit::none)};
  summarise_groups(results, "threshold", false);
  const Plot& plot = std::get<Plot>(results.back().figures.at(0).content);
  CHECK(plot.series.at(0).x == std::vector<double>{0, 2, 3, 4});
  CHECK(plot.series.at(0).y == std::vector<double>{10, 20, 30, 40});
  CHECK(plot.x.label == "size (deg)");
}

TEST_CASE("of names that change together, the first is the figure's axis") {
  std::vector<Result> results;
  for (const int gap : {1, 2, 3}) {
    results.push_back(
        threshold_in({GroupValue::numbered("gap", gap), GroupValue::numbered("centre", gap + 7)}, 1,
                     Unit::none));
  }
  summarise_groups(results, "threshold", false);
  CHECK(results.back().figures.at(0).title == "The threshold by gap");
}

TEST_CASE("a mean across subjects is geometric, unless the thresholds are logarithms already") {
  const auto mean_of_2_and_18 = [](Unit unit) {
    const DataSet data;
    const std::vector<SubjectResults> subjects{{data, {threshold_in({}, 2, unit)}},
                                               {data, {threshold_in({}, 18, unit)}}};
    return means_across(subjects, "threshold", true).at(0).interval("threshold").value;
  };
  CHECK(mean_of_2_and_18(Unit::degrees) == doctest::Approx(6));
  CHECK(mean_of_2_and_18(Unit::decibels) == doctest::Approx(10));
}

TEST_CASE("the figure of means across subjects draws each subject too") {
  const DataSet data;
  std::vector<SubjectResults> subjects{{data, {}}, {data, {}}};
  for (const int size : {2, 1}) {
    for (const int i : {0, 1})
      subjects[i].results.push_back(
          threshold_in({GroupValue::numbered("size", size)}, size + 10 * i, Unit::none));
  }
  const std::vector<Result> means = means_across(subjects, "threshold", false);
  const Plot& plot = std::get<Plot>(means.back().figures.at(0).content);
  REQUIRE(plot.series.size() == 3);
  CHECK(plot.series[1].y == std::vector<double>{11, 12});
  CHECK(plot.series[2].y == std::vector<double>{6, 7});
}

}  // namespace
}  // namespace dipper
