#pragma once

#include <cstdint>
#include <mutex>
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

  std::size_t regions() const { return count_; }
  // Fills the block's lanes. Any thread may call it, and the first finishes the map.
  void route(RoutedBlock& block);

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

  void finish();

  std::vector<std::vector<Region*>> regions_;  // by table
  std::size_t count_ = 0;
  std::once_flag finished_;
  std::vector<TableMap> tables_;
  Departures departures_;
};

// If its region is replaced, points the row to the one that holds its key now, and gives true.
bool follow_heirs(RoutedRow& row);

}  // namespace splitsim
