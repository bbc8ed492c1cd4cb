#include "analysis/report/outline.hpp"

#include <doctest/doctest.h>

#include "core/text.hpp"
#include "tests/analysis/report/sound_subject.hpp"

namespace dipper {
namespace {

/// For subjects with equal data and some findings each, and a finding of the group if they are
/// several.
std::string findings_with(int subjects, int each) {
  Cohort cohort{std::vector(subjects, sound_subject())};
  for (int i = 0; i < subjects; ++i) {
    const std::string& subject = cohort.subjects[i].subject = std::to_string(i + 1);
    for (int k = 1; k <= each; ++k)
      cohort.results.push_back(
          {.analysis = "image", .subject = subject, .finding = "Part " + std::to_string(k)});
  }
  if (subjects > 1) cohort.results.push_back({.analysis = "mean", .finding = "The group"});
  return join(outline_of(cohort).findings, "|");
}

}  // namespace

TEST_CASE("a report's summary gives all of an analysis's findings, or their number") {
  CHECK(findings_with(1, 4).ends_with("|Part 1|Part 2|Part 3|Part 4"));
  CHECK(findings_with(1, 5).ends_with("trials.|Image has 5 findings, below."));
}

TEST_CASE("a report's summary speaks of every subject, or of the group alone") {
  CHECK(findings_with(2, 4).ends_with("|Subject 2: Part 4"));
  CHECK(contains(findings_with(3, 3), "for each.|The group|Each subject's findings"));
}

}  // namespace dipper
