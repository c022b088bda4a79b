#include <algorithm>
#include <numeric>
#include <utility>

#include "policies/balancer/search.h"

namespace splitsim {

std::vector<std::size_t> balance_simply(const std::vector<MovableRegion>& regions,
                                        std::size_t servers) {
  std::vector<std::size_t> placement;
  std::vector<std::size_t> counts(servers);
  for (const MovableRegion& region : regions)
    ++counts[placement.emplace_back(region.weight.server)];

  // The fullest servers keep the regions that do not divide evenly.
  std::vector<std::size_t> by_count(servers);
  std::iota(by_count.begin(), by_count.end(), 0);
  std::ranges::stable_sort(by_count, std::greater(),
                           [&](std::size_t server) { return counts[server]; });
  std::vector<std::size_t> targets(servers);
  for (std::size_t rank = 0; rank < servers; ++rank)
    targets[by_count[rank]] = regions.size() / servers + (rank < regions.size() % servers ? 1 : 0);

  std::vector<std::size_t> newest_first(regions.size());
  std::iota(newest_first.begin(), newest_first.end(), 0);
  std::ranges::stable_sort(newest_first, std::greater(),
                           [&](std::size_t region) { return regions[region].created; });
  std::size_t taker = 0;
  for (const std::size_t region : newest_first) {
    if (counts[placement[region]] <= targets[placement[region]]) continue;
    do {
      taker = (taker + 1) % servers;
    } while (counts[taker] >= targets[taker]);
    --counts[std::exchange(placement[region], taker)];
    ++counts[taker];
  }
  return placement;
}

}  // namespace splitsim
