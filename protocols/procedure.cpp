#include "protocols/procedure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/text.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

namespace {

void check_response(const std::string& name, const Task& task, const Place& place,
                    Mistakes& mistakes) {
  if (name.empty()) return;
  std::vector<std::string> known;
  for (const Task::Response& response : task.responses) known.push_back(response.name);
  const bool names_the_targets_place = !task.is_detection && task.contents.front().choice.empty();
  if (task.response_named(name) == nullptr) {
    mistakes.add(place, quote(name) + " is not one of the task's responses", suggest(name, known));
  } else if (names_the_targets_place) {
    mistakes.add(
        place,
        fmt::format("the target's place is random, so the response {} cannot steer the level",
                    quote(name)),
        "Remove `response`, so that choosing the target is the success. For a match to the "
        "`foil`, write `down: 1` in a staircase, or `guess: 2%` in QUEST+");
  }
}

/// Of decrements, the highest is the weakest.
void check_direction(const Protocol& protocol, const Procedure& procedure, const Place& place,
                     Mistakes& mistakes) {
  const Procedure::Traits traits = procedure.traits();
  const std::vector<Measure> levels = procedure.levels();
  if (!traits.adaptive || traits.decreasing || seeks_match(protocol, traits) || levels.empty())
    return;
  if (levels.front().unit == Unit::decibels || levels.front().value >= 0 || levels.back().value > 0)
    return;
  mistakes.add(place,
               "the levels are below 0, so a correct answer would make the stimulus stronger",
               "Add `decreasing: true`, or use levels above 0 and write -$level in the stimulus");
}

/// Empty if it has no level but 0, which needs no unit.
std::optional<Unit> unit_of_levels(const Procedure& procedure) {
  for (const Measure& level : procedure.levels()) {
    if (level.value != 0 || level.unit != Unit::none) return level.unit;
  }
  return std::nullopt;
}

/// Analyses pool and compare the levels of different conditions.
void check_same_unit(const Procedure& first, const Procedure& other, const Place& place,
                     Mistakes& mistakes) {
  const std::optional<Unit> unit = unit_of_levels(first);
  if (!unit || symbol(unit_of_levels(other).value_or(*unit)) == symbol(*unit)) return;
  mistakes.add(place, "the conditions give their levels in different units",
               fmt::format("Write them all like {}", unit_help(*unit).example));
}

}  // namespace

// Each is defined in protocols/procedures/.
ProcedureKind constant_kind();
ProcedureKind staircase_kind();
ProcedureKind quest_plus_kind();
ProcedureKind quick_csf_kind();
ProcedureKind quest_linear_csf_kind();
ProcedureKind quest_scaling_kind();
ProcedureKind early_late_procedure_kind();

const std::vector<ProcedureKind>& procedure_kinds() {
  static const std::vector<ProcedureKind> kinds{
      constant_kind(),         staircase_kind(),     quest_plus_kind(),          quick_csf_kind(),
      quest_linear_csf_kind(), quest_scaling_kind(), early_late_procedure_kind()};
  return kinds;
}

std::unique_ptr<Chooser> Procedure::start_chooser(const Outset& outset) const {
  if (!outset.protocol.start_chooser) throw std::logic_error("The procedure has no chooser.");
  return outset.protocol.start_chooser(outset.protocol, outset.key);
}

bool seeks_match(const Protocol& protocol, const Procedure::Traits& traits) {
  if (!traits.response.empty()) return true;
  return traits.aims_at_half && !protocol.task.is_detection &&
         protocol.task.alternatives.size() == 2 &&
         protocol.source.tree.find("task")->find("foil") != nullptr;
}

void settle_procedures(Protocol& protocol, Mistakes& mistakes) {
  const Node* node = protocol.source.tree.find("procedure");
  const auto unread = [](const auto& procedure) { return !procedure; };
  if (node == nullptr || protocol.task.responses.empty() ||
      std::ranges::any_of(protocol.procedures, unread)) {
    return;
  }
  auto procedures = protocol.procedures;
  for (int i = 0; i < std::ssize(procedures); ++i) {
    const Procedure::Traits traits = procedures[i]->traits();
    check_response(traits.response, protocol.task, node->place, mistakes);
    check_direction(protocol, *procedures[i], node->place, mistakes);
    check_same_unit(*protocol.procedures.front(), *procedures[i], node->place, mistakes);
    if (traits.ends_early && protocol.split) {
      mistakes.add(node->place, "a procedure that may stop early cannot be split into sittings",
                   "Stop on `trials` alone, or repeat the procedure with `carry_over: true`");
    }
    if (traits.uses_chooser != procedures.front()->traits().uses_chooser) {
      mistakes.add(node->place, "a procedure that chooses the condition must serve all of them",
                   "Use one kind of procedure");
    } else if (auto settled = procedures[i]->settled(protocol, i, mistakes)) {
      procedures[i] = std::move(settled);
    }
  }
  protocol.procedures = std::move(procedures);
}

Arrangement read_arrangement(Fields& fields) {
  return {
      fields.get<std::string>({"vary", "The name that takes the level.", "level"}),
      fields
          .maybe<int>({"block", "Trials in a block. A break comes between blocks.", required, {1}})
          .value_or(0),
      fields
          .maybe<std::vector<std::string>>(
              {"blocked_by",
               "Condition names that stay fixed within a block, or `condition` for all "
               "of them. Without it, conditions are interleaved."})
          .value_or(std::vector<std::string>{}),
      fields.get<bool>(
          {"counterbalance",
           "Order the blocks by a balanced Latin square across subjects, not at random.", "false"}),
      fields.get<bool>(
          {"double_pass",
           "After a session's trials, show each again with the same noise, in the same order.",
           "false"})};
}

}  // namespace dipper
