#pragma once

#include "analysis/result.h"

namespace splitsim {

class Cluster;

// The maps of the tables with most writes, at the end of a run. They follow the keys that clients
// sent, so they show heat inside a region too. The cluster must have had a row sample.
std::vector<KeyMap> map_keys(Cluster& cluster, const Checkpoint& end);

}  // namespace splitsim
