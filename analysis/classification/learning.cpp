#include "analysis/classification/learning.hpp"

#include <fmt/core.h>

#include <cmath>

namespace dipper {
namespace {

/// Adds the correlation, and gives it as words. Empty if it has no value.
std::string add_correlation(std::string name, std::string label, const std::vector<double>& x,
                            const std::vector<double>& y, Result& result) {
  if (x.size() < 3) return "";
  const Correlation found = correlate(x, y);
  if (std::isnan(found.r.value)) {
    result.warnings.push_back(label +
                              " has no value, because one of them is the same in every session");
    return "";
  }
  Estimate& estimate =
      result.estimates.emplace_back(Estimate::of(std::move(name), std::move(label), found.r));
  estimate.more = {{"df", static_cast<double>(found.degrees_of_freedom)}, {"p", found.p}};
  return fmt::format("r({}) = {:.2f}, p = {:.2g}", found.degrees_of_freedom, found.r.value,
                     found.p);
}

std::string label_at(const Series& series, std::size_t i) {
  return to_label({series.y[i], series.low[i], series.high[i]});
}

}  // namespace

Guide phase_guide(int phase, double x) {
  return {Guide::At::x, x, fmt::format("phase {} begins", phase)};
}

void add_phase_guide(const Protocol& protocol, int earlier_session, int session, double x,
                     std::vector<Guide>& guides) {
  const int phase = protocol.phase_of(session);
  if (phase > protocol.phase_of(earlier_session)) guides.push_back(phase_guide(phase + 1, x));
}

int session_of(const Result& result) {
  return static_cast<int>(result.group.front().number.value_or(1));
}

Result learning_across(std::span<const Result> sessions, const Protocol& protocol) {
  Series sensitivity{"observed"};
  Series ideal{"ideal", Series::Style::dashed};
  Series discrimination{"discrimination"};
  Series fitted{"template"};
  Series plain{"template, plain estimate", Series::Style::dashed, 1};
  double completed = 0;
  std::vector<Guide> guides;
  for (std::size_t i = 0; i < sessions.size(); ++i) {
    const Result& session = sessions[i];
    if (session.find("trials") == nullptr) continue;
    if (i > 0)
      add_phase_guide(protocol, session_of(sessions[i - 1]), session_of(session), completed + 0.5,
                      guides);
    completed += session.interval("trials").value;
    if (session.find("d_prime") != nullptr) sensitivity.add(completed, session.interval("d_prime"));
    if (session.find("ideal_d_prime") == nullptr) continue;
    ideal.add(completed, session.interval("ideal_d_prime").value);
    if (session.find("template_efficiency") == nullptr) continue;
    discrimination.add(completed, session.interval("discrimination_efficiency"));
    fitted.add(completed, session.interval("template_efficiency"));
    plain.add(completed, session.interval("plain_template_efficiency").value);
  }

  Result result{.analysis = "learning"};
  const std::string rise = add_correlation("d_prime_trials_correlation", "r of d' with trials",
                                           sensitivity.x, sensitivity.y, result);
  const std::string agreement = add_correlation(
      "efficiency_correlation", "r of the two efficiencies", discrimination.y, fitted.y, result);
  add_correlation("plain_efficiency_correlation", "r of the two, with plain template efficiency",
                  discrimination.y, plain.y, result);
  if (result.estimates.empty()) {
    result.undetermined(sensitivity.x.size() < 3
                            ? "correlations across sessions need at least 3 sessions"
                            : "performance did not vary across sessions");
  }
  if (sensitivity.x.empty()) return result;

  result.finding =
      fmt::format("d' went from {} in the first session to {} in the last{}.",
                  label_at(sensitivity, 0), label_at(sensitivity, sensitivity.y.size() - 1),
                  rise.empty() ? "" : "; against trials completed, " + rise);
  const Axis trials{.label = "trials completed", .whole_numbers = true, .includes = {0}};
  result.figures.push_back(
      {"Sensitivity by session",
       "The band is the 95% interval." + (rise.empty() ? "" : " " + rise + "."),
       Plot{trials,
            {.label = "d'", .includes = {0}},
            ideal.x.empty() ? std::vector{sensitivity} : std::vector{sensitivity, ideal},
            guides}});
  if (fitted.x.empty()) return result;
  result.finding += fmt::format(" Template efficiency went from {} to {}.", label_at(fitted, 0),
                                label_at(fitted, fitted.y.size() - 1));
  result.figures.push_back(
      {"Efficiency by session",
       "Discrimination efficiency is (d' / ideal d')\u00b2, and template efficiency the squared "
       "cosine with the ideal template. Bands are 95% intervals." +
           (agreement.empty() ? "" : " Between the two, " + agreement + "."),
       Plot{trials,
            {.label = "efficiency", .includes = {0, 1}},
            {discrimination, fitted, plain},
            guides}});
  return result;
}

}  // namespace dipper
