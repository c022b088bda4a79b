#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/replay/key_router.h"
#include "workloads/replay/routed_block.h"

namespace splitsim {

class Cluster;

// Where the regions are at one moment, as a client caches it. A region that has been replaced since
// points on to its heirs.
class RegionMap {
 public:
  // Of one table, or else of all.
  RegionMap(Cluster& cluster, std::optional<int> table);

  std::size_t regions() const { return regions_; }
  // Fills the block's lanes. Any thread may call it.
  void route(RoutedBlock& block) const;

 private:
  struct Place {
    Region* region;
    RowTab* tabs;
    std::uint16_t shared_prefix;
    std::uint8_t lane;
  };
  struct TableMap {
    std::vector<Place> places;
    KeyRouter router;
  };

  std::vector<std::optional<TableMap>> tables_;
  std::size_t regions_ = 0;
  Departures departures_;
};

// Points a row to the region that holds its key now.
void reroute(RoutedRow& row, Region& holder);

}  // namespace splitsim
