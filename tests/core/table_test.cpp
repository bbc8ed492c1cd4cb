#include "core/table.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include "core/csv.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {
namespace {

std::vector<double> levels_and_counts(const std::string& bytes) {
  const Table table(bytes, Place("t.csv"), {"level", "total"});
  std::vector<double> numbers;
  for (int row = 0; row < table.rows(); ++row) {
    for (const char* name : {"level", "total"})
      numbers.push_back(table.number(row, table.column(name, "")));
  }
  return numbers;
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

}  // namespace

TEST_CASE("a table as people save it reads as the clean one") {
  for (const std::string& saved : std::vector<std::string>{
           "level,total\n0.05,40\n0.1,50\n", "\xEF\xBB\xBFlevel,total\r\n0.05,40\r\n0.1,50",
           "level,total\r0.05,40\r0.1,50\r",
           as_utf16("level\ttotal\r\n0.05\t40\r\n0.1\t50\r\n", false),
           as_utf16("level,total\n0.05,40\n0.1,50\n", true),
           "Level;;TOTAL\n0,05;;40\n;;\n\n0,1;;50\n", "sep=;\nlevel;total\n0,05;40\n0,1;50\n",
           "\"level\",\"total\"\n\"0,05\",\"40\"\n\"0,1\",\"50\"\n",
           "Results, by level and total\n\n level , total \n 0.05 , 40\n0.1,50\n",
           "# 2 January, level in %\n% level total\n5%  40\n# a break\n10%\t50\n",
           ",level,total,\n1,5e-2,40,\n2,.1,+50,\n",
           "level\u00a0,total\u00a0\n0.05\u00a0,40\n0.1, \u00a050\n",
           "level|total\n0.05|40\nlevel|total\n0.1|50\n"}) {
    CAPTURE(saved);
    CHECK(levels_and_counts(saved) == std::vector<double>{0.05, 40, 0.1, 50});
  }
}

TEST_CASE("a table that is broken or ambiguous is refused, with its line and cause") {
  for (const auto& [saved, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "t.csv:1: there is no table"},
           {"level,total\n", "t.csv:1: there are no rows"},
           {"level,total\n0.1,40\n0,05,40\n", "t.csv:3: this row has 3 cells"},
           {"level;total\n0.1;1,000\n", "t.csv:2: '1,000' in column 'total' could be a decimal or"},
           {"level;total\n0,1;1.000\n", "t.csv:2: '1.000' in column 'total' could be a decimal or"},
           {"level,total\n0.1,40\n\"0.2,40\n0.3,40\n", "t.csv:3: a quote opens"},
           {"level,total\n0.1,forty\n", "t.csv:2: 'forty' in column 'total' is not a number"},
           {"level,total,Total\n0.1,4,5\n", "t.csv:1: two columns are named"},
           {"level,totl\n0.1,4\n", "Did you mean 'totl'?"},
           {"level,total,who\n0.1,4,Ren\xE9\n", "t.csv:2: this is not UTF-8 text"}}) {
    const std::string complaint = complaint_of([bytes = saved] { levels_and_counts(bytes); });
    CHECK_MESSAGE(complaint.find(message) != std::string::npos, complaint);
  }
}

TEST_CASE("any label that is written as CSV reads back") {
  CHECK(rc::check([] {
    const std::string label =
        "a" + *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab ,;\"'\n\t#=1"))) +
        "z";
    std::string text = "id,label,level\n1,";
    append_csv_text(text, label);
    const Table table(text + ",2\n", Place("t.csv"), {"id", "label", "level"});
    RC_ASSERT(table.rows() == 1);
    RC_ASSERT(std::string(table.text(0, 1)) == label);
  }));
}

}  // namespace dipper
