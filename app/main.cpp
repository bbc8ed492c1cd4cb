#include <malloc.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <exception>

#include "app/command.hpp"
#include "app/console.hpp"
#include "core/text.hpp"

namespace dipper {
namespace {

constexpr int failed_while_working = 1;
constexpr int bad_input = 2;

/// A command as CLI11 knows it. Every value stays text, because CLI11 reads 010 as 8.
struct Entry {
  Command command;
  CLI::App* parser;
  std::map<std::string, CLI::Option*> options;

  [[nodiscard]] Arguments arguments() const {
    Arguments::Given given;
    for (const Option& option : command.options) {
      const std::vector<std::string>& values = options.at(option.name)->results();
      if (values.empty()) continue;
      if (option.check != nullptr) option.check(values.back());
      given[option.name] = values;
    }
    return Arguments(std::move(given));
  }
};

CLI::Option* add_option(CLI::App& parser, const Option& option) {
  const bool positional = !option.name.starts_with('-');
  if (!positional && option.value.empty())
    return parser.add_flag(option.name)
        ->description(option.help)
        ->disable_flag_override(!option.from_field);
  const std::string alias = option.name == "-o" ? "--output" : option.alias;
  CLI::Option* added = parser.add_option(alias.empty() ? option.name : option.name + "," + alias);
  added->description(option.help)->type_name(option.value)->required(option.needed);
  if (option.repeats) added->expected(1, -1)->allow_extra_args(positional)->take_all();
  return added;
}

/// Lists an option that is known by its position only there, though it has an alias.
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    return option->get_positional() == is_positional ? Formatter::make_option(option, is_positional)
                                                     : "";
  }
};

CLI::App& family_of(CLI::App& program, const std::string& name) {
  for (CLI::App* known : program.get_subcommands({})) {
    if (known->get_name() == name) return *known;
  }
  return *program.add_subcommand(name, family_help(name))->require_subcommand(1);
}

Entry add_command(CLI::App& program, const Command& command) {
  const std::size_t space = command.name.find(' ');
  CLI::App& parent =
      space == std::string::npos ? program : family_of(program, command.name.substr(0, space));
  Entry entry{command, parent.add_subcommand(command.name.substr(space + 1), command.help)};
  for (const Option& option : command.options)
    entry.options[option.name] = add_option(*entry.parser, option);
  return entry;
}

/// For a command line that names no command, or only a family such as `fit`.
Mistake command_mistake(CLI::App& program) {
  const bool in_family = !program.get_subcommands().empty();
  CLI::App& parent = in_family ? *program.get_subcommands().front() : program;
  const Place place(in_family ? "dipper " + parent.get_name() : "dipper");
  std::vector<std::string> known;
  for (const CLI::App* inner : parent.get_subcommands({})) known.push_back(inner->get_name());
  const std::vector<std::string> extra = program.remaining(true);
  if (extra.empty()) return {place, "a command is needed", "Choose one of: " + join(known, ", ")};
  return {place, quote(extra.front()) + " is not a command", suggest(extra.front(), known)};
}

/// What is wrong with a command's options, in the words of its help.
Mistake option_mistake(const CLI::App& program, const Entry& entry, const CLI::ParseError& error) {
  const Place place("dipper " + entry.command.name);
  const std::vector<std::string> extra = program.remaining(true);
  const std::string usage = "Write it like '" + synopsis(entry.command) + "', or see --help";
  if (!extra.empty() && extra.front().starts_with('-')) {
    std::vector<std::string> known;
    for (const CLI::Option* option : entry.parser->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
    return {place, quote(extra.front()) + " is not an option", suggest(extra.front(), known)};
  }
  const bool something_is_missing = error.get_name() == "RequiredError";
  for (const Option& option : entry.command.options) {
    const std::size_t count = entry.options.at(option.name)->count();
    if (something_is_missing && option.needed && count == 0)
      return {place, spelt(option) + " is needed", usage};
    if (count > 1 && !option.repeats) return {place, option.name + " is given twice", usage};
  }
  if (!extra.empty()) return {place, quote(extra.front()) + " is one word too many", usage};
  return {place, error.what(), "See '" + place.file() + " --help'"};
}

void run(int count, char** words) {
  CLI::App program("Runs psychophysics studies, and analyses them.", "dipper");
  program.set_version_flag("--version", "dipper " DIPPER_VERSION);
  program.formatter(std::make_shared<HelpFormatter>());
  program.require_subcommand(1);
  program.footer("Start with 'dipper demo'. 'dipper COMMAND --help' gives a command's options.");
  std::vector<Entry> entries;
  for (const Command& command : commands()) entries.push_back(add_command(program, command));
  try {
    program.parse(count, words);
  } catch (const CLI::Success& help) {
    program.exit(help);
    return;
  } catch (const CLI::ParseError& error) {
    const auto named =
        std::ranges::find_if(entries, [](const Entry& entry) { return entry.parser->parsed(); });
    throw BadInput({named != entries.end() ? option_mistake(program, *named, error)
                                           : command_mistake(program)});
  }
  for (const Entry& entry : entries) {
    if (entry.parser->parsed()) entry.command.run(entry.arguments());
  }
}

}  // namespace
}  // namespace dipper

int main(int count, char** words) try {
  // Past a limit on file size, a write then fails like one to a full disk, and the run pauses.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  // By default each freed image goes back to the kernel, and the next is faulted in page by page.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  dipper::run(count, words);
} catch (const dipper::BadInput& bad) {
  dipper::say(bad.what());
  return dipper::bad_input;
} catch (const std::exception& error) {
  dipper::say(error.what());
  return dipper::failed_while_working;
}
