#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "cli/command.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/plugins.h"
#include "cli/scratch.h"
#include "sim/base/input_error.h"
#include "sim/base/text.h"
#include "splitsim/version.h"

namespace splitsim {
namespace {

constexpr int kBadInput = 2;
constexpr int kOtherFailure = 3;

Outcome answer(const std::string& text) {
  print_result(text);
  return Outcome::kDone;
}

Outcome execute(const Command& command, const std::vector<std::string>& words) {
  const Arguments arguments(words, options_of(command));
  if (arguments.has("help"))
    return answer(
        fmt::format("Usage: {}\n\n{}\n\n{}", usage_of(command), command.purpose, arguments.help()));
  for (const std::string& path : arguments.all("plugin")) load_plugin(path);
  return command.execute(arguments);
}

Outcome dispatch(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError({}, "no command given\n\n" + overview());
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return answer(overview());
  if (words[0] == "--version") return answer("splitsim " SPLITSIM_VERSION "\n");
  if (words[0] == "--manual-page") return answer(manual_page());
  if (words[0] == "--bash-completion") return answer(bash_completion());
  std::vector<std::string> names;
  for (const Command* command : kCommands) {
    names.emplace_back(command->name);
    if (command->name == words[0]) return execute(*command, {words.begin() + 1, words.end()});
  }
  throw InputError({}, "there is no command " + in_quotes(words[0]) + suggestion(words[0], names));
}

int fail(std::string_view cause, int status) {
  print_note("splitsim: " + std::string(cause));
  return status;
}

}  // namespace
}  // namespace splitsim

int main(int count, char** words) {
  using namespace splitsim;
  try {
    exit_cleanly_on_interrupt(kOtherFailure);
    return static_cast<int>(dispatch({words + 1, words + count}));
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kOtherFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kOtherFailure);
  }
}
