#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "app/report_cache.hpp"
#include "core/text.hpp"
#include "protocols/library.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/monitor.hpp"
#include "tests/support/study.hpp"
#include "tests/support/visits.hpp"

namespace dipper {
namespace {

std::string markup_text(const std::string& tag) {
  return "</title></svg>\"'><img id=" + tag + " src=x>&lt;";
}

void check_layouts(Browser& browser) {
  constexpr int paper = 680;
  for (const int width : {1366, 360, paper}) {
    browser.show_as(width, width == paper ? "print" : "screen");
    CHECK_MESSAGE(browser.layout_faults() == "", width);
  }
}

}  // namespace

TEST_CASE("in a browser, a report is whole, offline, silent and tidy at every width") {
  const auto browser = Browser::start();
  if (!browser) return;
  const Folder folder;
  for (const char* subject : {"007", "b"}) {
    dipper_output({"simulate", "feature-learning", "--subject", subject, "--observer", "learner",
                   "--sessions", "4"},
                  folder);
  }
  dipper_output({"report", "feature-learning.db"}, folder);
  const std::string address = "file://" + folder.path("feature-learning.html");
  browser->open(address);
  CHECK(browser->evaluate(
            R"(Array.from(document.querySelectorAll("h2"), (h) => h.textContent).join())") ==
        "What was found,Needs attention,Stimuli,All subjects,Subject 007,Subject b,Data "
        "quality,Methods");
  for (const char* part : {"SIMULATED DATA", "The basis", "The prototypes", "beside the ideal",
                           "2 subjects did 2,400 trials", "Michel, M. M."})
    CHECK_MESSAGE(contains(browser->text(), part), part);
  CHECK(browser->evaluate("document.images.length > 30 && Array.from(document.images).every((i) => "
                          "i.naturalWidth > 8)") == "true");
  CHECK(browser->evaluate(
            R"(Array.from(document.links).every((a) => document.querySelector(a.hash)))") ==
        "true");
  // Every plot has values to hover over.
  CHECK(browser->evaluate("document.querySelectorAll('figure > svg:not([aria-label=legend], "
                          ":has(title))').length") == "0");
  // On a small laptop, no table of a subject's sessions or quality needs scrolling.
  browser->show_as(1100);
  CHECK(
      browser->evaluate(
          R"(Array.from(document.querySelectorAll(".scroll")).filter()"
          R"((t) => /late frames|drift/.test(t.textContent) && t.scrollWidth > t.clientWidth).length)") ==
      "0");
  check_layouts(*browser);
  CHECK(join(browser->console(), "\n") == "");
  CHECK(browser->requests() == std::vector{address});
}

TEST_CASE(
    "markup in a subject's ID, a label or a note stays text in the report and the live page") {
  const auto browser = Browser::start();
  if (!browser) return;
  const Folder folder;
  const std::string subject = markup_text("a");
  const auto yaml = [](const char* tag) { return to_json(Node::of_text(markup_text(tag))); };
  const Words settings{"--set", "conditions.cross.label=[plain, " + yaml("b") + "]",
                       "--set", "description=" + yaml("c"),
                       "--set", "analyses=[{kind: psychometric, by: label}]"};
  for (const std::string& id : {std::string("plain"), subject}) {
    const Outcome outcome = simulate_small(folder, "s.db", id, settings);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  }
  dipper_output({"note", "s.db", "--subject", subject, "--session", "1", markup_text("d")}, folder);
  dipper_output(
      {"exclude", "s.db", "--subject", subject, "--session", "2", "--reason", markup_text("e")},
      folder);
  dipper_output({"report", "s.db", "--figures", "figures"}, folder);
  const std::string planted = R"(document.querySelectorAll("img[id]").length)";

  browser->open("file://" + folder.path("s.html"));
  for (const char* tag : {"a", "b", "c", "d", "e"})
    CHECK_MESSAGE(contains(browser->text(), markup_text(tag)), tag);
  CHECK(browser->evaluate(planted) == "0");
  check_layouts(*browser);
  CHECK(join(browser->console(), "\n") == "");
  CHECK(browser->requests().size() == 1);
  for (const auto& entry : std::filesystem::directory_iterator(folder.path("figures"))) {
    CHECK(entry.path().stem().string().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") ==
          std::string::npos);
    if (entry.path().extension() == ".svg")
      CHECK_FALSE(contains(folder.read("figures/" + entry.path().filename().string()), "<img"));
  }

  const Monitor monitor(folder, {"s.db", "--subject", subject});
  browser->open(monitor.address());
  CHECK(eventually([&] { return contains(browser->text(), markup_text("b")); }));
  CHECK(contains(browser->text(), subject));
  CHECK(browser->evaluate(planted) == "0");
  CHECK(join(browser->console(), "\n") == "");
}

TEST_CASE("--figures writes each figure of the report three ways, under names that stay apart") {
  const Folder folder;
  for (const char* subject : {"a b", "A-B"})
    REQUIRE(simulate_small(folder, "s.db", subject).status == 0);
  dipper_output({"report", "s.db", "-o", "page.html", "--figures", "deep/figures"}, folder);
  const std::string page = folder.read("page.html");
  std::size_t in_page = 0;
  for (std::size_t at = 0; (at = page.find("<figure", at + 1)) != std::string::npos;) ++in_page;
  std::set<std::string> stems;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path("deep/figures")))
    stems.insert("deep/figures/" + entry.path().stem().string());
  CHECK(stems.size() == in_page);
  for (const std::string& stem : stems) {
    CHECK(stem.starts_with("deep/figures/simulated-"));
    CHECK(folder.read(stem + ".svg").starts_with("<svg"));
    CHECK(folder.read(stem + ".pdf").starts_with("%PDF"));
    CHECK(std::ranges::count(folder.read(stem + ".csv"), '\n') > 1);
  }
}

TEST_CASE("a report never overwrites a study, and bears subjects who have no trial to analyse") {
  const Folder folder;
  REQUIRE(simulate_small(folder, "s.db", "1", {"--sessions", "1"}).status == 0);
  const std::string study = folder.read("s.db");
  CHECK(run_dipper({"report", "s.db", "-o", "s.db"}, folder).status == 2);
  CHECK(run_dipper({"report", "s.db", "--figures", "s.db"}, folder).status == 2);
  CHECK(run_dipper({"report", "small.yaml"}, folder).status == 2);
  CHECK(run_dipper({"report", "s.db", "--subject", "2"}, folder).status == 2);
  CHECK(folder.read("s.db") == study);
  CHECK_FALSE(folder.has("s.html"));

  dipper_output({"exclude", "s.db", "--subject", "1", "--session", "1", "--reason", "asleep"},
                folder);
  dipper_output({"report", "s.db"}, folder);
  CHECK(contains(folder.read("s.html"), "There are no trials to analyse"));
  CHECK(contains(folder.read("s.html"), "excluded (asleep)"));
}

TEST_CASE("every shipped protocol's report has findings, figures and methods, and no failed fit") {
  for (const std::string& name : shipped_names()) {
    const Folder folder;
    dipper_output({"simulate", name, "--subject", "1", "--observer", "psychometric", "--sessions",
                   "1", "--db", "s.db"},
                  folder);
    dipper_output({"report", "s.db"}, folder);
    const std::string page = folder.read("s.html");
    for (const std::string part :
         {"Subject 1 was right on", "The prototypes", "<svg", "A trial showed"})
      CHECK_MESSAGE(contains(page, part), name, ": ", part);
    for (const std::string fault : {" failed: ", " nan", "$"})
      CHECK_MESSAGE(!contains(page, fault), name, ": ", fault);
  }
}

TEST_CASE("a report runs the analyses and grouping that it is given, and its methods say so") {
  const Folder folder;
  REQUIRE(simulate_small(folder, "s.db", "1").status == 0);
  const auto report_with = [&](Words words) {
    words.insert(words.begin(), {"report", "s.db"});
    dipper_output(words, folder);
    return folder.read("s.html");
  };
  CHECK_FALSE(contains(report_with({}), "interval, by"));
  CHECK(contains(report_with({"--by", "session"}), "interval, by session"));
  CHECK(contains(report_with({"--analysis", "psychometric"}), "We estimated psychometric"));
  folder.write("more.yaml", "dipper: 1\nanalyses: [{kind: performance, by: block}]\n");
  CHECK(contains(report_with({"--analyses", "more.yaml"}), "interval, by block"));
  CHECK(run_dipper({"report", "s.db", "--by", "nothing"}, folder).status == 2);
}

TEST_CASE("the methods name the way that a classification image was really fitted") {
  const Folder folder;
  const auto report_of = [&](const std::string& name, const std::string& analysis) {
    if (!folder.has(name + ".db"))
      dipper_output(
          {"simulate", name, "--subject", "1", "--observer", "template", "--sessions", "1"},
          folder);
    dipper_output({"report", name + ".db", "--analysis", analysis}, folder);
    return folder.read(name + ".html");
  };
  const std::string pixels = report_of("noise-classification", "classification_image");
  CHECK(contains(pixels, "pixels, with a smoothness prior"));
  for (const char* wrong : {"on features", "Firth"}) CHECK_FALSE(contains(pixels, wrong));
  CHECK(contains(
      report_of("noise-classification", "{kind: classification_image, method: weighted_sum}"),
      "by a weighted sum"));
  CHECK(contains(report_of("feature-learning", "classification_image"), "responses on features"));
}

TEST_CASE("a report counts the frames that the display dropped") {
  const Folder folder;
  VirtualVisit visit = small_visit(folder, "s.db", "1");
  visit.prepare = [](VirtualRig& rig) {
    rig.on_frame = [frame = 0](std::span<const Draw>) mutable {
      return ++frame % 211 == 0 ? 1 : 0;
    };
  };
  visit.attend();
  dipper_output({"report", "s.db"}, folder);
  const std::string late =
      sql_rows(folder.path("s.db"),
               "SELECT count(*) FROM all_trials WHERE late_frames > 0 AND role != 'practice'")
          .at(0);
  const std::string shown =
      sql_rows(folder.path("s.db"), "SELECT count(*) FROM all_trials WHERE role != 'practice'")
          .at(0);
  CHECK(contains(folder.read("s.html"), late + " of " + shown + " trials had a late frame"));
}

TEST_CASE("a kept report is used only for the very study and request that it was made from") {
  namespace fs = std::filesystem;
  const Folder folder;
  REQUIRE(simulate_small(folder, "s.db", "1", {"--sessions", "1"}).status == 0);
  int made = 0;
  const auto is_made_afresh = [&](const std::string& db = "s.db", const std::string& request = "") {
    const int before = made;
    const std::string page = cached_report(StudyFile(folder.path(db)), request,
                                           [&] { return "page " + std::to_string(++made); }, {0});
    CHECK(page == "page " + std::to_string(made));
    return made > before;
  };
  const std::string cache = fs::path(report_cache_path(folder.path("s.db"))).filename();
  const std::string study = folder.read("s.db");
  CHECK(is_made_afresh());
  CHECK_FALSE(is_made_afresh());
  CHECK(folder.read("s.db") == study);

  SUBCASE("another request") {
    CHECK(is_made_afresh("s.db", "pilots only"));
  }
  SUBCASE("more trials") {
    simulate_small(folder, "s.db", "1");
    CHECK(is_made_afresh());
  }
  SUBCASE("a note") {
    dipper_output({"note", "s.db", "--subject", "1", "--session", "1", "sleepy"}, folder);
    CHECK(is_made_afresh());
  }
  SUBCASE("an edit by another tool") {
    sql_rows(folder.path("s.db"), "UPDATE runs SET subject = '2'");
    CHECK(is_made_afresh());
  }
  SUBCASE("another study's cache") {
    fs::copy(folder.path("s.db"), folder.path("t.db"));
    fs::copy(folder.path(cache), report_cache_path(folder.path("t.db")));
    CHECK(is_made_afresh("t.db"));
  }
  SUBCASE("a damaged cache") {
    const std::string kept = folder.read(cache);
    for (const std::string& bytes : {kept.substr(0, kept.size() - 1), kept + "x", std::string()}) {
      folder.write(cache, bytes);
      CHECK(is_made_afresh());
    }
  }
  SUBCASE("a link in its place, which is not written through") {
    folder.write("precious", "kept");
    fs::remove(folder.path(cache));
    fs::create_symlink("precious", folder.path(cache));
    CHECK(is_made_afresh());
    CHECK(folder.read("precious") == "kept");
  }
  SUBCASE("a study that changes while its report is made") {
    const StudyFile open(folder.path("s.db"));
    fs::remove(folder.path(cache));
    cached_report(open, "", [&] { return simulate_small(folder, "s.db", "2").out; }, {0});
    CHECK_FALSE(folder.has(cache));
  }
}

}  // namespace dipper
