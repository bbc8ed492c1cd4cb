#include "core/files.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "core/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {

TEST_CASE("an output file appears whole or not at all") {
  const Folder folder;
  folder.write("out.txt", "old");
  {
    OutputFile unfinished(folder.path("out.txt"));
    unfinished.write("half");
  }
  CHECK(folder.read("out.txt") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  write_file(folder.path("out.txt"), "new");
  CHECK(folder.read("out.txt") == "new");
  CHECK_THROWS(write_file("/dev/full", "text"));
}

TEST_CASE("an output folder is made with its parents, but not in place of a file") {
  const Folder folder;
  make_folder(folder.path("a/b"));
  write_file(folder.path("a/b/c"), "text");
  make_folder(folder.path("a/b"));
  CHECK(folder.read("a/b/c") == "text");
  CHECK(contains(complaint_of([&] { make_folder(folder.path("a/b/c")); }),
                 "a/b/c: cannot make this folder"));
}

TEST_CASE("a file that cannot be read is named, and a huge one is refused at once") {
  const Folder folder;
  CHECK(contains(complaint_of([&] { read_file(folder.path("absent")); }), "no such file"));
  CHECK(contains(complaint_of([&] { read_file(folder.path()); }), "is a directory"));
  folder.write("huge", "");
  std::filesystem::resize_file(folder.path("huge"), largest_input_file + 1);
  CHECK(contains(complaint_of([&] { read_file(folder.path("huge")); }), "over 512 MB"));
}

TEST_CASE("numbers are decimal and finite, and fill their text") {
  CHECK(parse_number("010") == 10);
  CHECK(parse_number(" \u22121.5e2 ") == -150);
  for (const char* text : {"", "0x10", "1,5", "1.5x", "inf", "nan", "1e999", "+-1"})
    CHECK_FALSE(parse_number(text));
}

TEST_CASE("mistakes are reported together, once each, in the order of the file") {
  Mistakes mistakes;
  for (const int line : {9, 2, 9})
    mistakes.add(Place("a.yaml", line), "it is wrong", suggest("contarst", {"size", "contrast"}));
  CHECK(complaint_of([&] { mistakes.throw_if_any(); }) ==
        "a.yaml:2: it is wrong. Did you mean 'contrast'?\na.yaml:9: it is wrong. Did you mean "
        "'contrast'?");
}

}  // namespace dipper
