#include <gtest/gtest.h>

#include <utility>

#include "policies/balancer/costs.h"
#include "sim/base/random.h"

namespace splitsim {
namespace {

TEST(BalancerTrade, CostsWhatTheNewPlacementCostsFromScratch) {
  constexpr std::size_t kServers = 5;
  const Properties site;
  std::vector<EffectiveSetting> log;
  for (const Version version : {Version{1, 4}, Version{2, 3}, Version{2, 6}}) {
    const BalancerSettings settings = read_balancer_settings({site, log, version});
    Random random(1);
    std::vector<Weight> regions;
    for (std::size_t i = 0; i < 30; ++i)
      regions.push_back(
          {random.below(kServers), i % 3, 1, 1e4 * random.uniform(), 1e3 * random.uniform()});
    for (int trial = 0; trial < 100; ++trial) {
      const Costs before(regions, kServers, settings);
      Weight& given = regions[random.below(regions.size())];
      Weight& other = regions[random.below(regions.size())];
      if (given.server == other.server) continue;
      const bool swaps = trial % 2 == 0;
      const double predicted =
          before.total_after({given.server, other.server, &given, swaps ? &other : nullptr});
      const std::size_t from = std::exchange(given.server, other.server);
      if (swaps) other.server = from;
      EXPECT_NEAR(predicted, Costs(regions, kServers, settings).total(), 1e-6);
    }
  }
}

}  // namespace
}  // namespace splitsim
