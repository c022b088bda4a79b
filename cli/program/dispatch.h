#pragma once

#include "cli/command.h"

namespace splitsim {

// Does what a command line says, without the program's name.
Outcome dispatch(const std::vector<std::string>& words);

// Or null.
const Command* find_command(std::string_view name);

Outcome execute(const Command& command, std::vector<std::string> words,
                const std::vector<Option>& extra_options = {});

}  // namespace splitsim
