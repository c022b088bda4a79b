// A large cluster's regions have left the cache by their next event, and waiting for each line in
// turn would take longer than all the rest of the work. These fetch many at once.
#pragma once

#include <span>

namespace splitsim {

struct Region;
struct Store;

// What a look at the regions' memstores and lists of files will touch.
void warm_up_stores(std::span<Region* const> regions);
// What flushing them will.
void warm_up(std::span<Region* const> regions);
// What a compaction after the store's next flush is likely to.
void warm_up_contents(const Store& store);

}  // namespace splitsim
