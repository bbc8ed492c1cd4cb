#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "protocols/conditions.hpp"
#include "protocols/constants.hpp"
#include "protocols/protocol.hpp"
#include "protocols/step.hpp"
#include "protocols/substitution.hpp"
#include "stimuli/basis.hpp"

namespace dipper {
namespace {

class ProtocolReader {
 public:
  ProtocolReader(Protocol& protocol, Fields& fields) : p_(protocol), fields_(fields) {}

  void read() {
    read_heading();
    p_.variables = read_variables(
        named_items({"variables", "Named values, fixed or drawn at random, for use as $name."}),
        fields_.scale(), fields_.mistakes());
    read_condition_section();
    read_bases();
    p_.stimuli = named_items(
        {"stimuli", "Named stimuli. A list is a group; `like` copies another, with changes."});
    const auto task = fields_.get<Node>({"task", "What the subject is asked."});
    if (fields_.has("task")) {
      p_.task = read_kind(task, task_kinds(), "task", fields_.scale(), fields_.mistakes())
                    .value_or(Task{});
    }
    p_.timeline = fields_.get<Node>({"timeline", "The steps of a trial, in order."});
    p_.always = optional_node(
        {"always", "Stimuli that every step and gap shows too, such as a fixation mark."});
    p_.feedback = section({"feedback", "What follows a response."}, read_feedback);
    read_procedures();
    p_.practice = section({"practice", "Trials before the first block."}, read_practice, true);
    p_.catch_trials =
        section({"catch", "Trials scattered among the others."}, read_catch_trials, true);
    p_.breaks = section({"breaks", "When the subject rests."}, read_breaks);
    p_.timing =
        section({"timing", "What happens to a trial that the display mistimed."}, read_timing_rule);
    read_sessions();
    p_.analyses = optional_node({"analyses", "What is computed after each session."}).as_list();
    check_names();
  }

 private:
  Node optional_node(const Field& field) { return fields_.maybe<Node>(field).value_or(Node{}); }

  Node named_items(const Field& field) {
    Node node = optional_node(field);
    if (node.is_map() || node.is_nothing()) return node;
    fields_.mistake(field.name, fmt::format("{} must be named", field.name),
                    "Write each as 'name: value'");
    return {};
  }

  template <class Section>
  Section section(const Field& field, Section (*reader)(Fields&), bool only_if_given = false) {
    const Node node = optional_node(field);
    Section result;
    if (node.is_nothing() && only_if_given) return result;
    fields_.within(node, std::string(field.name), [&](Fields& inner) { result = reader(inner); });
    return result;
  }

  void read_heading() {
    read_format_version(fields_);
    // read_source() has applied this already, unless it is not text.
    fields_.maybe<std::string>(
        {"extends",
         "A shipped protocol or a file to start from. Maps merge key by key; "
         "anything else is replaced, as is a map that is given another `kind`. A key with no value "
         "is removed."});
    p_.name =
        fields_
            .maybe<std::string>({"name", "Names the study file. The default is the file's name."})
            .value_or("study");
    if (p_.name.empty() || p_.name.find_first_of("/\\\n") != std::string::npos ||
        p_.name.find_first_of(".-") == 0) {
      fields_.mistake("name", quote(p_.name) + " cannot name a study file",
                      "Use letters, digits and hyphens");
    }
    p_.description =
        fields_.maybe<std::string>({"description", "A line for `dipper list` and the report."})
            .value_or("");
    p_.seed = fields_.get<int>({"seed", "Fixes every random draw.", "1"});
    p_.background =
        fields_.get<Luminance>({"background", "The mean luminance.", "30 cd/m2", positive});
    p_.instructions =
        fields_.maybe<std::string>({"instructions", "Shown before each session."}).value_or("");
    p_.messages = section({"messages", "The other words that the subject reads."}, read_messages);
  }

  void read_condition_section() {
    Node node = optional_node({"conditions", "The combinations of values that trials are run in."});
    if (node.is_list()) {
      const Node rows = std::exchange(node, Node::of_map(node.place));
      node.set("rows", rows);
    }
    const std::set<std::string> used = names_used(p_.source.tree);
    fields_.within(node, "conditions", [&](Fields& inner) {
      inner.mistakes().collect(
          [&] { p_.conditions = read_conditions(inner, p_.source.assets.get(), used); });
    });
    if (p_.conditions.empty()) p_.conditions = {stand_in_condition(used)};
    override_conditions(p_.conditions, p_.source.overrides);
    for (const Node& condition : p_.conditions) {
      for (const Node& value : condition.items) {
        if (columns_.find(value.key) == nullptr) columns_.set(value.key, value);
      }
    }
  }

  /// After a mistake in the conditions, it lets the rest be checked with no complaint of each name.
  [[nodiscard]] Node stand_in_condition(const std::set<std::string>& used) const {
    Node condition = Node::of_map();
    for (const std::string& name : used) {
      if (std::ranges::find(p_.variables, name, &Variable::name) != p_.variables.end()) continue;
      if (name != "stimulus" && name != "choice")
        condition.set(name, {.form = Node::Form::text, .reported = true});
    }
    return condition;
  }

  /// The first value that any condition gives to this name, or null.
  [[nodiscard]] const Node* column_named(std::string_view name) const {
    const Node* column = columns_.find(name);
    return column != nullptr && !column->reported ? column : nullptr;
  }

  void read_bases() {
    p_.context.assets = p_.source.assets.get();
    const Node bases = named_items({"bases", "Named sets of images, for feature stimuli."});
    for (const Node& basis : bases.items) {
      const BasisContext context{p_.context.assets, p_.study_key() / "basis" / basis.key};
      p_.context.bases[basis.key] =
          read_kind(basis, basis_kinds(), "basis", fields_.scale(), fields_.mistakes(), context)
              .value_or(nullptr);
    }
  }

  /// The procedure may use fixed variables and a condition's values, so each condition has its own.
  void read_procedures() {
    const auto node = fields_.get<Node>(
        {"procedure", "How levels are chosen and trials are ordered, in one session."});
    p_.procedures.resize(p_.conditions.size());
    p_.arrangement.vary = "level";
    if (!fields_.has("procedure")) return;
    Node fixed = Node::of_map();
    for (const Variable& variable : p_.variables) {
      if (variable.scope == Scope::study)
        fixed.set(variable.name, variable.draw(p_.study_key() / variable.name, 1));
    }
    std::map<std::string, std::shared_ptr<const Procedure>> read_already;
    for (std::size_t i = 0; i < p_.conditions.size(); ++i) {
      const Node own = substitute(node, merge(merge(fixed, p_.conditions[i]), p_.source.overrides),
                                  fields_.mistakes());
      const auto [known, is_new] = read_already.try_emplace(to_json(own));
      if (is_new) known->second = read_procedure(own, i == 0);
      p_.procedures[i] = known->second;
    }
    if (p_.pass_trials() > most_trials_a_pass) {
      fields_.mistake("procedure",
                      fmt::format("one pass would take over {} trials", most_trials_a_pass),
                      "Use fewer repeats, levels or conditions");
    }
  }

  std::shared_ptr<const Procedure> read_procedure(const Node& node, bool first) {
    auto chosen =
        choose_kind(node, procedure_kinds(), "procedure", fields_.scale(), fields_.mistakes());
    if (!chosen) return nullptr;
    Fields& fields = chosen->fields;
    auto procedure = procedure_kinds()[chosen->index].read(fields);
    const Arrangement arrangement = read_arrangement(fields);
    fields.finish();
    if (!first && p_.procedures.front() && fields.sound() && arrangement != p_.arrangement) {
      fields.mistake("",
                     "the conditions differ in `vary`, `block`, `blocked_by`, `counterbalance` or "
                     "`double_pass`, which hold for the whole session",
                     "Give that field one value");
    }
    p_.arrangement = arrangement;
    check_variable_name({.key = p_.arrangement.vary, .place = fields.place("vary")},
                        fields.mistakes());
    std::vector<std::string> known = columns_.keys();
    known.emplace_back("condition");
    for (const std::string& name : p_.arrangement.blocked_by) {
      if (std::ranges::find(known, name) != known.end()) continue;
      fields.mistake("blocked_by", quote(name) + " is not a name in the conditions",
                     suggest(name, known));
    }
    if (p_.arrangement.counterbalance && p_.arrangement.blocked_by.empty()) {
      fields.mistake("counterbalance", "interleaved conditions have no order to counterbalance",
                     "Add `blocked_by`");
    }
    if (!fields.sound()) return nullptr;
    if (const Node* column = column_named(p_.arrangement.vary);
        column != nullptr && !procedure->levels().empty()) {
      fields.mistakes().add(column->place,
                            quote(column->key) + " is set by both the conditions and the procedure",
                            "Rename it here, or give the procedure another name to `vary`");
    }
    const bool used = names_used(p_.source.tree).contains(p_.arrangement.vary);
    if (!procedure->levels().empty() && !used) {
      fields.mistake(
          "vary",
          fmt::format("nothing uses ${}, so every level would look the same", p_.arrangement.vary),
          fmt::format("Use it in a stimulus, as in `contrast: ${}`", p_.arrangement.vary));
    }
    return procedure;
  }

  void read_sessions() {
    const Field field{
        "sessions",
        "How often the procedure is repeated, or {split: n} to cut one pass into n sittings.",
        required, session_counts};
    const Node sessions = optional_node(field);
    p_.split = sessions.is_map();
    if (p_.split) {
      fields_.within(sessions, "sessions", [&](Fields& inner) {
        p_.sessions =
            inner.get<int>({"split", "The number of sittings.", required, session_counts});
      });
      if (p_.pass_trials() > 0 && p_.sessions > p_.pass_trials()) {
        fields_.mistake("sessions", "there are more sittings than trials", "Use fewer sittings");
      }
    } else if (!sessions.is_nothing()) {
      p_.sessions = fields_.convert<int>(sessions, field);
    }

    long covered = 0;
    for (const Node& phase :
         optional_node({"phases", "Runs of sessions that differ in some variables."}).as_list()) {
      fields_.within(phase, "the phase",
                     [&](Fields& inner) { p_.phases.push_back(read_phase(inner)); });
      covered += p_.phases.back().sessions;
      for (const Node& value : p_.phases.back().set.items)
        check_variable_name(value, fields_.mistakes());
    }
    if (p_.phases.empty()) {
      p_.phases.push_back({.sessions = p_.sessions});
    } else if (sessions.is_nothing()) {
      p_.sessions =
          static_cast<int>(std::min<double>(static_cast<double>(covered), session_counts.high));
    } else if (covered != p_.sessions) {
      fields_.mistake("phases",
                      fmt::format("the phases cover {}, and the study has {}",
                                  count_of(covered, "session"), p_.sessions),
                      "Make them agree, or remove `sessions`");
    }
  }

  /// A value that is set and never used, or set and then overridden, is nearly always a slip.
  void check_names() {
    const std::vector<std::string> known = p_.variable_names();
    for (const Node* values : {&p_.source.overrides, &p_.practice.set, &p_.catch_trials.set}) {
      for (const Node& value : values->items) {
        if (std::ranges::find(known, value.key) != known.end()) continue;
        fields_.mistakes().add(value.place,
                               quote(value.key) + " is not one of the protocol's variables",
                               suggest(value.key, known));
      }
    }
    const std::set<std::string> used = names_used(p_.source.tree);
    for (const Phase& phase : p_.phases) {
      for (const Node& value : phase.set.items) check_phase_value(value, used);
    }
  }

  void check_phase_value(const Node& value, const std::set<std::string>& used) {
    const std::string& name = value.key;
    const auto refuse = [&](std::string cause, std::string remedy) {
      fields_.mistakes().add(value.place, std::move(cause), std::move(remedy));
    };
    const Node* procedure = p_.source.tree.find("procedure");
    if (column_named(name) != nullptr) {
      refuse(quote(name) + " is set by both a phase and the conditions", "Keep one");
    } else if (name == p_.arrangement.vary && p_.procedures.front() && p_.has_levels()) {
      refuse(quote(name) + " is set by both a phase and the procedure", "Keep one");
    } else if (!used.contains(name)) {
      refuse(fmt::format("nothing uses ${}", name),
             used.empty() ? "Use it in a stimulus" : suggest(name, {used.begin(), used.end()}));
    } else if (procedure != nullptr && names_used(*procedure).contains(name) &&
               p_.source.overrides.find(name) == nullptr) {
      refuse(fmt::format("the procedure uses ${}, and is the same in every phase", name),
             "Write the value in the procedure, or give each phase a protocol of its own");
    }
  }

  Protocol& p_;
  Fields& fields_;
  Node columns_ = Node::of_map();  // the first value of each name in the conditions
};

}  // namespace

Protocol read_protocol(Source source, Station station, Mistakes& mistakes) {
  Protocol protocol{.source = std::move(source), .station = std::move(station)};
  Fields fields(with_constants(protocol.source, mistakes), "the protocol", protocol.station.scale(),
                mistakes);
  ProtocolReader(protocol, fields).read();
  fields.finish();
  check_constants(protocol, mistakes);
  settle_procedures(protocol, mistakes);
  return protocol;
}

std::vector<Description> describe_protocol() {
  return {
      describe("protocol", "The top level of a protocol file.",
               [](Fields& fields) {
                 Protocol protocol;
                 ProtocolReader(protocol, fields).read();
               }),
      describe("conditions", "A plain list stands for `rows`.",
               [](Fields& fields) { read_conditions(fields, nullptr, {}); }),
      describe("step", "One item of the timeline.", read_step),
      describe("feedback", "What follows a response.", read_feedback),
      describe("practice", "Analyses and the procedure leave these trials out.", read_practice),
      describe("catch", "Analyses and the procedure leave these trials out.", read_catch_trials),
      describe("breaks", "A break ends when the subject presses a key.", read_breaks),
      describe("timing", "Late frames are recorded on every trial, whatever this says.",
               read_timing_rule),
      describe("phase", "One item of `phases`.", read_phase),
      describe("messages", "Changing these does not change the design.", read_messages),
  };
}

bool is_protocol_field(std::string_view name) {
  return std::ranges::any_of(describe_protocol().front().fields, [&](const Declaration& declared) {
    return declared.field.name == name;
  });
}

}  // namespace dipper
