#pragma once

#include <cstdint>
#include <vector>

#include "input/data_specs.h"
#include "sim/base/random.h"
#include "sim/settings/table_settings.h"

namespace splitsim {

struct StoreHistory {
  const FamilySettings& family;
  std::uint64_t name_of_oldest = 0;  // drawn; it fixes the store's major compaction period
  Time flush_period = kNever;
  double flush_bytes = 0;
};

struct SteadyFile {
  double bytes;
  Time age;
  bool is_reference = false;
};

// A store's files, oldest first. Where sizes or ages are not given, they come from replaying the
// flushes and compactions since a major compaction at a random point of its period. The period is
// drawn so that the major compaction is not overdue by chance.
std::vector<SteadyFile> steady_files(const std::vector<FileGroup>& groups, StoreHistory& store,
                                     Random& random);

}  // namespace splitsim
