// What a region's latest writes look like. The region must be settled.
#pragma once

#include <optional>

#include "sim/server/region.h"

namespace splitsim {

// The share that goes to one row or to one end of the keys, which no split spreads.
double indivisible_share(const Region& region);

// A key with half of them below it. Empty if there are none.
std::optional<Key> traffic_median(const Region& region);

// Writes a second from the streams at this moment, and from replayed rows since the region opened.
double write_rate(const Region& region, Time now);

}  // namespace splitsim
