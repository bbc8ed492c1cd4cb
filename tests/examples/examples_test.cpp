// The kinds that docs/extending.md shows.

#include <doctest/doctest.h>

#include "core/files.hpp"
#include "core/yaml.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {

PatternKind rings_kind();
AnalysisKind repeats_kind();

TEST_CASE("the manual's new stimulus draws rings") {
  Mistakes mistakes;
  const auto rings = read_kind(parse_yaml("{kind: rings, contrast: 50%}", {}),
                               std::vector{rings_kind()}, "stimulus", {40, 60}, mistakes, {});
  const Image image = rings.value_or(nullptr)->draw({41, 41, 20, 20}, 0, {});
  CHECK(image(20, 20) == doctest::Approx(0.5));
  CHECK(image(26, 28) == doctest::Approx(-0.5));
}

TEST_CASE("the manual's new analysis counts repeated responses") {
  const CheckedProtocol checked = protocol_from(small_protocol());
  DataSet data = simulated_data(checked, small_observer);
  for (std::size_t i = 0; i < data.trials.size(); ++i)
    data.trials[i].record.response = i % 4 < 2 ? "1" : "2";
  Mistakes mistakes;
  const auto repeats = read_kind(Node::of_text("repeats"), std::vector{repeats_kind()}, "analysis",
                                 {}, mistakes, {checked.protocol.get()});
  CHECK(repeats.value_or(nullptr)->run(data).at(0).interval("repeated").value ==
        doctest::Approx(12.0 / 23));
}

TEST_CASE("the manual shows those kinds whole") {
  const std::string page = read_file(source_path("docs/extending.md"));
  for (const char* file : {"tests/examples/rings.cpp", "tests/examples/repeats.cpp"})
    CHECK(contains(page, read_file(source_path(file))));
}

}  // namespace dipper
