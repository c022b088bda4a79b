#include "cli/program/dispatch.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/program/help.h"
#include "cli/program/output.h"
#include "cli/program/plugins.h"
#include "cli/spread/spreader.h"
#include "sim/base/text.h"
#include "splitsim/version.h"

namespace splitsim {
namespace {

Outcome answer(const std::string& text) {
  print_result(text);
  return Outcome::kDone;
}

}  // namespace

const Command* find_command(std::string_view name) {
  const auto* found = std::ranges::find(kCommands, name, &Command::name);
  return found != kCommands.end() ? *found : nullptr;
}

Outcome execute(const Command& command, std::vector<std::string> words,
                const std::vector<Option>& extra_options) {
  std::vector<Option> options = options_of(command);
  options.insert(options.end(), extra_options.begin(), extra_options.end());
  // The options of a command that is an operand belong to it, with or without a -- before it.
  if (command.operands.ends_with("COMMAND") && words.size() > 1 &&
      std::ranges::count(words, "--") == 0)
    words.insert(words.begin(), "--");
  const Arguments arguments(words, options);
  if (arguments.has("help"))
    return answer(
        fmt::format("Usage: {}\n\n{}\n\n{}", usage_of(command), command.purpose, arguments.help()));
  for (const std::string& path : arguments.all("plugin")) load_plugin(path);
  try {
    return command.execute(arguments);
  } catch (const ShareDone&) {
    return Outcome::kDone;
  }
}

Outcome dispatch(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError({}, "no command given\n\n" + overview());
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return answer(overview());
  if (words[0] == "--version") return answer("splitsim " SPLITSIM_VERSION "\n");
  if (words[0] == "--manual-page") return answer(manual_page());
  if (words[0] == "--bash-completion") return answer(bash_completion());
  if (const Command* command = find_command(words[0]))
    return execute(*command, {words.begin() + 1, words.end()});
  std::vector<std::string> names;
  for (const Command* command : kCommands) names.emplace_back(command->name);
  throw InputError({}, "there is no command " + in_quotes(words[0]) + suggestion(words[0], names));
}

}  // namespace splitsim
