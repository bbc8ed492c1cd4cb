#include "analysis/report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "analysis/report/html.hpp"
#include "analysis/report/methods.hpp"
#include "analysis/report/outline.hpp"
#include "analysis/report/quality.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr std::string_view quiet_text = R"(class="quiet")";

std::string report_footer() {
  return html_element("footer",
                      "Ranges in brackets are 95% intervals. Hover over a figure for its values. "
                      "Written by dipper " DIPPER_VERSION ".",
                      quiet_text);
}

std::string attention_html(const std::vector<std::string>& items) {
  constexpr std::ptrdiff_t most_shown = 10;
  constexpr std::string_view note = R"(class="note")";
  if (items.empty()) return html_element("p", "Nothing: no fit or measure of quality is in doubt.");
  if (std::ssize(items) <= most_shown + 2) return html_list(items, note);
  const auto rest = items.begin() + most_shown;
  return html_list({items.begin(), rest}, note) + "<details>" +
         html_element("summary", fmt::format("{} more", items.end() - rest)) +
         html_list({rest, items.end()}, note) + "</details>";
}

/// Counts of trials and the other measures are too wide for one table.
std::string quality_html(const Outline& outline) {
  std::vector<Result> counts = outline.quality;
  std::vector<Result> measures = outline.quality;
  const auto is_count = [](const Estimate& estimate) { return estimate.name.ends_with("_trials"); };
  for (Result& result : counts) std::erase_if(result.estimates, std::not_fn(is_count));
  for (Result& result : measures) std::erase_if(result.estimates, is_count);
  return html_table(estimates_table(counts)) +
         html_element("p", "These count trials, without practice.", quiet_text) +
         html_table(estimates_table(measures)) +
         html_element("p",
                      "Side bias is how much more often the favourite answer was given than it was "
                      "right. Drift is accuracy in the second halves of sessions minus the first, "
                      "at equal levels. Lapses are errors on catch trials, or else the median "
                      "fitted rate. A dash was not measured.",
                      quiet_text) +
         html_figures(outline.quality_figures);
}

std::string methods_html(const Cohort& cohort) {
  const Methods methods = write_methods(cohort);
  std::string html;
  for (const auto& [heading, text] : methods.paragraphs)
    html += fmt::format("<p><b>{}.</b> {}</p>\n", heading, escape_markup(text));
  if (methods.references.empty()) return html;
  return html + html_element("h3", "References") +
         html_list(methods.references, R"(class="references")");
}

std::string subject_html(const Outline::Subject& subject) {
  const TextTable sessions = sessions_table(*subject.data);
  return html_list(subject.data->notes, R"(class="note")") + html_sections(subject.results) +
         (sessions.empty() ? "" : html_element("h3", "Sessions") + html_table(sessions));
}

/// One cohort's share of the page and of its list of contents.
class CohortPage {
 public:
  CohortPage(const Cohort& cohort, std::size_t number, std::string label)
      : source_(cohort.subjects.front().source), number_(number), label_(std::move(label)) {
    const Outline outline = outline_of(cohort);
    std::vector<std::string> parts(outline.subjects.size() + 1);
    parallel_for(static_cast<int>(parts.size()), [&](int i) {
      parts[i] = i == 0 ? methods_html(cohort) : subject_html(outline.subjects[i - 1]);
    });
    add_part("What was found", html_list(outline.findings, R"(class="findings")"));
    add_part("Needs attention", attention_html(outline.attention));
    if (!outline.stimulus_figures.empty())
      add_part("Stimuli", html_figures(outline.stimulus_figures));
    if (outline.subjects.size() > 1) {
      add_part(
          "All subjects",
          html_sections(outline.group_results) + html_element("h3", "Overview") +
              html_beside(html_table(outline.overview) + html_figures(outline.overview_figures)));
    }
    links_ += R"(<div class="subjects">)";
    for (std::size_t i = 0; i < outline.subjects.size(); ++i) {
      const std::string& subject = outline.subjects[i].data->subject;
      add_part("Subject " + subject, parts[i + 1], outline.subjects.size() > 1 ? subject : "");
    }
    links_ += "</div>";
    add_part("Data quality", quality_html(outline));
    if (!parts[0].empty()) add_part("Methods", parts[0]);
  }

  [[nodiscard]] std::string links() const {
    return (label_.empty() ? "" : html_element("b", label_)) + links_;
  }
  /// `ending` stands within the cohort, so that it is printed under the same running head.
  [[nodiscard]] std::string body(const std::string& ending) const {
    return fmt::format("<article class=\"{}\">{}{}{}</article>\n", to_text(source_),
                       label_.empty() ? "" : html_element("h1", label_, R"(class="cohort")"),
                       html_source_banner(source_), body_ + ending);
  }

 private:
  void add_part(const std::string& heading, const std::string& content,
                const std::string& link = "") {
    const std::string id = fmt::format("part-{}-{}", number_, ++parts_);
    links_ += html_element("a", link.empty() ? heading : link, fmt::format(R"(href="#{}")", id));
    body_ += fmt::format("<section id=\"{}\">{}{}</section>\n", id, html_element("h2", heading),
                         content);
  }

  DataSource source_;
  std::size_t number_;
  std::string label_;
  int parts_ = 0;
  std::string links_;
  std::string body_;
};

}  // namespace

std::string cohort_label(std::span<const Cohort> cohorts, const Cohort& cohort) {
  const DataSet& own = cohort.subjects.front();
  const bool several_designs = std::ranges::any_of(
      cohorts, [&](const Cohort& other) { return other.subjects.front().design != own.design; });
  return fmt::format("{} data{}", to_text(own.source),
                     several_designs ? ", design " + own.design : "");
}

std::string study_report(std::span<const Cohort> cohorts) {
  if (cohorts.empty())
    return html_page("dipper",
                     "<main>" + html_element("p", "This study has no trials yet.") + "</main>");
  std::string links;
  std::string body;
  for (std::size_t i = 0; i < cohorts.size(); ++i) {
    const CohortPage page(cohorts[i], i + 1,
                          cohorts.size() > 1 ? capitalised(cohort_label(cohorts, cohorts[i])) : "");
    links += page.links();
    body += page.body(i + 1 == cohorts.size() ? report_footer() : "");
  }
  const DataSet& first = cohorts.front().subjects.front();
  const Protocol& protocol = *first.protocol;
  return html_page(
      first.source == DataSource::human
          ? protocol.name
          : fmt::format("{} ({})", protocol.name, to_text(first.source)),
      fmt::format(
          R"(<div class="study"><header class="{}">{}{}</header><nav id="contents">{}</nav>)"
          R"(<main>{}</main></div><a class="back" href="#contents">Contents</a>)",
          to_text(first.source), html_element("h1", protocol.name),
          protocol.description.empty() ? "" : html_element("p", protocol.description, quiet_text),
          links, body));
}

std::string results_page(std::string_view title, std::span<const Result> results) {
  std::string body = html_element("h1", title);
  const Result none;
  const Result* last = &none;
  for (const std::span<const Result> section : sections_of(results)) {
    const Result& first = section.front();
    const bool new_source = first.source != last->source;
    if (new_source && first.source) body += html_source_banner(*first.source);
    if (first.source &&
        (new_source || first.subject != last->subject || first.design != last->design))
      body += html_element("h2", capitalised(origin_of(first)));
    last = &first;
    body += html_section(section);
  }
  return html_page(title, "<main>" + body + report_footer() + "</main>\n");
}

}  // namespace dipper
