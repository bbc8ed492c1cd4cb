#include "protocols/layer_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/text.hpp"
#include "protocols/substitution.hpp"

namespace dipper {
namespace {

constexpr std::size_t most_kept_layers = 4096;
constexpr std::size_t deepest_like = 32;

/// Unlike merge(), this keeps the other fields when the kind changes.
Node with_changes(Node stimulus, const Node& changes) {
  for (const Node& change : changes.items) {
    const Node* old = stimulus.find(change.key);
    stimulus.set(change.key, old != nullptr ? merge(*old, change) : change);
  }
  return stimulus;
}

/// The x and y of a copy that `changes` gives too.
Node moves_replaced(const Node& copy, const Node& changes) {
  Node moves = Node::of_map(copy.place);
  for (const char* axis : {"x", "y"}) {
    const Node* own = copy.find(axis);
    const Node* change = changes.find(axis);
    if (own != nullptr && change != nullptr && !change->is_nothing()) moves.set(axis, *own);
  }
  return moves;
}

}  // namespace

struct LayerReader::Walk {
  const Node& variables;
  Mistakes& mistakes;
  Layers layers;
  std::vector<std::string> names;  // from the step down to the stimulus in hand
  std::size_t member = 0;          // where the names of the innermost group's member start
  int visits = 0;
  /// Each x and y that a later copy gave anew. A single layer forgets them, and a group adds them.
  std::vector<Node> earlier_moves;
};

LayerReader::LayerReader(const Node& stimuli, const StimulusContext& context, const Scale& scale)
    : stimuli_(stimuli), context_(context), scale_(scale) {}

Layers LayerReader::read(const Node& show, const Node& variables, Mistakes& mistakes) {
  Walk walk{variables, mistakes};
  mistakes.collect([&] { expand(show, Node::of_map(), {}, walk); });
  return std::move(walk.layers);
}

void LayerReader::expand(const Node& item, Node changes, Offset offset, Walk& walk) {
  if (++walk.visits > 8 * most_layers || std::ssize(walk.layers) > most_layers) {
    throw BadInput(item.place, fmt::format("this step has over {} layers", most_layers),
                   "Draw the elements into an image instead");
  }
  if (item.is_text()) {
    expand_name(item, std::move(changes), offset, walk);
  } else if (item.is_list()) {
    // x and y move a group as a whole; any other change reaches each of its members.
    const auto move_by = [&](const Node& move) {
      Fields fields(substitute(move, walk.variables, walk.mistakes), "the group", scale_,
                    walk.mistakes);
      const Offset shift = read_offset(fields);
      offset = {{offset.x.value + shift.x.value}, {offset.y.value + shift.y.value}};
    };
    move_by(changes);
    std::vector<Node> earlier_moves = std::exchange(walk.earlier_moves, {});
    std::ranges::for_each(earlier_moves, move_by);
    changes.erase("x");
    changes.erase("y");
    const std::size_t outer = std::exchange(walk.member, walk.names.size());
    for (const Node& member : item.items) expand(member, changes, offset, walk);
    walk.member = outer;
    walk.earlier_moves = std::move(earlier_moves);
  } else if (const Node* like = item.find("like")) {
    Node own = item;
    own.erase("like");
    walk.earlier_moves.push_back(moves_replaced(own, changes));
    expand(*like, with_changes(std::move(own), changes), offset, walk);
    walk.earlier_moves.pop_back();
  } else if (item.is_map()) {
    Node node = with_changes(item, changes);
    std::erase_if(node.items, [](const Node& field) {
      return field.is_nothing() && is_variable_name(field.key);
    });
    if (changes.place.line() > 0) node.place = changes.place;
    add_layer(substitute(std::move(node), walk.variables, walk.mistakes), offset, walk);
  }
}

void LayerReader::expand_name(const Node& name, Node changes, Offset offset, Walk& walk) {
  const Node value = substitute(name, walk.variables, walk.mistakes);
  if (value.reported) return walk.mistakes.defer();
  const bool is_variable =
      !value.is_text() || (value.text != name.text && value.text.find('$') != std::string::npos);
  const Node* named = is_variable ? &value : stimuli_.find(value.text);
  const std::string& word = is_variable ? name.text : value.text;
  if (named == nullptr) {
    if (lower(word) == "none") return;
    return walk.mistakes.add(
        value.place, "there is no stimulus " + quote(word),
        word == "stimulus" ? "Did you mean '$stimulus'?" : suggest(word, stimuli_.keys()));
  }
  if (std::ranges::find(walk.names, word) != walk.names.end() || walk.names.size() > deepest_like) {
    throw BadInput(name.place,
                   fmt::format("{} is defined through itself, or through over {} others",
                               quote(word), deepest_like),
                   "Give one of them a `kind`");
  }
  names_met_.insert(word);
  walk.names.push_back(word);
  expand(*named, std::move(changes), offset, walk);
  walk.names.pop_back();
}

void LayerReader::add_layer(const Node& node, Offset offset, Walk& walk) {
  // A layer takes the first name that led to it within its group, or else the group's.
  const auto is_written = [](const std::string& word) {
    return word.find('$') == std::string::npos;
  };
  const auto first = walk.names.begin() + static_cast<long>(walk.member);
  const auto own = std::find_if(first, walk.names.end(), is_written);
  const auto group = std::find_if(std::make_reverse_iterator(first), walk.names.rend(), is_written);
  const Node* kind = node.find("kind");
  const std::string name = own != walk.names.end()      ? *own
                           : group != walk.names.rend() ? *group
                           : kind != nullptr            ? kind->text
                                                        : "";
  if (kept_.size() > most_kept_layers) kept_.clear();
  auto& layer =
      kept_[fmt::format("{} {} {} {}", name, offset.x.value, offset.y.value, to_json(node))];
  if (!layer) layer = Layer::read(node, name, offset, context_, scale_, walk.mistakes);
  if (layer) walk.layers.push_back(layer);
}

}  // namespace dipper
