// Exports past these limits are refused. Those of input/limits.h hold as well.
#pragma once

#include <cstddef>

#include "input/limits.h"

namespace splitsim::limits {

constexpr std::size_t kExportFiles = 100'000;
constexpr std::size_t kRegionsSeen = 20'000'000;   // in all snapshots together
constexpr std::size_t kListedFiles = 50'000'000;   // in one listing
constexpr std::size_t kLoggedEvents = 50'000'000;  // in one log
constexpr std::size_t kListedFamilies = 10'000;    // distinct names in one listing

}  // namespace splitsim::limits
