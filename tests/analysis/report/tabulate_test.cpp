#include "analysis/report/tabulate.hpp"

#include <doctest/doctest.h>

#include "analysis/report/report.hpp"
#include "tests/support/process.hpp"

namespace dipper {

TEST_CASE("a variable keeps its column in a table, though an estimate has the same name") {
  const Result result{.group = {{"width", "2 deg", 2}}, .estimates = {{"width", "width", 0.5}}};
  CHECK(estimates_table({&result, 1}) == TextTable{{"width", "width (result)"}, {"2 deg", "0.5"}});
}

TEST_CASE("an interval's ends are shown in its value's unit") {
  CHECK(to_label({0.01, 0.005, 0.02}, Unit::arcseconds) == "36 arcsec (18 to 72)");
  CHECK(to_label({0.01, 0.005, 0.02}, Unit::fraction) == "1% (0.5% to 2%)");
}

TEST_CASE("a warning names its groups, unless it concerns them all") {
  const std::vector<Result> results{{.group = {{"session", "1"}}, .warnings = {"all", "one"}},
                                    {.group = {{"session", "2"}}, .warnings = {"all"}}};
  CHECK(warnings_of(results) == std::vector<std::string>{"All.", "For session 1: one."});
}

TEST_CASE("a page of results keeps one subject's designs apart") {
  const std::vector<Result> results{{"performance", "007", DataSource::human, "aaaa"},
                                    {"performance", "007", DataSource::human, "bbbb"}};
  for (const std::string design : {"aaaa", "bbbb"})
    CHECK(contains(results_page("", results), "<h2>Subject 007 (human, design " + design));
}

}  // namespace dipper
