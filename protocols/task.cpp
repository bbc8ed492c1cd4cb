#include "protocols/task.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/keys.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr int most_alternatives = 40;
constexpr std::size_t most_positions = 35;  // the default keys are 1 to 9, and a to z

/// Adds a response, after checking its key.
void add_response(Task& task, std::string name, const Node& key, int alternative, Fields& fields) {
  const std::string word = lower(fields.convert<std::string>(key, {"key", ""}));
  if (std::ranges::find(key_names(), word) == key_names().end()) {
    fields.mistakes().add(
        key.place, quote(to_label(key)) + " is not a key's name",
        word == "escape" ? "Choose another key: Escape ends the run" : suggest(word, key_names()));
  } else if (task.response_to(word) != nullptr) {
    fields.mistakes().add(key.place,
                          fmt::format("the key {} is given to two responses", quote(word)),
                          "Give each response its own key");
  }
  task.responses.push_back({std::move(name), word, alternative});
}

/// The keys given, or else 1, 2, 3 and so on.
std::vector<Node> read_keys(Fields& fields, int count, std::string_view help) {
  auto keys = fields.maybe<std::vector<Node>>({"keys", help});
  if (keys && std::ssize(*keys) == count) return *keys;
  if (fields.sound() && keys) {
    fields.mistake("keys", fmt::format("the task needs {}", count_of(count, "key")),
                   "List one for each response");
  }
  std::vector<Node> numbers;
  numbers.reserve(count);
  for (int i = 0; i < count; ++i)
    numbers.push_back(Node::of_text(i < 9 ? std::to_string(i + 1)
                                          : std::string(1, static_cast<char>('a' + i - 9))));
  return numbers;
}

struct TargetAndFoil {
  Node target;
  Node foil;
};

TargetAndFoil read_target(Fields& fields) {
  return {
      fields.get<Node>({"target", "The stimulus to be found."}),
      fields.maybe<Node>({"foil", "What is shown where the target is not. The default is nothing."})
          .value_or(Node::of_list({}))};
}

Task read_classify(Fields& fields) {
  const auto choices =
      fields.get<Node>({"choices", "Each choice's name and key, as in {A: left, B: right}."});
  const auto show = fields.maybe<Node>({"show",
                                        "One stimulus for all choices, which uses $choice. Without "
                                        "it, each choice names a stimulus."});
  Task task;
  const auto count = std::ssize(choices.items);
  if (!choices.is_map() || count < 2 || count > most_alternatives) {
    if (fields.has("choices")) {
      fields.mistake(
          "choices",
          fmt::format("choices needs from 2 to {} names, each with its key", most_alternatives),
          "Write it like {A: left, B: right}");
    }
    return task;
  }
  for (int i = 0; i < count; ++i) {
    const Node& choice = choices.items[i];
    task.contents.push_back({show.value_or(Node::of_text(choice.key, choice.place)), choice.key});
    task.alternatives.push_back({choice.key, {i}, 1.0 / static_cast<double>(count)});
    add_response(task, choice.key, choice, i, fields);
  }
  return task;
}

/// Stimuli moved to a position, which is [x, y].
Node placed(const Node& show, const Node& position, Fields& fields) {
  Node moved = Node::of_map(position.place);
  moved.set("like", Node::of_list({show}, position.place));
  if (position.is_list() && position.items.size() == 2) {
    moved.set("x", position.items[0]);
    moved.set("y", position.items[1]);
  } else {
    fields.mistakes().add(position.place, quote(to_label(position)) + " is not a position",
                          "Write positions like [[-2 deg, 0], [2 deg, 0]]");
  }
  return moved;
}

/// The target is in one of `count` intervals.
Task task_in_time(const TargetAndFoil& stimuli, int count) {
  Task task{.contents = {{stimuli.foil}, {stimuli.target}}};
  for (int i = 0; i < count; ++i) {
    std::vector<int> contents(count);
    contents[i] = 1;
    task.alternatives.push_back({std::to_string(i + 1), contents, 1.0 / count});
  }
  return task;
}

/// The target is at one of the positions, in a single interval.
Task task_in_space(const TargetAndFoil& stimuli, const std::vector<Node>& positions,
                   Fields& fields) {
  Task task;
  const auto count = static_cast<int>(positions.size());
  for (int i = 0; i < count; ++i) {
    Node all = Node::of_list({}, fields.place("positions"));
    for (int j = 0; j < count; ++j)
      all.items.push_back(placed(j == i ? stimuli.target : stimuli.foil, positions[j], fields));
    task.contents.push_back({all});
    task.alternatives.push_back({std::to_string(i + 1), {i}, 1.0 / count});
  }
  return task;
}

Task read_forced_choice(Fields& fields) {
  const auto intervals =
      fields.maybe<int>({"intervals",
                         "How many intervals; the target is in one. 2 unless `positions` is given.",
                         required,
                         {2, 9}});
  auto positions = fields.maybe<std::vector<Node>>(
      {"positions",
       "Instead of `intervals`: a list of [x, y], shown together; the target is at one."});
  const TargetAndFoil stimuli = read_target(fields);
  if (positions && (intervals || positions->size() < 2 || positions->size() > most_positions)) {
    fields.mistake("positions",
                   fmt::format("forced choice needs either intervals, or from 2 to {} positions",
                               most_positions),
                   "Write `intervals: 2`, or `positions: [[-2 deg, 0], [2 deg, 0]]`");
    positions.reset();
  }
  const int count = positions ? static_cast<int>(positions->size()) : intervals.value_or(2);
  const std::vector<Node> keys = read_keys(
      fields, count, "A key for each interval or position. The default is 1 to 9, then a, b, ...");
  Task task = positions ? task_in_space(stimuli, *positions, fields) : task_in_time(stimuli, count);
  for (int i = 0; i < count; ++i) add_response(task, task.alternatives[i].name, keys[i], i, fields);
  return task;
}

/// One interval, in which the target is present ("yes") or not ("no").
Task read_detection(Fields& fields) {
  const auto [target, foil] = read_target(fields);
  const double present =
      fields.get<Fraction>({"present", "The probability of the target.", "50%", {0.01, 0.99}})
          .value;
  return {.contents = {{target}, {foil}},
          .alternatives = {{"yes", {0}, present}, {"no", {1}, 1 - present}},
          .is_detection = true};
}

Task read_yes_no(Fields& fields) {
  Task task = read_detection(fields);
  const Node keys =
      fields.maybe<Node>({"keys", "The keys for yes and for no. The default is [y, n]."})
          .value_or(Node::of_list({Node::of_text("y"), Node::of_text("n")}));
  for (int i = 0; i < 2; ++i) {
    const std::string& name = task.alternatives[i].name;
    const Node* key = keys.items.size() != 2 ? nullptr
                      : keys.is_map()        ? keys.find(name)
                                             : &keys.items[i];
    if (key == nullptr) {
      fields.mistake("keys", "the task needs a key for yes and a key for no",
                     "Write [y, n] or {yes: y, no: n}");
    } else {
      add_response(task, name, *key, i, fields);
    }
  }
  return task;
}

Task read_rating(Fields& fields) {
  Task task = read_detection(fields);
  const int count = fields.get<int>(
      {"ratings",
       "From 1, sure that it was absent, to this, sure that it was present. The upper half "
       "count as yes, and the middle of an odd scale as no.",
       required,
       {2, 20}});
  const std::vector<Node> keys =
      read_keys(fields, count, "A key for each rating. The default is 1 to 9, then a, b, ...");
  for (int i = 0; i < count; ++i)
    add_response(task, std::to_string(i + 1), keys[i], 2 * i >= count ? 0 : 1, fields);
  return task;
}

}  // namespace

int Task::alternative_at(double uniform) const {
  int index = 0;
  for (; index + 1 < std::ssize(alternatives); ++index) {
    uniform -= alternatives[index].probability;
    if (uniform < 0) break;
  }
  return index;
}

const Task::Response* Task::response_to(std::string_view key) const {
  const auto found = std::ranges::find(responses, key, &Response::key);
  return found == responses.end() ? nullptr : &*found;
}

const Task::Response* Task::response_named(std::string_view name) const {
  const auto found = std::ranges::find(responses, name, &Response::name);
  return found == responses.end() ? nullptr : &*found;
}

const std::vector<Kind<Task>>& task_kinds() {
  static const std::vector<Kind<Task>> kinds{
      {"classify", "Name the one stimulus that was shown.", read_classify},
      {"forced_choice", "Say which interval or position held the target.", read_forced_choice},
      {"yes_no", "Say whether the target was there.", read_yes_no},
      {"rating", "Rate how sure you are that the target was there.", read_rating},
  };
  return kinds;
}

}  // namespace dipper
