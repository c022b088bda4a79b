// Makes a server that opens regions at time 0 look as if it had run them for long.
#pragma once

#include "sim/server/region_server.h"

namespace splitsim {

// Draws the region's jitter anew, given that the region has not split yet.
void redraw_jitter(Region& region);

// Puts each memstore at a random point of its cycle, and gives the WAL the files to match.
void fill_memstores(RegionServer& server, const std::vector<Region*>& regions);

}  // namespace splitsim
