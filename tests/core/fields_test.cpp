#include "core/fields.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <cmath>

#include "core/kinds.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/yaml.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

constexpr Scale fields_scale{50, 100};

double read_sample_fields(Fields& fields) {
  const auto size = fields.get<Degrees>({"size", "The side.", required, positive});
  const auto contrast = fields.get<Fraction>({"contrast", "", "50%", {-1, 1}});
  const int count = fields.get<int>({"count", "", "1", {1, 9}});
  fields.choice({"shape", "", "round"}, {"round", "square"});
  return size.value * contrast.value * count;
}

const std::vector<Kind<double>> sample_kinds{{"patch", "A patch.", read_sample_fields}};

double sample_value(const std::string& yaml) {
  Mistakes mistakes;
  const auto value =
      read_kind(parse_yaml(yaml, Place("f")), sample_kinds, "thing", fields_scale, mistakes);
  mistakes.throw_if_any();
  return value.value_or(NAN);
}

std::string sample_complaint(const std::string& fields) {
  return complaint_of([&] { sample_value("{kind: patch, " + fields + "}"); });
}

TEST_CASE("quantities convert to degrees, seconds and fractions") {
  for (const auto& row :
       std::vector<std::tuple<const char*, double, Unit>>{{"5%", 0.05, Unit::fraction},
                                                          {"5 %", 0.05, Unit::fraction},
                                                          {"-1.5e1", -15, Unit::none},
                                                          {"2deg", 2, Unit::degrees},
                                                          {"2\u00a0deg", 2, Unit::degrees},
                                                          {"30 arcmin", 0.5, Unit::degrees},
                                                          {"36 arcsec", 0.01, Unit::degrees},
                                                          {"25 px", 0.5, Unit::degrees},
                                                          {"4 c/deg", 4, Unit::cpd},
                                                          {"79 ms", 0.079, Unit::seconds},
                                                          {"2 min", 120, Unit::seconds},
                                                          {"5 frames", 0.05, Unit::seconds},
                                                          {"60 hz", 60, Unit::hertz},
                                                          {"1.2 m", 120, Unit::centimetres},
                                                          {"520 mm", 52, Unit::centimetres},
                                                          {"30 cd/m2", 30, Unit::candelas},
                                                          {"-3 dB", -3, Unit::decibels}}) {
    const auto& [text, value, unit] = row;
    CAPTURE(std::string(std::get<0>(row)));
    const Measure measure = parse_measure(text, fields_scale).value_or(Measure{NAN});
    CHECK(measure.value == doctest::Approx(value));
    CHECK(measure.unit == unit);
  }
  for (const char* text :
       {"", "deg", "2 furlongs", "1,5 deg", "nan", "inf deg", "1e999", "1e308 m", "2 2"})
    CHECK_FALSE(parse_measure(text, fields_scale));
}

TEST_CASE("a value in degrees can be shown in the arcseconds that it was written in") {
  const Measure measure{15.0 / 3600, written_unit("2 arcsec")};
  CHECK(measure.label() == "15 arcsec");
  CHECK(measure.text().ends_with(" deg"));
  CHECK(written_unit("2 px") == Unit::degrees);
}

TEST_CASE("a measure's text reads back exactly") {
  for (int i = 0; i < 200; ++i) {
    const Measure measure{std::exp(10 * Key(1).normal(i)), i % 2 == 0 ? Unit::cpd : Unit::seconds};
    const Measure again = parse_measure(measure.text(), {}).value_or(Measure{});
    REQUIRE(again.value == measure.value);
    REQUIRE(again.unit == measure.unit);
  }
}

TEST_CASE("fields take defaults, and a fraction may be a number, a percentage or decibels") {
  CHECK(sample_value("{kind: patch, size: 2 deg}") == 1);
  for (const std::string contrast : {"0.1", "10%", "-20 dB"})
    CHECK(sample_value("{kind: Patch, size: 50 px, contrast: " + contrast + "}") ==
          doctest::Approx(0.1));
}

TEST_CASE("a field's mistake gives the text, the cause and a remedy") {
  CHECK(sample_complaint("size: 2") == "f:1: size: '2' has no unit. Write it like 2 deg or 64 px.");
  CHECK(contains(sample_complaint("size: 2 ms"), "'2 ms' is not an angle"));
  CHECK(contains(sample_complaint("size: -1 deg"), "It must be above 0 deg"));
  CHECK(contains(sample_complaint("size: 1 deg, contrast: 5"), "Did you mean 5%?"));
  CHECK(contains(sample_complaint("size: 1 deg, count: 2.5"), "not a whole number"));
  CHECK(contains(sample_complaint("size: 1 deg, count: 1e12"), "from 1 to 9"));
  CHECK(contains(sample_complaint("size: 1 deg, shape: sqare"), "Did you mean 'square'?"));
  CHECK(contains(sample_complaint("size: 1 deg, contrast: 0,5"), "write decimals with a point"));
  CHECK(contains(sample_complaint("size: 4 arcmin/2"), "There is no arithmetic"));
  CHECK(contains(sample_complaint("size:1 deg"), "Put a space after the colon"));
  CHECK(contains(sample_complaint("count: 2"), "needs 'size'. Add it: the side"));
  CHECK(contains(complaint_of([] { sample_value("pacth"); }), "Did you mean 'patch'?"));
}

TEST_CASE("a misspelt field is one mistake, not also a missing field") {
  CHECK(sample_complaint("szie: 2 deg") ==
        "f:1: the thing 'patch' has no field 'szie'. Did you mean 'size'?");
}

TEST_CASE("reading an empty map lists a kind's declarations") {
  const std::vector<Declaration> fields = describe(sample_kinds).at(0).fields;
  REQUIRE(fields.size() == 4);
  CHECK((fields[0].needed && fields[0].unit == Unit::degrees));
  CHECK((!fields[1].needed && fields[1].field.otherwise == "50%"));
  CHECK(fields[3].choices == std::vector<std::string>{"round", "square"});
}

TEST_CASE("parallel_for reaches each index once, and passes on an exception") {
  std::vector<std::atomic<int>> calls(100);
  parallel_for(10, [&](int i) { parallel_for(10, [&](int j) { ++calls[10 * i + j]; }); });
  for (const auto& count : calls) REQUIRE(count == 1);
  CHECK_THROWS_AS(parallel_for(4, [](int) { throw BadInput({}, "no", ""); }), BadInput);
}

}  // namespace
}  // namespace dipper
