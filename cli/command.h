#pragma once

#include <string_view>
#include <vector>

#include "cli/arguments.h"

namespace splitsim {

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view purpose;
  std::vector<Option> options;
  void (*execute)(const Arguments&);
};

extern const Command kRunCommand;
extern const Command kReferenceCommand;

}  // namespace splitsim
