#pragma once

#include <string_view>
#include <vector>

#include "cli/arguments.h"

namespace splitsim {

enum class Outcome : std::uint8_t { kDone = 0, kLimitMissed = 1 };

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view purpose;
  std::vector<Option> options;
  Outcome (*execute)(const Arguments&);
};

extern const Command kRunCommand;
extern const Command kCompareCommand;
extern const Command kCheckCommand;
extern const Command kPresplitCommand;
extern const Command kReferenceCommand;

}  // namespace splitsim
