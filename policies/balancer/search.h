// The two balancers. Each gives a server for every region.
#pragma once

#include <cstddef>
#include <vector>

#include "policies/balancer/costs.h"
#include "sim/base/random.h"

namespace splitsim {

struct MovableRegion {
  Weight weight;
  double local_megabytes = 0;  // in files that were written on its server
  Time created;
  // The other server that wrote most of its files.
  std::size_t old_home = 0;
  double megabytes_at_old_home = 0;
};

// HBase's random descent, which here also ends once steps have long stopped helping.
std::vector<std::size_t> balance_stochastically(const std::vector<MovableRegion>& regions,
                                                std::size_t servers,
                                                const BalancerSettings& settings, bool off_peak,
                                                Random& random);

// Brings every server to the mean number of regions, rounded either way. The newest regions go
// first.
std::vector<std::size_t> balance_simply(const std::vector<MovableRegion>& regions,
                                        std::size_t servers);

}  // namespace splitsim
