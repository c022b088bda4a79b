#pragma once

#include <unordered_map>

#include "input/exports/counters.h"

namespace splitsim {

// Gives each region its share of the writes, and infers whether they are spread or appended.
// Without `shares` from the rise of the counters, it takes the counters as they stand.
void share_writes(const CounterSeries& series, std::unordered_map<RegionId, double> shares,
                  ImportedTable& table);

}  // namespace splitsim
