// Input past these limits is refused. Each is well above what real clusters bring.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/base/text.h"

namespace splitsim::limits {

constexpr int kServers = 10'000;
constexpr int kRegions = 1'000'000;               // at the start, in all tables
constexpr std::int64_t kStoreFiles = 20'000'000;  // of a table at the start
constexpr int kFilesInStore = 100'000;            // likewise
constexpr std::size_t kTables = 20'000;
constexpr std::size_t kFamilies = 64;  // of a table; the model has a bit for each
constexpr std::size_t kFamilyNameBytes = 127;
constexpr int kColumns = 1'000'000;  // of a write
constexpr double kLeastHeap = 16 * kMegabyte;
constexpr int kOldestJava = 6;
constexpr int kNewestJava = 99;
constexpr int kTraces = 500;  // each has a thread
constexpr Time kDuration = 3660 * kDay;
constexpr double kWritesPerSecond = 1e12;
constexpr std::int64_t kRateChanges = 10'000'000;
constexpr std::size_t kKeyBytes = 32767;  // HBase's own limit
constexpr std::int64_t kValueBytes = 2 * kGigabyte - 1;
constexpr std::size_t kLineBytes = 4 * kMegabyte;
constexpr std::size_t kSettingsFileBytes = 256 * kMegabyte;
constexpr std::size_t kKeyFileBytes = 4 * kGigabyte;
constexpr std::size_t kHeldKeys = 50'000'000;  // of a file whose keys are all needed at once
// Past its first bytes, a packed file may give this many for each of its own.
constexpr std::size_t kFreelyUnpackedBytes = 64 * kMegabyte;
constexpr std::size_t kPackingRatio = 500;
constexpr std::size_t kJsonRecordBytes = 64 * kMegabyte;
constexpr std::size_t kJsonFields = 2'000'000;        // in one record
constexpr std::size_t kFrameBytes = 256 * kMegabyte;  // of a binary trace
constexpr std::size_t kTraceTables = 60'000;
constexpr std::size_t kTraceFamilies = 255;
constexpr std::size_t kNameBytes = 255;  // longer names are told apart by this much
constexpr double kPlaybackFactor = 1e6;
constexpr std::size_t kNesting = 32;
constexpr int kIncludes = 1000;
constexpr int kRuns = 100'000;

}  // namespace splitsim::limits
