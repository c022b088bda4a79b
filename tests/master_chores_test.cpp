// The balancer and the normalizer, against the worked examples of HBase's formulas.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <utility>

#include "policies/balancer/search.h"
#include "policies/normalizer_plan.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

BalancerSettings default_balancer(Version version = {}) {
  std::vector<EffectiveSetting> log;
  return read_balancer_settings(SettingReader(Properties(), log, version));
}

bool needs_balance(const std::vector<double>& counts, Version version = {}) {
  std::vector<Weight> weights;
  for (const double count : counts) weights.push_back({weights.size(), 0, count, 0, 0});
  return Costs(weights, counts.size(), default_balancer(version)).needs_balance();
}

TEST(BalancerCosts, SkewIsScaledBetweenTheBestAndTheWorst) {
  const std::vector<double> counts = {120, 80, 100, 100, 100, 100, 100, 100, 100, 100};
  EXPECT_NEAR(Skew(counts, true).cost(), 0.02981, 1e-5);
  EXPECT_NEAR(Skew(counts, false).cost(), 40.0 / 1800, 1e-9);
  EXPECT_EQ(Skew({3, 3, 4}, true).cost(), 0);
  EXPECT_NEAR(Skew({0, 0, 10}, true).cost(), 1, 1e-9);
  EXPECT_EQ(default_balancer().total_weight, 602);
}

TEST(BalancerCosts, StartARunForAnIdleServerSlopOrCost) {
  EXPECT_FALSE(needs_balance({7}));
  EXPECT_TRUE(needs_balance({0, 2}));
  EXPECT_FALSE(needs_balance({0, 1}));
  EXPECT_TRUE(needs_balance({120, 80, 100, 100, 100, 100, 100, 100, 100, 100}));
  EXPECT_FALSE(needs_balance({115, 85, 100, 100, 100, 100, 100, 100, 100, 100}));
  std::vector<double> one_sloppy(100, 100);
  one_sloppy[0] = 130;
  EXPECT_TRUE(needs_balance(one_sloppy));
  EXPECT_FALSE(needs_balance(one_sloppy, {2, 4}));
}

TEST(SimpleBalancer, ShedsTheNewestRegions) {
  std::vector<MovableRegion> regions;
  for (const Time created : {5, 1, 9, 2, 7}) regions.push_back({{0, 0, 1, 0, 0}, 0, created});
  const std::vector<std::size_t> placement = balance_simply(regions, 3);
  EXPECT_EQ(placement[1], 0U);
  EXPECT_EQ(placement[3], 0U);
  EXPECT_EQ(std::ranges::count(placement, 1U) * std::ranges::count(placement, 2U), 2);
}

constexpr auto kGrowingCluster = R"(
  duration = "20min"
  cluster = { servers = 4, uptime = 0 }
  table = [{ name = "a", presplit = { algorithm = "hex", regions = 40 } }, { name = "b", presplit = { algorithm = "hex", regions = 20 } }]
  action = [{ at = "1min", do = "add_server" }]
)";

TEST(Balancer, EvensOutEachTableWithFewMovesOneAtATime) {
  for (const char* choice :
       {"hbase.master.loadbalance.bytable=false", "hbase.master.loadbalance.bytable=true"}) {
    const RunResult run = run_scenario(kGrowingCluster, {choice});
    std::map<std::pair<int, int>, int> counts;
    for (const FinalRegion& region : run.regions) ++counts[{region.info->table, region.server}];
    for (const auto& [place, count] : counts) EXPECT_EQ(count, place.first == 0 ? 8 : 4);
    const std::vector<Event> moves = events_of(run, kMove);
    EXPECT_THAT(moves.size(), testing::AllOf(testing::Ge(12U), testing::Le(15U)));
    EXPECT_GT(moves[0].began, 5 * kMinute);
    for (std::size_t i = 1; i < moves.size(); ++i) EXPECT_GT(moves[i].began, moves[i - 1].time);
  }
  EXPECT_EQ(figure(run_scenario(kGrowingCluster, {"cluster.balancer=false"}), "moves"), 0);
}

TEST(Balancer, IgnoresAWriteHotspot) {
  const RunResult run = run_scenario(R"(
    duration = "1h"
    cluster.servers = 4
    table = [{ name = "a", policy = "constant", presplit = { algorithm = "hex", regions = 200 } }]
    workload = [{ table = "a", key = "00{hex:14}", rate = 100, value_size = 100 }]
  )");
  EXPECT_EQ(figure(run, "moves"), 0);
  EXPECT_EQ(figure(run, "hotspot_time_share"), 1);
}

std::vector<std::pair<std::size_t, std::size_t>> plans_for(const std::vector<std::int64_t>& sizes,
                                                           const Properties& attributes = {},
                                                           Time age = 4 * kDay) {
  std::vector<EffectiveSetting> log;
  const Properties site;
  const NormalizerRules rules =
      read_normalizer_rules(SettingReader(site, log).within(attributes, "t"));
  std::vector<SizedRegion> regions;
  std::int64_t total = 0;
  for (const std::int64_t size : sizes)
    total += regions.emplace_back(SizedRegion{size, age, true}).megabytes;
  std::vector<std::pair<std::size_t, std::size_t>> plans;
  for (const NormalizerPlan& plan :
       plan_normalization(regions, rules, rules.average(total, sizes.size())))
    plans.emplace_back(plan.first, plan.end);
  return plans;
}

TEST(Normalizer, SplitsAboveTwiceTheMeanAndMergesUpToIt) {
  EXPECT_THAT(plans_for({10, 20, 5, 0, 15, 30, 200}), ElementsAre(Pair(6, 7), Pair(0, 3)));
  EXPECT_THAT(plans_for({10, 20, 5, 0, 15, 30, 200}, {}, 2 * kDay), ElementsAre(Pair(6, 7)));
  EXPECT_THAT(plans_for({1, 1}, {{"NORMALIZER_TARGET_REGION_SIZE_MB", {"10"}}}), ElementsAre());
  EXPECT_THAT(plans_for({0, 9, 0, 9, 9}, {{"hbase.normalizer.merge.min_region_size.mb", {"0"}}}),
              ElementsAre(Pair(0, 3)));
  EXPECT_THAT(plans_for({10, 10, 10, 10}, {{"NORMALIZER_TARGET_REGION_COUNT", {"2"}}}),
              ElementsAre(Pair(0, 2), Pair(2, 4)));
}

constexpr auto kFight = R"(
  duration = "10d"
  cluster.servers = 2
  [[table]]
  name = "t"
  policy = "managed"
  attributes = { NORMALIZATION_ENABLED = true, NORMALIZER_TARGET_REGION_SIZE_MB = 20480 }
  regions = [{ start_key = "", bytes = "4GB" }, { start_key = "4", bytes = "4GB" }, { start_key = "8", bytes = "4GB" }, { start_key = "c", bytes = "4GB" }]
)";

TEST(Normalizer, ThatFightsASplitterIsNamedWithBothSettings) {
  const RunResult run = run_scenario(kFight);
  EXPECT_THAT(
      run.warnings,
      Contains(HasSubstr(
          "NORMALIZER_TARGET_REGION_SIZE_MB = 20480 disagrees with managed.threshold = 6 GB")));
  // The daughters are merged again each time they are three days old.
  EXPECT_EQ(figure(run, "merges"), 4);
  EXPECT_EQ(figure(run_scenario(kFight, {"managed.threshold=50GB"}), "undone_merges"), 0);
  EXPECT_EQ(figure(run_scenario(kFight, {"cluster.normalizer=false"}), "merges"), 0);
  EXPECT_EQ(
      figure(run_scenario(kFight, {"table.t.attributes.NORMALIZATION_ENABLED=false"}), "merges"),
      0);
}

}  // namespace
}  // namespace splitsim
