#include "analysis/report/methods.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "analysis/report/analysis_words.hpp"
#include "analysis/report/as_shown.hpp"
#include "analysis/report/prose.hpp"
#include "analysis/report/trial_tally.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

/// Kinds by their names in a paper. Any other goes by its own name.
std::string procedure_name(const std::string& kind) {
  static const std::map<std::string, std::string> names{
      {"constant", "the method of constant stimuli"},
      {"staircase", "an up-down staircase"},
      {"quest_plus", "QUEST+"},
      {"quest_linear_csf", "QUEST+ over a contrast sensitivity function"},
      {"quest_scaling", "QUEST+ over a perceptual scale"},
      {"early_late", "the information that they gave about early and late noise"},
      {"quick_csf", "the quick CSF method"},
  };
  const auto known = names.find(kind);
  return known != names.end() ? known->second : with_spaces(kind);
}

/// A procedure's field as a phrase that follows "with". Empty for a flag that is off.
std::string setting_in_words(const Node& field, const std::string& value) {
  static const std::map<std::string, std::string> phrases{
      {"trials", "{} trials"},
      {"repeats", "{} trials at each level"},
      {"reversals", "an end after {} reversals"},
      {"block", "blocks of {} trials"},
      {"blocked_by", "blocks that each held one {}"},
      {"counterbalance", "the blocks' order counterbalanced"},
      {"start", "a first level of {}"},
      {"steps", "steps of {}"},
      {"limits", "limits of {}"},
      {"quick_start", "a step after every trial until the first reversal"},
      {"decreasing", "higher levels being harder"},
      {"carry_over", "each session starting from the earlier ones"},
  };
  const std::string flag = lower(value);
  if (flag == "false" || flag == "no" || flag == "off" || field.is_nothing()) return "";
  const auto known = phrases.find(field.key);
  if (known == phrases.end()) return fmt::format("{} set to {}", with_spaces(field.key), value);
  return fmt::format(fmt::runtime(known->second), value);
}

/// "12 sessions", or "10 to 12 sessions".
std::string counted_range(const std::vector<double>& counts, std::string_view noun) {
  const auto [least, most] = std::ranges::minmax(counts);
  return (least == most ? "" : with_commas(least) + " to ") + counted_in_prose(most, noun);
}

class MethodsWriter {
 public:
  explicit MethodsWriter(const Cohort& cohort)
      : cohort_(cohort),
        subjects_(cohort.subjects),
        protocol_(*subjects_.front().protocol),
        shown_(subjects_) {
    for (const DataSet& data : subjects_) {
      if (!data.trials.empty()) tallies_.push_back(tally_of(data));
    }
  }

  Methods write() {
    if (tallies_.empty()) return {};
    Methods methods{
        {{"Subjects", who()},
         {"Apparatus", apparatus()},
         {"Stimuli", stimuli()},
         {"Procedure",
          join({task(), timeline(), procedure() + rules() + design(), breaks_and_feedback()}, " ")},
         {"Analysis",
          exclusions() + " " + analyses_in_words(cohort_, shown_.words(), references_)}}};
    methods.references.assign(references_.cited().begin(), references_.cited().end());
    return methods;
  }

 private:
  [[nodiscard]] double total(double TrialTally::*count) const {
    double sum = 0;
    for (const TrialTally& tally : tallies_) sum += tally.*count;
    return sum;
  }

  [[nodiscard]] std::string who() const {
    std::vector<double> sessions;
    std::vector<double> trials;
    std::set<std::string> models;
    for (const DataSet& data : subjects_) {
      if (data.trials.empty()) continue;
      sessions.push_back(data.sessions_analysed());
      trials.push_back(static_cast<double>(data.trials.size()));
      for (const auto& sitting : data.sittings) models.insert(sitting->observer);
    }
    models.erase("");
    const DataSource source = subjects_.front().source;
    std::string text =
        fmt::format("{} {}gave {} in {}.",
                    count_of(std::ssize(trials), source == DataSource::human
                                                     ? "subject"
                                                     : std::string(to_text(source)) + " subject"),
                    trials.size() > 1 ? "each " : "", counted_range(trials, "analysed trial"),
                    counted_range(sessions, "session"));
    constexpr std::size_t most_named = 4;
    if (models.size() > most_named)
      return text + fmt::format(" Responses came from {} model observers.", models.size());
    if (!models.empty())
      text += fmt::format(" Responses came from a model observer: {}.",
                          in_prose({models.begin(), models.end()}, "or"));
    return text;
  }

  std::string display_of(const Station& station) {
    std::string text = fmt::format(
        "{} by {} pixels and {:g} cm wide, refreshed at {:g} Hz and viewed from {:g} cm ({:.1f} "
        "pixels per degree). Its luminance ran from {:.3g} to {:.3g} cd/m\u00b2 and was linearised",
        station.width, station.height, station.screen_width.value, station.refresh.value,
        station.distance.value, station.scale().pixels_per_degree, station.calibration.min.value,
        station.calibration.max.value);
    const OutputFormat& output = format_of(station.output);
    text += fmt::format(" at {} bits", std::bit_width(static_cast<unsigned>(output.top_code)));
    if (output.dithered) text += ", with noisy-bit dithering" + references_.cite("noisy_bit");
    return text + (station.sync == Sync::timer
                       ? ". Frames were paced by a timer, not by the vertical blank."
                       : ".");
  }

  std::string apparatus() {
    std::set<std::string> displays;
    std::set<std::string> clocks;
    for (const DataSet& data : subjects_) {
      for (const auto& sitting : data.sittings) {
        displays.insert(display_of(sitting->protocol->station));
        clocks.insert(sitting->clock);
      }
    }
    const DataSource source = subjects_.front().source;
    std::vector<std::string> sentences{
        "Stimuli were presented with dipper, and the data were analysed with its "
        "version " DIPPER_VERSION "."};
    if (clocks == std::set<std::string>{"virtual"})
      sentences = {"The study was simulated with dipper " DIPPER_VERSION
                   ". Nothing was shown: the display and all durations below are virtual."};
    if (source == DataSource::pilot)
      sentences.emplace_back("This was a pilot, so the display's values may be assumed ones.");
    for (const std::string& display : displays)
      sentences.push_back((displays.size() == 1 ? "The display was " : "One display was ") +
                          display);
    return join(sentences, " ");
  }

  [[nodiscard]] std::string stimuli() const {
    std::vector<std::string> sentences = shown_.stimuli();
    sentences.insert(sentences.begin(),
                     fmt::format("Stimuli were modulations of a {:g} cd/m\u00b2 background.",
                                 protocol_.background.value));
    if (const Node* bases = protocol_.source.tree.find("bases")) {
      for (const Node& basis : bases->items)
        sentences.push_back(fmt::format("The basis {} was of the kind {}.", quote(basis.key),
                                        shown_.words().words_for(basis)));
    }
    return join(sentences, " ");
  }

  [[nodiscard]] std::string task() const {
    const Task& task = protocol_.task;
    std::vector<std::string> answers;
    answers.reserve(task.responses.size());
    for (const Task::Response& response : task.responses) answers.push_back(quote(response.name));
    if (task.intervals() > 1) {
      const Node* written = protocol_.source.tree.find("task");
      const Node* target = written != nullptr ? written->find("target") : nullptr;
      if (target != nullptr)
        return fmt::format("In a forced choice, subjects said which of {} intervals held {}.",
                           task.intervals(), shown_.words_for_show(*target));
    }
    if (task.is_detection)
      return fmt::format(
          "Subjects said whether the target was present, which it was with "
          "probability {:g}, by answering {}.",
          task.alternatives.front().probability, in_prose(answers, "or"));
    return fmt::format("On each trial subjects answered {}.", in_prose(answers, "or"));
  }

  [[nodiscard]] std::string timeline() const {
    const std::string always = shown_.words_for_show(protocol_.always);
    return "A trial showed " + join(shown_.steps(), "; then ") +
           (always == "a blank" ? "" : ". Every step also showed " + always) +
           ". Durations are means over the analysed trials, from the times at which frames were "
           "swapped.";
  }

  [[nodiscard]] std::string settings_of(const Node& procedure) const {
    const std::set<std::string> told_elsewhere{"kind", "vary", "levels", "double_pass",
                                               "down", "up",   "target", "up_factor"};
    const Procedure::Traits traits = protocol_.procedures.front()->traits();
    const bool counts_by_condition = protocol_.conditions.size() > 1 && !traits.uses_chooser;
    std::vector<std::string> settings;
    for (const Node& field : procedure.items) {
      if (told_elsewhere.contains(field.key)) continue;
      std::string phrase = setting_in_words(field, shown_.words().words_for(field));
      if (phrase.empty()) continue;
      if (traits.ends_early && field.key == "trials") phrase.insert(0, "at most ");
      if (counts_by_condition && (field.key == "trials" || field.key == "repeats"))
        phrase += " in each condition";
      settings.push_back(std::move(phrase));
    }
    return settings.empty() ? "" : ", with " + in_prose(settings);
  }

  std::string procedure() {
    const Node* found = protocol_.source.tree.find("procedure");
    const Node written = found != nullptr ? *found : Node::of_text("constant");
    const std::string kind = kind_name(written);
    const bool weighted = kind == "staircase" && (written.find("target") != nullptr ||
                                                  written.find("up_factor") != nullptr);
    const std::string source = weighted                    ? "weighted_staircase"
                               : kind.starts_with("quest") ? "quest_plus"
                                                           : kind;
    return fmt::format("Trials were chosen by {}{}{}.", procedure_name(kind),
                       references_.cite(source), settings_of(written));
  }

  /// Conditions may have rules of their own.
  [[nodiscard]] std::string rules() const {
    std::map<std::string, std::vector<std::string>> conditions;
    for (std::size_t i = 0; i < protocol_.procedures.size(); ++i)
      conditions[protocol_.procedures[i]->in_words()].push_back(std::to_string(i + 1));
    conditions.erase("");
    std::string text;
    for (const auto& [rule, numbers] : conditions) {
      if (conditions.size() > 1)
        text += fmt::format(" Condition{} {}:", numbers.size() > 1 ? "s" : "", in_prose(numbers));
      text += " " + rule;
    }
    return text;
  }

  /// Sessions, levels, conditions and phases.
  [[nodiscard]] std::string design() const {
    std::string text;
    if (protocol_.sessions > 1)
      text = protocol_.split ? fmt::format(" The plan divided these trials among {} sessions.",
                                           protocol_.sessions)
                             : " Each session followed this plan.";
    const std::string& vary = protocol_.arrangement.vary;
    if (!vary.empty() && !protocol_.procedures.front()->levels().empty())
      text += fmt::format(" The {} shown was {}.", vary, shown_.words().values_of(vary));
    std::set<int> conditions;
    for (const DataSet& data : subjects_) {
      for (const Observation& trial : data.trials) conditions.insert(trial.record.plan.condition);
    }
    if (protocol_.conditions.size() > 1) {
      std::vector<std::string> names;
      for (const std::string& name : protocol_.conditions.front().keys())
        names.push_back(fmt::format("{} ({})", name, shown_.words().values_of(name)));
      text += fmt::format(" There were {} conditions{}, which differed in {}.",
                          protocol_.conditions.size(),
                          conditions.size() < protocol_.conditions.size()
                              ? fmt::format(" ({} with analysed trials)", conditions.size())
                              : "",
                          in_prose(names));
    }
    for (std::size_t i = 0; protocol_.phases.size() > 1 && i < protocol_.phases.size(); ++i) {
      const Phase& phase = protocol_.phases[i];
      text += fmt::format(
          " Phase {} had {}{}.", i + 1, count_of(phase.sessions, "session"),
          phase.set.items.empty() ? "" : ", with " + shown_.words().fields_of(phase.set, {}));
    }
    if (protocol_.arrangement.double_pass)
      text += " Each trial was shown a second time, with the same noise.";
    return text;
  }

  [[nodiscard]] std::string breaks_and_feedback() const {
    const Feedback& feedback = protocol_.feedback;
    std::string text = feedback.tone && feedback.text ? "A tone and a message gave"
                       : feedback.tone                ? "A tone gave"
                       : feedback.text                ? "A message gave"
                                                      : "There was no";
    text += " feedback after each trial";
    if (feedback.score_every > 0)
      text += fmt::format(", and a score was shown every {} trials", feedback.score_every);
    text += ".";
    if (protocol_.breaks.every > 0)
      text += fmt::format(" Subjects could rest every {} trials.", protocol_.breaks.every);
    if (protocol_.practice.trials > 0)
      text += fmt::format(" {} began with {}.",
                          protocol_.practice.every_session ? "Each session" : "The first session",
                          count_of(protocol_.practice.trials, "practice trial"));
    return text;
  }

  [[nodiscard]] std::string exclusions() const {
    const double shown = total(&TrialTally::shown);
    const double catches = total(&TrialTally::catch_trials);
    const double left_out = total(&TrialTally::left_out);
    const double unanswered = shown - total(&TrialTally::analysed) - catches - left_out;
    std::vector<std::string> reasons;
    if (left_out > 0)
      reasons.push_back(fmt::format("{} that were mistimed or in a restarted block", left_out));
    if (unanswered > 0) reasons.push_back(fmt::format("{} that were not answered", unanswered));
    if (catches > 0) reasons.push_back(counted_in_prose(catches, "catch trial"));
    std::string text = fmt::format(
        "Of {} shown, {} had a late frame, and {}.", counted_in_prose(shown, "trial"),
        total(&TrialTally::late) > 0 ? fmt::format("{}", total(&TrialTally::late)) : "none",
        reasons.empty() ? "all were analysed" : "all were analysed but " + in_prose(reasons));
    for (const DataSet& data : subjects_) {
      for (const std::string& note : data.notes)
        text += fmt::format(" Subject {}. {}", data.subject, note);
    }
    return text;
  }

  const Cohort& cohort_;
  const std::vector<DataSet>& subjects_;
  const Protocol& protocol_;
  AsShown shown_;
  std::vector<TrialTally> tallies_;  // of the subjects who have trials
  References references_;
};

}  // namespace

Methods write_methods(const Cohort& cohort) {
  return MethodsWriter(cohort).write();
}

}  // namespace dipper
