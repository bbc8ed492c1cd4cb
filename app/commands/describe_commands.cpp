// The man page, the shell's completion and docs/commands.md, all from the commands' own options.

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "app/console.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "protocols/library.hpp"

namespace dipper {
namespace {

constexpr std::string_view exit_statuses =
    "The exit status is 0 when done, 1 after a failure while working, and 2 for bad input. Results "
    "go to standard output; progress and messages go to standard error.";

std::string replaced(std::string text, char symbol, std::string_view by) {
  for (std::size_t at = 0; (at = text.find(symbol, at)) != std::string::npos; at += by.size())
    text.replace(at, 1, by);
  return text;
}

std::string commands_markdown() {
  std::string page =
      fmt::format("# Commands\n\n`dipper commands` writes this page. {}\n", exit_statuses);
  for (const Command& command : commands()) {
    page += fmt::format("\n## {}\n\n`{}`\n\n{}\n", command.name, synopsis(command), command.help);
    if (!command.options.empty()) page += "\n| Option | Meaning |\n|---|---|\n";
    for (const Option& option : command.options)
      page += fmt::format("| `{}` | {} |\n", replaced(spelt(option), '|', "\\|"),
                          replaced(option.help, '|', "\\|"));
  }
  return page;
}

std::string commands_man_page() {
  const auto roff = [](const std::string& text) {
    return "\\&" + replaced(replaced(text, '\\', "\\e"), '-', "\\-");
  };
  std::string page = ".TH DIPPER 1 \"\" \"dipper " DIPPER_VERSION
                     "\"\n.SH NAME\ndipper \\- run psychophysics studies, and analyse them\n"
                     ".SH SYNOPSIS\n.B dipper\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH COMMANDS\n";
  for (const Command& command : commands()) {
    page += fmt::format(".SS {}\n{}\n", roff(synopsis(command)), roff(command.help));
    for (const Option& option : command.options)
      page += fmt::format(".TP\n.B {}\n{}\n", roff(spelt(option)), roff(option.help));
  }
  return page +
         fmt::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\nThe manual is in share/doc/dipper.\n",
                     exit_statuses);
}

std::string commands_completion() {
  std::map<std::string, std::set<std::string>> words_after;
  std::string cases;
  for (const Command& command : commands()) {
    const std::size_t space = command.name.find(' ');
    words_after[""].insert(command.name.substr(0, space));
    if (space != std::string::npos)
      words_after[command.name.substr(0, space)].insert(command.name.substr(space + 1));
    std::vector<std::string> options{"--help"};
    std::vector<std::string> names;
    for (const Option& option : command.options) {
      if (option.name.starts_with('-')) options.push_back(option.name);
      if (!option.alias.empty()) options.push_back(option.alias);
      if (option.name == "PROTOCOL" || option.name == "NAME") names = shipped_names();
    }
    cases += fmt::format("    '{} '*) options='{}' names='{}' ;;\n", command.name,
                         join(options, " "), join(names, " "));
  }
  for (const auto& [family, words] : words_after)
    cases +=
        fmt::format("    '{} ') names='{}' ;;\n", family, join({words.begin(), words.end()}, " "));
  return fmt::format(R"(# Completion of dipper's commands, for bash.
_dipper() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} options='' names=''
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}  esac
  if [[ $word == -* ]]; then
    names=$options
  elif [[ -n $options ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -W "$names" -- "$word")
}}
complete -F _dipper dipper
)",
                     cases);
}

int read_description_format(Fields& fields) {
  return fields.choice(
      {"format", "A page of the manual, a man page, or completion for bash.", "markdown"},
      {"markdown", "man", "bash"});
}

void describe_commands(const Arguments& arguments) {
  const int format = arguments.read(read_description_format);
  const std::string text =
      std::array{commands_markdown, commands_man_page, commands_completion}[format]();
  arguments.has("-o") ? write_file(arguments.text("-o"), text) : print(text);
}

}  // namespace

Command commands_command() {
  return {"commands", "Describe every command and its options.",
          options_of(read_description_format) +
              std::vector<Option>{{"-o", "FILE", "Write here, in place of standard output."}},
          describe_commands};
}

}  // namespace dipper
