#include <fmt/format.h>

#include <cstdio>
#include <exception>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/scratch.h"
#include "sim/base/input_error.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kBadInput = 2;
constexpr int kOtherFailure = 3;

std::string overview() {
  std::string text =
      "splitsim simulates HBase region splitting.\n\nUsage: splitsim COMMAND [--help]\n\n";
  for (const Command* command : kCommands)
    text += fmt::format("  {:22}{}\n", fmt::format("{} {}", command->name, command->operands),
                        command->purpose);
  return text +
         "\nExit status: 0 done, 1 an assertion failed, 2 bad input or usage, 3 anything else.\n";
}

Outcome answer(const std::string& text) {
  print_result(text);
  return Outcome::kDone;
}

Outcome dispatch(const std::vector<std::string>& words) {
  if (words.empty()) throw InputError({}, "no command given\n\n" + overview());
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return answer(overview());
  if (words[0] == "--version") return answer("splitsim " SPLITSIM_VERSION "\n");
  std::vector<std::string> names;
  for (const Command* command : kCommands) {
    names.emplace_back(command->name);
    if (command->name != words[0]) continue;
    const Arguments arguments({words.begin() + 1, words.end()}, command->options);
    if (!arguments.has("help")) return command->execute(arguments);
    return answer(fmt::format("Usage: splitsim {} {} [OPTION]...\n\n{}\n\n{}", command->name,
                              command->operands, command->purpose, arguments.help()));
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
