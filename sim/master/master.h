#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/server/splitter.h"

namespace splitsim {

class Cluster;

struct SplitOrder {
  Key key;
  std::string_view cause;
  std::string reason;
};

// Places regions and runs the procedures that replace them.
class Master {
 public:
  explicit Master(Cluster& cluster);

  // Creates the table's regions, empty, and deals them to the servers.
  void create_regions(Table& table, std::span<const Key> split_keys);

  // These two may be called from the thread of the region's server.
  std::optional<Refusal> objection_to_split(const Region& region, const Key& key) const;
  void split(Region& parent, SplitOrder order);

 private:
  struct Successor {
    RegionRef info;
    RegionServer* server;
    std::vector<std::vector<StoreFile>> files;
  };

  void open_daughters(Region& parent, const Key& key, Event split);
  RegionServer& server_for_upper_daughter(RegionServer& of_parent);
  // Opens the successors, which are in key order, in place of closed regions.
  void replace(std::span<Region* const> closed, std::vector<Successor> successors);

  Cluster& cluster_;
  Random random_;
};

}  // namespace splitsim
