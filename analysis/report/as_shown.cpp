#include "analysis/report/as_shown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "analysis/report/prose.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_members_listed = 12;

/// "a and b", or with semicolons where the parts have commas of their own.
std::string members_in_prose(std::vector<std::string> parts, const std::string& last) {
  if (parts.size() > most_members_listed) {
    const std::size_t rest = parts.size() - most_members_listed + 1;
    parts.resize(most_members_listed);
    parts.back() = fmt::format("{} more", rest);
  }
  const auto has_commas = [](const std::string& part) {
    return part.find(',') != std::string::npos;
  };
  if (parts.size() < 2 || std::ranges::none_of(parts, has_commas)) return in_prose(parts, last);
  parts.back().insert(0, last + " ");
  return join(parts, "; ");
}

/// Whether `like` leads from this stimulus to a group. A checked protocol has no cycle.
bool leads_to_group(const Node& stimuli, const Node& stimulus) {
  const Node* next = stimulus.is_text() ? stimuli.find(stimulus.text) : stimulus.find("like");
  return stimulus.is_list() || (next != nullptr && leads_to_group(stimuli, *next));
}

}  // namespace

void AsShown::Spread::add(double value) {
  least = std::min(least, value);
  most = std::max(most, value);
  sum += value;
  ++count;
}

std::string AsShown::Spread::range(int digits) const {
  const std::string from = fmt::format("{:.{}f}", least, digits);
  const std::string to = fmt::format("{:.{}f}", most, digits);
  return from == to ? from : from + " to " + to;
}

AsShown::AsShown(std::span<const DataSet> subjects)
    : protocol_(*subjects.front().protocol), words_(subjects) {
  // Scenes are slow to build, so one trial stands for its station, phase, condition and answer.
  constexpr std::size_t most_scenes = 256;
  std::set<std::tuple<const Protocol*, int, int, int>> built;
  TrialRebuilder rebuild;
  for (const DataSet& data : subjects) {
    for (const Observation& trial : data.trials) {
      const TrialPlan& plan = trial.record.plan;
      const std::tuple scene(trial.sitting->protocol.get(), trial.phase(), plan.condition,
                             plan.alternative);
      if (built.size() < most_scenes && built.insert(scene).second) note_scene(rebuild(trial));
      note_timings(trial.record.steps);
    }
  }
  note_names(protocol_.always);
  for (const StepSeen& step : steps_) note_names(show_of(step));
}

Node AsShown::show_of(const StepSeen& step) const {
  const std::vector<Node>& written = protocol_.timeline.items;
  if (step.number < 1 || step.number > std::ssize(written)) return {};
  const Node* show = written[step.number - 1].find("show");
  return show != nullptr ? *show : Node();
}

void AsShown::note_names(const Node& show) {
  if (const Node* like = show.find("like")) return note_names(*like);
  if (show.is_list()) {
    for (const Node& member : show.items) note_names(member);
  } else if (show.text.find('$') != std::string::npos) {
    for (const Node& value : words_.values_taken(show.text)) note_names(value);
  } else if (const Node* named = protocol_.stimuli.find(show.text)) {
    if (names_.insert(show.text).second) note_names(*named);
  }
}

void AsShown::note_scene(const Trial& trial) {
  const Scale scale = trial.protocol().station.scale();
  const auto milliseconds = [&](int frames) { return 1000 * scale.duration(frames).value; };
  auto seen = steps_.begin();
  for (const Step& step : trial.scene().steps) {
    const auto same = std::find_if(seen, steps_.end(), [&](const StepSeen& other) {
      return other.number == step.number && other.interval == step.interval;
    });
    seen = same != steps_.end()
               ? same
               : steps_.insert(seen, {step.number, step.interval, step.until_response,
                                      step.is_stimulus, step.tone});
    seen->names.insert(step.name);
    seen->fade_in.add(milliseconds(step.fade_in));
    seen->fade_out.add(milliseconds(step.fade_out));
    if (step.until_response && step.frames > 0) seen->timeout.add(milliseconds(step.frames));
    for (const auto& layer : trial.layers(step)) {
      sizes_[layer->name()].first.add(layer->box().width / scale.pixels_per_degree);
      sizes_[layer->name()].second.add(layer->box().height / scale.pixels_per_degree);
    }
    ++seen;
  }
}

// Steps may share a name, as blanks do, so they are matched in order.
void AsShown::note_timings(const std::vector<StepTiming>& timings) {
  auto next = steps_.begin();
  for (const StepTiming& timing : timings) {
    const auto step = std::find_if(next, steps_.end(), [&](const StepSeen& other) {
      return other.interval == timing.interval && other.names.contains(timing.name);
    });
    if (step == steps_.end()) continue;
    step->frames.add(timing.frames);
    step->milliseconds.add(1000 * timing.duration);
    next = step + 1;
  }
}

std::string AsShown::words_for_name(const std::string& name) const {
  if (name.find('$') == std::string::npos)
    return protocol_.stimuli.find(name) != nullptr ? quote(name) : "a blank";
  std::vector<std::string> options;
  for (const Node& value : words_.values_taken(name)) options.push_back(words_for_show(value));
  if (options.empty()) return "a blank";
  return (options.size() > 1 ? "either " : "") + members_in_prose(options, "or");
}

std::string AsShown::words_for_changed(const Node& stimulus, std::string_view link) const {
  const Node& like = *stimulus.find("like");
  const bool moves_group = leads_to_group(protocol_.stimuli, like) &&
                           (stimulus.find("x") != nullptr || stimulus.find("y") != nullptr);
  const std::string changes = words_.fields_of(stimulus, {"like"});
  if (changes.empty()) return words_for_show(like);
  return fmt::format("{}{}{}{}", words_for_show(like), link, changes,
                     moves_group ? ", where x and y move the whole group" : "");
}

std::string AsShown::words_for_show(const Node& show) const {
  if (show.is_text()) return words_for_name(show.text);
  if (show.find("like") != nullptr) {
    const bool changed = show.items.size() > 1;
    return words_for_changed(show, " (with ") + (changed ? ")" : "");
  }
  if (show.is_map()) return words_.words_for(show);
  std::vector<std::string> members;
  members.reserve(show.items.size());
  for (const Node& member : show.items) members.push_back(words_for_show(member));
  // "A and either B or C" can be read only one way.
  const auto is_certain = [](const std::string& member) { return !member.starts_with("either"); };
  std::stable_partition(members.begin(), members.end(), is_certain);
  return members.empty() ? "a blank" : members_in_prose(members, "and");
}

std::string AsShown::sentence_for(const Node& stimulus) const {
  const std::string subject = "The stimulus " + quote(stimulus.key);
  if (stimulus.is_list())
    return fmt::format("{} was a group of {}: {}.", subject, stimulus.items.size(),
                       words_for_show(stimulus));
  if (stimulus.find("like") != nullptr)
    return fmt::format("{} was like {}.", subject, words_for_changed(stimulus, ", but with "));
  const std::string text = fmt::format(
      "{} was {}{}", subject, stimulus.is_map() ? "of the kind " : "", words_for_show(stimulus));
  // A layer's box is rounded out to whole pixels, so it stands in only for an unwritten size.
  const auto box = sizes_.find(stimulus.key);
  const bool has_size = stimulus.find("size") != nullptr || stimulus.find("sigma") != nullptr;
  if (has_size || box == sizes_.end()) return text + ".";
  return fmt::format("{}, and covered {} by {} deg.", text, box->second.first.range(2),
                     box->second.second.range(2));
}

std::vector<std::string> AsShown::stimuli() const {
  std::vector<std::string> sentences;
  for (const Node& stimulus : protocol_.stimuli.items) {
    if (names_.contains(stimulus.key)) sentences.push_back(sentence_for(stimulus));
  }
  return sentences;
}

std::vector<std::string> AsShown::steps() const {
  std::vector<std::string> phrases;
  for (const StepSeen& step : steps_) {
    std::string phrase = words_for_show(show_of(step));
    if (step.is_stimulus && protocol_.task.intervals() > 1)
      phrase = fmt::format("interval {} ({})", step.interval, phrase);
    if (step.until_response) {
      phrase += " until the response";
      if (step.timeout.count > 0) phrase += " (at most " + step.timeout.range(0) + " ms)";
    } else if (step.milliseconds.count > 0) {
      const Spread& time = step.milliseconds;
      const std::string mean = fmt::format("{:.1f}", time.sum / time.count);
      phrase += fmt::format(" for {} ms ({} frame{}{})", mean, step.frames.range(0),
                            step.frames.most == 1 ? "" : "s",
                            time.range(1) == mean ? "" : "; range " + time.range(1) + " ms");
    }
    if (step.fade_in.most > 0) phrase += ", fading in over " + step.fade_in.range(0) + " ms";
    if (step.fade_out.most > 0) phrase += ", fading out over " + step.fade_out.range(0) + " ms";
    phrases.push_back(step.tone ? phrase + ", marked by a tone" : phrase);
  }
  return phrases;
}

}  // namespace dipper
