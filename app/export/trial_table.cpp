#include "app/export/trial_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <unordered_map>

#include "analysis/data_set.hpp"
#include "app/json.hpp"
#include "core/csv.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr std::size_t pieces_at_once = 4;

template <class Number>
void append_number(std::string& out, Number number) {
  std::array<char, 32> digits;
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

const std::map<std::string, std::string_view>& column_help() {
  static const std::map<std::string, std::string_view> help{
      {"subject", "The subject's ID, which is text."},
      {"session", "The session, from 1."},
      {"block", "The block within the session, from 1; 0 in practice."},
      {"trial", "The trial within the session, from 1. Practice trials are counted on their own."},
      {"expected", "The right answer: a choice's name or an interval's number."},
      {"response", "The answer given. Missing after a time-out."},
      {"correct", "1 if the answer was right, otherwise 0."},
      {"rt", "From the last onset of the stimulus to the press."},
      {"late_frames", "Refreshes that were missed during the trial."},
      {"data", "human, pilot or simulated. These should never be pooled."},
      {"role", "main, practice or catch. Analyses use main."},
      {"condition", "The condition's place in the protocol, from 1."},
      {"first_pass_trial",
       "In a second pass, the trial whose stimulus and noise this one repeats."},
      {"early_presses", "Presses before the stimulus's last onset, which were not scored."},
      {"clipped",
       "The largest share of a frame's stimulus pixels beyond the station's luminance range. "
       "Missing where no pixels were drawn."},
      {"mistimed", "1 if the stimulus ran too long or too short."},
      {"fate",
       "kept; left_out of analyses; or redone, which is left out and replaced by a later trial."},
      {"showing", "Above 1 if the trial had been begun before, and interrupted."},
      {"excluded",
       "1 if the experimenter excluded this session or run, or if the session was run twice and "
       "both sides stand."},
      {"design", "A digest of all that decides what is shown. Analyses keep designs apart."},
      {"run", "One stretch of a session. A session that was resumed has several."}};
  return help;
}

/// Decibels become a fraction, as they do in a stimulus, so that -20 dB and 5% can share a column.
std::optional<Measure> exported_measure(const std::string& label, const Scale& scale) {
  const std::optional<Measure> measure = measure_in_label(label, scale);
  if (!measure || measure->unit != Unit::decibels) return measure;
  return Measure{linear_value(*measure), Unit::fraction};
}

}  // namespace

long ExportedTrials::records() const {
  long count = 0;
  for (const StoredRun& run : runs) count += run.records;
  return count;
}

struct TrialTable::Rows {
  const StoredRun* run;
  const Protocol* protocol;
  std::vector<TrialRecord> records;
  std::string text;
  long count = 0;
  std::vector<Unit> units;
};

TrialTable::TrialTable(const ExportedTrials& trials, Dialect dialect)
    : trials_(trials), dialect_(dialect), protocols_(trials.study) {
  std::set<std::string> seen;
  bool has_phases = false;
  for (const StoredRun& run : trials.runs) {
    coefficients_ = std::max(coefficients_, trials.study.most_coefficients(run));
    if (!seen.insert(run.protocol).second) continue;
    const Protocol& protocol = *protocols_.of(run);
    has_phases = has_phases || protocol.phases.size() > 1;
    for (const auto& names : {protocol.variable_names(), protocol.source.overrides.keys(),
                              protocol.practice.set.keys(), protocol.catch_trials.set.keys()}) {
      for (const std::string& name : names) {
        if (std::ranges::find(variables_, name) == variables_.end()) variables_.push_back(name);
      }
    }
  }
  units_.resize(variables_.size());
  // A grating's phase is a common variable, and keeps its name. The other name is then always
  // written, so that a reader can tell which of the two `phase` is.
  if (std::ranges::count(variables_, "phase", lower) > 0) {
    phase_column_ = "protocol_phase";
  } else if (has_phases) {
    phase_column_ = "phase";
  }
}

std::string TrialTable::header() const {
  std::vector<std::string> names;
  for (const std::string& name : trial_columns())
    names.emplace_back(name == "rt" ? dialect_.rt : name);
  if (!phase_column_.empty()) names.push_back(phase_column_);
  names.insert(names.end(), variables_.begin(), variables_.end());
  for (int i = 1; i <= coefficients_; ++i) names.push_back(fmt::format("x{}", i));
  return join(names, std::string(1, dialect_.separator)) + "\n";
}

long TrialTable::write(std::span<const StoredRun> runs, OutputFile& file, Progress& progress) {
  long count = 0;
  int done = 0;  // of the first of `runs`
  const auto read_some = [&] {
    std::vector<Rows> pieces;
    while (!runs.empty() && pieces.size() < pieces_at_once) {
      const StoredRun& run = runs.front();
      pieces.push_back({&run, protocols_.of(run).get(), trials_.study.trials_after(done, run)});
      done += rows_a_lock;
      if (done < run.records) continue;
      runs = runs.subspan(1);
      done = 0;
    }
    return pieces;
  };
  const auto write_out = [&](std::vector<Rows>& pieces) {
    parallel_for(static_cast<int>(pieces.size()), [&](int i) { add_rows(pieces[i]); });
    for (const Rows& rows : pieces) {
      file.write(rows.text);
      count += rows.count;
      std::ranges::transform(units_, rows.units, units_.begin(),
                             [](Unit a, Unit b) { return std::max(a, b); });
      progress.advance(std::ssize(rows.records));
    }
  };
  // Reading takes one core, so it goes on while the others write what was read before.
  for (std::vector<Rows> pieces = read_some(); !pieces.empty();) {
    std::vector<Rows> next;
    parallel_for(2, [&](int job) { job == 0 ? void(next = read_some()) : write_out(pieces); });
    pieces = std::move(next);
  }
  return count;
}

void TrialTable::add_rows(Rows& rows) const {
  const StoredRun& run = *rows.run;
  const SessionId& id = run.record.session;
  const std::string name = run_name(run.id);
  const int phase = rows.protocol->phase_of(id.number) + 1;
  std::string& out = rows.text;
  const auto text = [&](std::string_view value) { add_text(out, value); };
  const auto number = [&](auto value) { append_number(out += dialect_.separator, value); };
  const auto maybe = [&](bool known, auto value) { known ? number(value) : text(""); };
  std::unordered_map<const Node*, std::string> variable_cells;
  rows.units.resize(variables_.size());
  constexpr std::size_t longest_number = 25;
  out.reserve(rows.records.size() * longest_number * (trial_columns().size() + coefficients_));
  for (const TrialRecord& record : rows.records) {
    if (!trials_.holds(record)) continue;
    const TrialPlan& plan = record.plan;
    append_csv_text(out, id.subject, dialect_.separator);
    for (const int value : {id.number, plan.block, plan.trial}) number(value);
    text(record.expected);
    text(record.response.value_or(""));
    number(int{record.correct});
    maybe(record.response.has_value(), record.rt);
    number(record.late_frames);
    text(to_text(id.source));
    text(to_text(plan.role));
    number(plan.condition);
    maybe(plan.draws_of != plan.trial, plan.draws_of);
    number(record.early_presses);
    maybe(record.clipped.has_value(), record.clipped.value_or(0));
    number(int{record.mistimed});
    text(to_text(record.fate));
    number(record.showing);
    number(int{run.excluded()});
    text(run.design);
    text(name);
    if (!phase_column_.empty()) number(phase);
    const auto [cells, is_new] = variable_cells.try_emplace(&plan.variables.map());
    if (is_new) cells->second = variable_cells_of(plan.variables, rows);
    out += cells->second;
    for (const double coefficient : record.coefficients) number(coefficient);
    for (auto i = std::ssize(record.coefficients); i < coefficients_; ++i) text("");
    out += '\n';
    ++rows.count;
  }
}

std::string TrialTable::variable_cells_of(const Variables& variables, Rows& rows) const {
  const Scale scale = rows.protocol->station.scale();
  std::string cells;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    const Node* value = variables.map().find(variables_[i]);
    const std::string label = value != nullptr ? to_label(*value) : "";
    const std::optional<Measure> measure = exported_measure(label, scale);
    if (measure) {
      append_number(cells += dialect_.separator, measure->value);
      rows.units[i] = std::max(rows.units[i], measure->unit);
    } else {
      add_text(cells, label);
    }
  }
  return cells;
}

void TrialTable::add_text(std::string& out, std::string_view text) const {
  out += dialect_.separator;
  if (text.empty()) {
    out += dialect_.missing;
  } else {
    append_csv_text(out, dialect_.single_lines ? one_line(text) : text, dialect_.separator);
  }
}

std::string TrialTable::dictionary(const std::string& task) const {
  Json entries;
  const auto describe = [&](std::string_view column, std::string_view description,
                            std::string_view unit = "") {
    Json& entry = entries[std::string(column)];
    entry["Description"] = description;
    if (!unit.empty()) entry["Units"] = unit;
  };
  if (!task.empty()) entries["TaskName"] = task;
  for (const std::string& name : trial_columns()) {
    const bool time = name == "rt";
    describe(time ? dialect_.rt : name, column_help().at(name), time ? "s" : "");
  }
  if (!phase_column_.empty())
    describe(phase_column_, "The session's place in the protocol's phases, from 1.");
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    describe(variables_[i],
             fmt::format("The protocol's ${}{}.", variables_[i],
                         units_[i] == Unit::fraction ? ", as a fraction" : ""),
             symbol(units_[i]));
  }
  for (int i = 1; i <= coefficients_; ++i) {
    describe(fmt::format("x{}", i),
             fmt::format("Coefficient {} of the stimulus, signal plus noise, in units of the "
                         "signal's weights. Intervals follow one another.",
                         i));
  }
  return printed(entries, 2);
}

}  // namespace dipper
