#include "protocols/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/station.hpp"
#include "core/text.hpp"
#include "core/yaml.hpp"
#include "protocols/library.hpp"
#include "protocols/protocol.hpp"

namespace dipper {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_extends_chain = 16;

class SourceReader {
 public:
  SourceReader(Assets& assets, Mistakes& mistakes) : assets_(assets), mistakes_(mistakes) {}

  /// `named_at` is the file whose folder `name` is relative to.
  Node read(const std::string& name, const Place& named_at) {
    const Assets::File file = open(name, named_at);
    if (std::ranges::find(chain_, file.place.file()) != chain_.end() ||
        chain_.size() == longest_extends_chain) {
      throw BadInput(named_at,
                     fmt::format("extending {} goes round in a circle, or over {} files deep",
                                 quote(name), longest_extends_chain),
                     "Remove one 'extends'");
    }
    chain_.push_back(file.place.file());
    Node tree = parse_yaml(file.bytes, file.place, mistakes_);
    if (!tree.is_map()) {
      throw BadInput(tree.place, "this is not a protocol",
                     "Start from a shipped one, with 'dipper new gabor-detection mine.yaml'");
    }
    if (tree.find("name") == nullptr) {
      tree.set("name", Node::of_text(fs::path(name).stem(), tree.place));
    }
    const Node* parent = tree.find("extends");
    if (parent == nullptr || !parent->is_text()) return tree;
    Node base = read(parent->text, parent->place);
    base.erase("description");
    tree.erase("extends");
    return merge(std::move(base), tree);
  }

 private:
  Assets::File open(const std::string& name, const Place& named_at) {
    const std::string kept_as = "shipped:" + name;
    const auto shipped = shipped_protocols().find(name);
    if (shipped != shipped_protocols().end() || assets_.has(kept_as)) {
      return {assets_.keep(kept_as, [&] { return std::string(shipped->second); }), Place(name)};
    }
    try {
      return assets_.file(name, named_at);
    } catch (const BadInput&) {
      if (name.find_first_of("./") != std::string::npos) throw;
      throw BadInput(named_at, quote(name) + " is neither a file nor a shipped protocol",
                     suggest(name, shipped_names()));
    }
  }

  Assets& assets_;
  Mistakes& mistakes_;
  std::vector<std::string> chain_;
};

void set_path(Node& node, std::string_view path, const Node& value) {
  const std::string step(path.substr(0, path.find('.')));
  Node* child = node.find(step);
  if (node.is_list()) {
    const double number = parse_number(step).value_or(0);
    if (number < 1 || number > static_cast<double>(node.items.size())) {
      throw BadInput(value.place, quote(step) + " is not an item of this list",
                     fmt::format("Give a number from 1 to {}", node.items.size()));
    }
    child = &node.items[static_cast<std::size_t>(number) - 1];
  } else if (child == nullptr) {
    if (!node.is_map()) node = {.form = Node::Form::map, .key = node.key, .place = value.place};
    node.set(step, {.place = value.place});
    child = node.find(step);
  }
  if (step.size() < path.size()) return set_path(*child, path.substr(step.size() + 1), value);
  std::string key = child->key;
  *child = value;
  child->key = std::move(key);
}

void move_to(Node& node, const Place& place) {
  node.place = place;
  for (Node& item : node.items) move_to(item, place);
}

void apply_setting(const std::string& setting, Source& source) {
  const Place place("--set " + setting.substr(0, setting.find('=')));
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos ||
      std::ranges::count(setting.substr(0, equals), '.') > deepest_yaml) {
    throw BadInput(place, "this is not name=value", "Write it like --set level=5%");
  }
  const std::string name(trim(setting.substr(0, equals)));
  if (name == "extends")
    throw BadInput(place, "`extends` is applied before any --set", "Change it in the file");
  Node value = parse_yaml(setting.substr(equals + 1), place);
  move_to(value, place);
  const Node* variables = source.tree.find("variables");
  const bool is_variable = variables != nullptr && variables->find(name) != nullptr;
  if (!is_variable && (name.find('.') != std::string::npos || is_protocol_field(name))) {
    set_path(source.tree, name, value);
  } else {
    source.overrides.set(name, std::move(value));
  }
}

Source read_from(std::shared_ptr<Assets> assets, const std::string& name,
                 const std::vector<std::string>& settings, Mistakes& mistakes) {
  Source source{
      .assets = std::move(assets), .main_file = fs::path(name).filename(), .settings = settings};
  source.tree = SourceReader(*source.assets, mistakes).read(name, Place());
  for (const std::string& setting : settings)
    mistakes.collect([&] { apply_setting(setting, source); });
  return source;
}

void sort_keys(Node& node) {
  // The order of choices and of crossed conditions is part of the design.
  if (node.is_map() && node.key != "choices" && node.key != "cross") {
    std::ranges::sort(node.items, {}, &Node::key);
  }
  for (Node& item : node.items) sort_keys(item);
}

}  // namespace

Source read_source(const std::string& name_or_file, const std::vector<std::string>& settings,
                   Mistakes& mistakes, Assets::Files derived) {
  return read_from(
      std::make_shared<Assets>(fs::path(name_or_file).parent_path(), std::move(derived)),
      name_or_file, settings, mistakes);
}

Source read_source(const ProtocolRecord& record, Mistakes& mistakes) {
  return read_from(std::make_shared<Assets>("", record.files), record.main_file, record.settings,
                   mistakes);
}

Node design_of(const Source& source) {
  Node design = source.tree;
  for (const char* wording : {"description", "instructions", "messages", "analyses"})
    design.erase(wording);
  // More sessions of the same procedure change nothing that a subject has seen.
  const Node* sessions = design.find("sessions");
  if (sessions != nullptr && !sessions->is_map() && design.find("phases") == nullptr)
    design.erase("sessions");
  if (!source.overrides.items.empty()) design.set("--set", source.overrides);
  Node files = Node::of_map();
  for (const auto& [name, bytes] : source.assets->files()) {
    const std::string extension = lower(fs::path(name).extension().string());
    const bool protocol = name == source.main_file || name.starts_with("shipped:") ||
                          extension == ".yaml" || extension == ".yml";
    if (!protocol && !Assets::is_derived(name)) files.set(name, Node::of_text(sha256(bytes)));
  }
  if (!files.items.empty()) design.set("files", std::move(files));
  sort_keys(design);
  return design;
}

}  // namespace dipper
