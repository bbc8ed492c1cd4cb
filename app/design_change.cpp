#include "app/design_change.hpp"

#include <fmt/core.h>

#include "analysis/level_unit.hpp"
#include "app/console.hpp"
#include "app/stored_protocols.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_differences = 30;

void add_differences(const Node& before, const Node& after, const std::string& path,
                     std::vector<std::string>& lines) {
  if (to_json(before) == to_json(after)) return;
  const std::size_t known = lines.size();
  const auto inner = [&](const std::string& name) {
    return path.empty() ? name : path + "." + name;
  };
  const Node nothing;
  if ((before.is_map() || before.is_nothing()) && (after.is_map() || after.is_nothing())) {
    for (const Node& item : before.items) {
      const Node* other = after.find(item.key);
      add_differences(item, other != nullptr ? *other : nothing, inner(item.key), lines);
    }
    for (const Node& item : after.items) {
      if (before.find(item.key) == nullptr) add_differences(nothing, item, inner(item.key), lines);
    }
  } else if (before.is_list() && after.is_list() && before.items.size() == after.items.size()) {
    for (std::size_t i = 0; i < before.items.size(); ++i)
      add_differences(before.items[i], after.items[i], inner(std::to_string(i + 1)), lines);
  }
  if (lines.size() > known) return;
  const auto shown = [](const Node& node) {
    return node.is_nothing() ? "(not given)" : shortened(to_label(node), 60);
  };
  lines.push_back(one_line(path.starts_with("files.") && before.is_text() && after.is_text()
                               ? fmt::format("  {}: its contents changed", path)
                               : fmt::format("  {}: {} -> {}", path, shown(before), shown(after))));
}

std::string differences_between(const Node& before, const Node& after) {
  std::vector<std::string> lines;
  add_differences(before, after, "", lines);
  if (const std::size_t count = lines.size(); count > most_differences) {
    lines.resize(most_differences);
    lines.push_back(fmt::format("  and {} more", count - most_differences));
  }
  return join(lines, "\n");
}

}  // namespace

std::string describe_change(const ProtocolRecord& before, const Protocol& after) {
  Mistakes none;
  return differences_between(design_of(read_source(before, none)), design_of(after.source));
}

bool have_same_levels(const Protocol& a, const Protocol& b) {
  return a.arrangement.vary == b.arrangement.vary && symbol(level_unit(a)) == symbol(level_unit(b));
}

bool carries_over(const Protocol& before, const Protocol& after) {
  return !after.split && have_same_levels(before, after);
}

const StoredRun* run_of_current_design(const std::vector<SubjectProgress>& subjects,
                                       const SessionId& subject) {
  const StoredRun* changed = nullptr;
  for (const StoredRun* run : all_runs(subjects)) {
    if (run->record.session.source != subject.source || !run->has(EventKind::design_changed))
      continue;
    if (changed == nullptr || run->started > changed->started) changed = run;
  }
  if (changed != nullptr) return changed;
  const SubjectProgress* own = find_subject(subjects, subject.subject, subject.source);
  return own != nullptr ? &own->last_run() : latest_run(subjects, subject.source);
}

void say_differences(const StudyFile& study, const StoredRun& last, const Protocol& protocol,
                     const RunRecord& run) {
  const auto say_any = [](const std::string& heading, const std::string& lines) {
    if (!lines.empty()) say(heading + "\n" + lines);
  };
  Mistakes none;
  const Source before = read_source(study.protocol(last.protocol), none);
  const std::string change = differences_between(design_of(before), design_of(protocol.source));
  say_any("The design differs from this subject's last run, whose data will be kept apart:",
          change);
  if (!change.empty() && protocol.looks_back() &&
      !carries_over(*StoredProtocols(study).of(last), protocol))
    say("The procedure starts afresh, as it cannot use the trials of that design.");
  if (change.empty())
    say_any("The protocol was edited, and its design is the same:",
            differences_between(before.tree, protocol.source.tree));
  say_any("The station differs from this subject's last run:",
          differences_between(parse_yaml(last.record.station, {}), parse_yaml(run.station, {})));
  if (last.record.observer != run.observer)
    say_any("The observer differs from this subject's last run:",
            "  " + last.record.observer + " -> " + run.observer);
}

}  // namespace dipper
