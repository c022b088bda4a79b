#include <algorithm>

#include "cli/command.h"
#include "cli/program/dispatch.h"
#include "sim/base/input_error.h"

namespace splitsim {
namespace {

Outcome gather(const Arguments& arguments) {
  const std::vector<std::string> words = arguments.operands();
  for (auto word = words.begin(); word != words.end(); ++word) {
    const Command* command = find_command(*word);
    const auto is_shard = [](const Option& option) {
      return std::string_view(option.name) == "shard";
    };
    if (word == words.begin() || command == nullptr ||
        std::ranges::none_of(command->options, is_shard))
      continue;
    std::vector<std::string> own;
    for (auto place = words.begin(); place != word; ++place)
      own.insert(own.end(), {"--gather", *place});
    own.insert(own.end(), word + 1, words.end());
    return execute(*command, own, {{"gather", "DIR", "Take the runs from these shards."}});
  }
  throw InputError({},
                   "gather takes the shards' folders, and then their run, compare, check "
                   "or tune command");
}

}  // namespace

const Command kGatherCommand = {"gather",
                                "DIR... COMMAND",
                                "Give a command's result from the shards that --shard made of it.",
                                {},
                                gather};

}  // namespace splitsim
