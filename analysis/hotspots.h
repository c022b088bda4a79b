// Hotspots: key ranges that make a server hot, followed through splits and moves.
#pragma once

#include <vector>

#include "analysis/lineage.h"
#include "analysis/result.h"

namespace splitsim {

// One server that was hot for one interval, and the regions that made it so.
struct Heat {
  Time from;
  Time to;
  int server;
  double hot_share;  // of the cluster's writes, as are the next three
  double share;
  double hottest_region_share;
  double indivisible_share;        // in one row of that region, or at one end of its keys
  std::vector<RegionRef> regions;  // of one table, the hottest first
  KeyRange range;                  // around them all

  int table() const { return regions.front()->table; }
};

// The share of the writes from which a server is hot. Above 1 for a single server.
double hot_share(int servers);

// The writes that an interval needs before a hot server is unlikely to be chance.
double writes_to_tell_heat(int servers);

// `heat` is in order of time.
std::vector<Hotspot> find_hotspots(const std::vector<Heat>& heat, const Lineage& lineage);

}  // namespace splitsim
