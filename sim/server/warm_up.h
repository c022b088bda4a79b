// A large cluster's state has left the cache by its next event, and waiting for each line in turn
// would take longer than all the rest of the work. These fetch many at once.
#pragma once

#include <span>

#include "sim/base/time.h"

namespace splitsim {

class RegionServer;
struct Region;
struct StoreFile;

// What the servers' events up to `time` will touch.
void warm_up(std::span<RegionServer* const> servers, Time time);
// What a look at the regions' memstores and lists of files will.
void warm_up(std::span<Region* const> regions);
// What merging the files will.
void warm_up(std::span<const StoreFile> files);

}  // namespace splitsim
