#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/program/arguments.h"

namespace splitsim {

enum class Outcome : std::uint8_t { kDone = 0, kLimitMissed = 1 };

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view purpose;
  std::vector<Option> options;
  Outcome (*execute)(const Arguments&);
};

// Every command, in the order of the help. Each is defined in a file of its own.
// clang-format off
#define SPLITSIM_COMMANDS(X) \
  X(kRunCommand)             \
  X(kCompareCommand)         \
  X(kCheckCommand)           \
  X(kExplainCommand)         \
  X(kTuneCommand)            \
  X(kGatherCommand)          \
  X(kImportCommand)          \
  X(kCalibrateCommand)       \
  X(kBacktestCommand)        \
  X(kPresplitCommand)        \
  X(kConvertCommand)         \
  X(kReferenceCommand)
// clang-format on

#define SPLITSIM_DECLARE(command) extern const Command command;
#define SPLITSIM_ADDRESS(command) &(command),
SPLITSIM_COMMANDS(SPLITSIM_DECLARE)
inline constexpr std::array kCommands = {SPLITSIM_COMMANDS(SPLITSIM_ADDRESS)};

}  // namespace splitsim
