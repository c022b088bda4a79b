#pragma once

// Reading the state of a cluster that is caught up. The user's tables must be its first.
#include <set>

#include "analysis/result.h"

namespace splitsim {

class Cluster;
struct Region;

// The user's tables on all servers, added up both ways.
struct Tallies {
  std::vector<Tally> by_server;
  std::vector<Tally> by_table;
};

// Quick, as it looks at no region.
Tallies read_tallies(const Cluster& cluster, int user_tables);
// Of the cluster, and of the tables among `scopes`.
Checkpoint checkpoint_of(const Cluster& cluster, const Tallies& tallies,
                         const std::set<int>& scopes);
// Everything, of the cluster and of each table.
Checkpoint read_standings(Cluster& cluster, int user_tables);

FinalRegion describe_region(const Region& region);
FollowedRegion describe_followed_region(const Region& region);

}  // namespace splitsim
