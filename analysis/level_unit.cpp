#include "analysis/level_unit.hpp"

#include "protocols/substitution.hpp"

namespace dipper {
namespace {

/// Refines `unit` by each angle that is written in a node, which may be null.
void refine_angle_unit(Unit& unit, const Node* node) {
  if (node == nullptr) return;
  const Unit written = written_unit(node->text);
  if (written == Unit::arcseconds || (written == Unit::arcminutes && unit == Unit::degrees))
    unit = written;
  for (const Node& item : node->items) refine_angle_unit(unit, &item);
}

}  // namespace

Unit level_unit(const Protocol& protocol) {
  const std::vector<Measure> levels = protocol.procedures.front()->levels();
  Unit unit = levels.empty() ? Unit::none : levels.back().unit;
  if (unit != Unit::degrees) return unit;
  const Node* procedure = protocol.source.tree.find("procedure");
  const Node* variables = protocol.source.tree.find("variables");
  refine_angle_unit(unit, procedure);
  for (const std::string& name : names_used(*procedure)) {
    if (variables != nullptr) refine_angle_unit(unit, variables->find(name));
    for (const Node& condition : protocol.conditions) refine_angle_unit(unit, condition.find(name));
  }
  return unit;
}

}  // namespace dipper
