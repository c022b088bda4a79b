#include "cli/program/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "input/text/words.h"
#include "splitsim/version.h"

namespace splitsim {
namespace {

constexpr std::string_view kExitStatus =
    "0 done, 1 an assertion failed, 2 bad input or usage, 3 anything else.";

constexpr std::array<Option, 4> kWithoutCommand = {{
    {"help", nullptr, "List the commands. After a command, list its options."},
    {"version", nullptr, "Print the version."},
    {"manual-page", nullptr, "Print the manual page, in roff."},
    {"bash-completion", nullptr, "Print the completion script for bash."},
}};

// One line of text, which roff must not take for a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      default:
        escaped += letter == '\n' ? ' ' : letter;
    }
  }
  return escaped;
}

std::string manual_entry(const Option& option) {
  return fmt::format(
      ".TP\n\\fB\\-\\-{}\\fR{}\n{}\n", roff(option.name),
      option.value_name == nullptr ? "" : fmt::format(" \\fI{}\\fR", roff(option.value_name)),
      roff(option.help));
}

// The kind of compgen's action that gives a value of this name, if any does.
std::string_view completed_by(std::string_view value_name) {
  if (holds(value_name, "DIR")) return "directory";
  return holds(value_name, "FILE") || holds(value_name, "LATER") ? "file" : "none";
}

std::string completion_case(const Command& command) {
  std::string names = "--help";
  std::string values;
  for (const Option& option : options_of(command)) {
    names += fmt::format(" --{}", option.name);
    if (option.value_name != nullptr)
      values += fmt::format("[--{}]={} ", option.name, completed_by(option.value_name));
  }
  return fmt::format("    {})\n      options='{}'\n      values=({})\n      kind={} ;;\n",
                     command.name, names, values, command.operands.empty() ? "none" : "file");
}

}  // namespace

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  const auto overrides = [](const Option& option) {
    return option.value_name != nullptr && option.value_name == std::string_view("PATH=VALUE");
  };
  if (holds(command.operands, "SCENARIO") || std::ranges::any_of(options, overrides) ||
      &command == &kReferenceCommand) {
    options.push_back({"plugin", "FILE",
                       "Load split policies from this shared library, which runs with your rights. "
                       "May be repeated."});
  }
  return options;
}

std::string usage_of(const Command& command) {
  return fmt::format("splitsim {} {}{}[OPTION]...", command.name, command.operands,
                     command.operands.empty() ? "" : " ");
}

std::string overview() {
  std::string text =
      "splitsim simulates HBase region splitting.\n\nUsage: splitsim COMMAND [--help]\n\n";
  for (const Command* command : kCommands)
    text += fmt::format("  {:25} {}\n", fmt::format("{} {}", command->name, command->operands),
                        command->purpose);
  text += '\n';
  for (const Option& option : kWithoutCommand)
    text += fmt::format("  --{:23} {}\n", option.name, option.help);
  return text + fmt::format("\nExit status: {}\n", kExitStatus);
}

std::string manual_page() {
  std::string page =
      ".TH SPLITSIM 1 \"\" \"splitsim " SPLITSIM_VERSION
      "\" \"User Commands\"\n"
      ".nh\n.ad l\n.SH NAME\nsplitsim \\- simulate HBase region splitting\n.SH SYNOPSIS\n";
  for (const Command* command : kCommands) page += roff(usage_of(*command)) + "\n.br\n";
  page +=
      ".SH DESCRIPTION\nGiven a cluster, its tables and its writes in a TOML file, the scenario, "
      "splitsim says how many regions there will be, when and why each one splits, which split "
      "storms come, and which hotspots last. Results go to standard output, and warnings to "
      "standard error. It makes no network call.\n.SH COMMANDS\n";
  for (const Command* command : kCommands) {
    page += fmt::format(".SS \"{} {}\"\n{}\n", roff(command->name), roff(command->operands),
                        roff(command->purpose));
    for (const Option& option : options_of(*command)) page += manual_entry(option);
  }
  page += ".SH OPTIONS\n";
  for (const Option& option : kWithoutCommand) page += manual_entry(option);
  return page + fmt::format(
                    ".SH \"EXIT STATUS\"\n{}\n.SH FILES\nPREFIX is /usr for the Debian package.\n"
                    ".TP\n.I PREFIX/share/splitsim/scenarios\nExamples to copy and run.\n"
                    ".TP\n.I PREFIX/share/splitsim/README.md\nThe start of the full manual.\n",
                    kExitStatus);
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const Command* command : kCommands) {
    names += fmt::format("{} ", command->name);
    cases += completion_case(*command);
  }
  for (const Option& option : kWithoutCommand) names += fmt::format("--{} ", option.name);
  return fmt::format(R"(# Made by splitsim --bash-completion.
_splitsim() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} options kind=none
  local -A values=()
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{}' -- "$word")
    return
  fi
  case ${{COMP_WORDS[1]}} in
{}  esac
  # bash parts --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $before == = ]]; then
    before=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  if [[ $before == --* && ${{values[$before]-}} ]]; then
    kind=${{values[$before]}}
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    return
  fi
  case $kind in
    file) compopt -o default ;;
    directory) compopt -o dirnames ;;
  esac
}}
complete -F _splitsim splitsim
)",
                     names, cases);
}

}  // namespace splitsim
