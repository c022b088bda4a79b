// Which of a store's files a compaction takes, and what it makes of them.
#pragma once

#include <cstdint>
#include <span>

#include "sim/storage/store.h"

namespace splitsim {

struct Selection {
  FileRun files;  // valid until the store changes; may be empty
  std::int64_t bytes = 0;
  bool all_files = false;
  bool major = false;
  bool has_references = false;
  bool off_peak = false;
};

struct SelectionContext {
  Time now;
  bool by_user;
  bool off_peak;  // the hour allows it, and no other compaction of the server is using it
};

// Drops files in which every cell has expired, except the newest. Says whether any went.
bool drop_expired_files(Store& store, Time now);

Selection select_compaction(const Store& store, const SelectionContext& context);

// For a store whose oldest file has this name. kNever if there are no major compactions.
Time major_compaction_period(std::uint64_t name_of_oldest, const FamilySettings& family);

// The moment after which these files are old enough for a major compaction, or kNever.
Time major_compaction_due(std::span<const StoreFile> files, const FamilySettings& family);

// The file that compacting the files marked with `compaction` writes.
StoreFile merge_files(const Store& store, std::uint32_t compaction, const Selection& selection,
                      Time now);

}  // namespace splitsim
