#include "protocols/procedure.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/text.hpp"
#include "protocols/protocol.hpp"

namespace dipper {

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

void settle_procedures(Protocol& protocol, Mistakes& mistakes) {
  const Node* node = protocol.source.tree.find("procedure");
  const auto unread = [](const auto& procedure) { return !procedure; };
  if (node == nullptr || protocol.task.responses.empty() ||
      std::ranges::any_of(protocol.procedures, unread)) {
    return;
  }
  std::vector<std::string> responses;
  for (const Task::Response& response : protocol.task.responses) responses.push_back(response.name);
  auto procedures = protocol.procedures;
  for (int i = 0; i < std::ssize(procedures); ++i) {
    const Procedure::Traits traits = procedures[i]->traits();
    if (!traits.response.empty() && protocol.task.response_named(traits.response) == nullptr) {
      mistakes.add(node->place, quote(traits.response) + " is not one of the task's responses",
                   suggest(traits.response, responses));
    }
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
