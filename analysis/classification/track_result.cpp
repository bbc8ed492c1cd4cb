#include "analysis/classification/track_result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/fits/gaussian_estimates.hpp"
#include "analysis/fits/template_track.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Each bin's middle trial, from 1.
std::vector<double> bin_centres(const TemplateTrack& track) {
  std::vector<double> centres;
  for (std::size_t k = 0; k < track.bins.size(); ++k)
    centres.push_back(std::floor((track.edges[k] + track.edges[k + 1] + 1) / 2.0));
  return centres;
}

/// The coefficients from `first` up to `end`, with a row for each bin.
Estimate tracked_estimate(std::string name, const TemplateTrack& track, int first, int end) {
  std::vector<double> values;
  std::vector<double> errors;
  for (const Regression& bin : track.bins) {
    for (int j = first; j < end; ++j) {
      values.push_back(bin.coefficients[j]);
      errors.push_back(bin.standard_error(j));
    }
  }
  return gaussian_estimate(std::move(name), "", values, errors, first == 0 ? 0 : end - first);
}

Plot plot_over_trials(const TemplateTrack& track, Axis y) {
  Plot plot{{.label = "trial", .whole_numbers = true, .includes = {0}}, std::move(y)};
  for (const TemplateTrack::Jump& jump : track.jumps)
    plot.guides.push_back({Guide::At::x, jump.trial + 0.5, "jump"});
  return plot;
}

Figure tracked_weights_figure(const TemplateTrack& track, const std::vector<std::string>& names) {
  constexpr int most_panels = 30;
  const std::vector<double> centres = bin_centres(track);
  const int shown = std::min(most_panels, static_cast<int>(names.size()));
  Panels panels;
  std::vector<double> range{0, 0};
  for (int j = 1; j <= shown; ++j) {
    Series series{.style = Series::Style::line};
    for (std::size_t k = 0; k < centres.size(); ++k)
      series.add(centres[k], track.bins[k].interval(j));
    range = {std::min(range[0], std::ranges::min(series.low)),
             std::max(range[1], std::ranges::max(series.high))};
    Plot plot = plot_over_trials(track, {.label = "weight"});
    plot.series = {series};
    plot.guides.push_back({Guide::At::y, 0});
    panels.panels.push_back({names[j - 1], plot});
  }
  for (Panels::Panel& panel : panels.panels) panel.plot.y.includes = range;
  return {"Each weight over trials",
          (shown < std::ssize(names) ? fmt::format("The first {} weights. ", shown) : "") +
              "Bands are 95% intervals.",
          panels};
}

/// Adds the cosine with each phase's ideal template, with a row for each bin.
void add_ideal_fits(const TemplateTrack& track, const std::vector<TrackPhase>& phases,
                    Result& result) {
  constexpr std::size_t most_drawn = 6;
  const std::vector<double> centres = bin_centres(track);
  Plot plot = plot_over_trials(track, {.label = "cosine with the ideal", .includes = {0, 1}});
  for (const TrackPhase& phase : phases) {
    plot.series.push_back({phases.size() > 1 ? fmt::format("ideal of phase {}", phase.number) : "",
                           Series::Style::line});
  }
  const Numbers rows({}, static_cast<int>(phases.size()));
  Estimate fits{"fit_to_ideal", "", rows, rows, rows};
  for (std::size_t k = 0; k < centres.size(); ++k) {
    for (std::size_t i = 0; i < phases.size(); ++i) {
      const Interval fit = track.bins[k].cosine_with(phases[i].ideal);
      plot.series[i].add(centres[k], fit);
      fits.value.values.push_back(fit.value);
      fits.low.values.push_back(fit.low);
      fits.high.values.push_back(fit.high);
    }
  }
  result.estimates.push_back(fits);
  if (track.drifts || !track.jumps.empty()) {
    result.finding += fmt::format(" Its cosine with the ideal of the time went from {} to {}.",
                                  to_label(track.bins.front().cosine_with(phases.front().ideal)),
                                  to_label(track.bins.back().cosine_with(phases.back().ideal)));
  }
  plot.series.resize(std::min(most_drawn, phases.size()));
  result.figures.push_back(
      {"The tracked template's fit to the ideal", "Bands are 95% intervals.", plot});
}

std::string change_in_words(const TemplateTrack& track) {
  std::vector<std::string> trials;
  for (const TemplateTrack::Jump& jump : track.jumps)
    trials.push_back(std::to_string(jump.trial + 1));
  const std::string jumped = fmt::format("The template jumped at trial{} {}",
                                         trials.size() > 1 ? "s" : "", join(trials, ", "));
  if (track.drifts)
    return trials.empty() ? "The template changed gradually."
                          : jumped + ", and also changed gradually.";
  const std::string steady = fmt::format(
      "The evidence for drift (log10 Bayes factor {:.3g}) is under the cut-off of {:.3g}, so "
      "steady weights were fitted",
      track.log_bayes_factor / std::numbers::ln10, evidence_for_drift / std::numbers::ln10);
  return trials.empty() ? steady + "." : jumped + ". " + steady + " apart from that.";
}

}  // namespace

Result fit_template_track(const ClassificationData& data, const std::vector<TrackPhase>& phases,
                          Link link) {
  std::vector<int> starts;
  for (const TrackPhase& phase : std::span(phases).subspan(1)) starts.push_back(phase.first_trial);
  const TemplateTrack track = track_template(data.trials, starts, link);
  Result result{.analysis = "template_track",
                .estimates = {{"trials", "trials", static_cast<double>(data.trials.trials())}}};
  if (!track.failure.empty()) return result.undetermined(track.failure);

  std::vector<double> jumps;
  std::vector<double> factors;
  for (const TemplateTrack::Jump& jump : track.jumps) {
    jumps.push_back(jump.trial + 1);
    factors.push_back(jump.log_bayes_factor / std::numbers::ln10);
  }
  Estimate weights = tracked_estimate("weights", track, 1, data.trials.predictors() + 1);
  weights.item_names = data.names;
  result.estimates.insert(
      result.estimates.end(),
      {{"trial", "", bin_centres(track)},
       weights,
       tracked_estimate("bias", track, 0, 1),
       {"drift_evidence", "log10 Bayes factor for drift",
        track.log_bayes_factor / std::numbers::ln10},
       {.name = "jump_trials", .value = jumps, .more = {{"log10_bayes_factor", factors}}},
       {"start_to_end_cosine", "cosine of first and last template",
        cosine(track.bins.front().weights(), track.bins.back().weights())}});
  result.finding = change_in_words(track);
  if (std::ranges::none_of(phases, [](const TrackPhase& phase) { return phase.ideal.empty(); }))
    add_ideal_fits(track, phases, result);
  result.figures.push_back(tracked_weights_figure(track, data.names));
  return result;
}

}  // namespace dipper
