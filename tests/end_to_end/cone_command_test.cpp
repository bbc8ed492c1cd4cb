#include <doctest/doctest.h>

#include "tests/support/json.hpp"
#include "tests/support/process.hpp"
#include "tests/support/study.hpp"

namespace dipper {

TEST_CASE("dipper cone writes its estimates for a file, and draws built-in light") {
  const Folder folder;
  folder.write("light.csv", "time,luminance\n0,10\n0.5,10\n1,40\n1.5,20\n");
  dipper_output(
      {"cone", "light.csv", "--model", "gaussian", "--rate", "0.5", "--estimates", "out.csv"},
      folder);
  const std::string out = folder.read("out.csv");
  CHECK(out.starts_with("time,luminance,mean,sd,prediction_error\n0,10,20,"));
  CHECK(contains(out, "\n1.5,20,26.25,"));

  for (const char* light : {"steps", "flashes", "flicker", "natural"}) {
    const std::string json =
        dipper_output({"cone", "--light", light, "--json", "-o", "cone.html"}, folder);
    CHECK(json_text(json, "/results/0/status") == "ok");
    CHECK(contains(folder.read("cone.html"), "Increment threshold against background"));
  }
  folder.write("dark.csv", "luminance\n3\n-1\n");
  CHECK(run_dipper({"cone", "dark.csv"}, folder).err.starts_with("dark.csv:3:"));
}

}  // namespace dipper
