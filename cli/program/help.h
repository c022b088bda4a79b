// What the program says of itself, all made from the commands' declarations.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace splitsim {

// The command's own, and --plugin if it reads a scenario or lists policies.
std::vector<Option> options_of(const Command& command);
// "splitsim run SCENARIO [OPTION]..."
std::string usage_of(const Command& command);

std::string overview();
std::string manual_page();
std::string bash_completion();

}  // namespace splitsim
