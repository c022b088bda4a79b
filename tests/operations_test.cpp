// Operator actions and the managed splitter, on regions of known sizes.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "sim/base/input_error.h"
#include "sim/base/text.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto kIdle = R"(
  duration = "1h"
  cluster = { servers = 2, balancer = false, uptime = 0 }
  analysis.events = "all"
  hbase = { "hbase.hregion.majorcompaction" = 0 }
  [[table]]
  name = "t"
  policy = "constant"
  regions = [{ start_key = "", server = 0, bytes = "7GB", files = 1, share = 1 },
             { start_key = "40000000", server = 0, bytes = "8GB", files = 1, share = 1 },
             { start_key = "80000000", server = 1, bytes = "6GB", files = 1, share = 1 },
             { start_key = "c0000000", server = 1, bytes = "7500MB", files = 1, share = 1 }]
)";
const std::string kWritten =
    kIdle +
    std::string("[[workload]]\ntable = 't'\nkey = '{hex:16}'\nrate = 1000\nvalue_size = 100\n");

std::string action(const char* at, const char* what, const std::string& rest = "table = 't'") {
  return fmt::format("[[action]]\nat = '{}'\ndo = '{}'\n{}\n", at, what, rest);
}
std::string on_region(const char* key) { return fmt::format("table = 't'\nregion = '{}'", key); }

std::vector<Key> split_starts(const RunResult& run) {
  std::vector<Key> starts;
  for (const Event& split : events_of(run, kSplit)) starts.push_back(split.region->range.start);
  return starts;
}

TEST(ForcedSplit, TakesTheDispatchDelayAndTheSplitTime) {
  const RunResult run = run_scenario(kIdle + action("10s", "split", "table = 't'\nkey = '5'"));
  const Event split = events_of(run, kSplit).at(0);
  EXPECT_EQ(split.time, 11'150 * kMillisecond);
  EXPECT_EQ(split.related[1]->range.start, "5");
}

TEST(ForcedSplit, OfATableStopsAtTheFirstRefusal) {
  const RunResult run =
      run_scenario(kIdle + action("10s", "split", on_region("4f")) + action("20s", "split"));
  EXPECT_THAT(split_starts(run), ElementsAre("40000000", ""));
  EXPECT_EQ(events_of(run, kActionRefused).at(0).cause, "references");
  EXPECT_THAT(run.warnings, Contains(HasSubstr("3 regions after it went unasked")));
}

TEST(ForcedSplit, IsRefusedByTheSwitchTheAttributeAndTheDisabledPolicy) {
  const std::string toml = kIdle + action("10s", "split", on_region(""));
  const auto cause = [](const RunResult& run) {
    return events_of(run, kActionRefused).at(0).cause;
  };
  EXPECT_EQ(cause(run_scenario(toml + action("0s", "split_switch", "on = false"))),
            "split_switch_off");
  EXPECT_EQ(cause(run_scenario(toml, {"table.t.attributes.SPLIT_ENABLED=false"})),
            "split_disabled");
  EXPECT_EQ(cause(run_scenario(toml, {"table.t.policy=disabled"})), "policy_disabled");
  EXPECT_EQ(figure(run_scenario(toml, {"hbase.regionserver.regionSplitLimit=1"}), "splits"), 1);
}

// 15 GB take 307 s at 50 MB/s. The discharger then comes at 360 s, and the janitor at 600 s.
TEST(Merge, WaitsForReferencesAndThenForTheJanitor) {
  const RunResult run = run_scenario(
      kIdle + action("10s", "merge", on_region("")) + action("300s", "merge", on_region("")) +
          action("500s", "merge", on_region("")) + action("610s", "merge", on_region("")),
      {"table.t.policy=disabled"});
  const std::vector<Event> refusals = events_of(run, kActionRefused);
  ASSERT_EQ(refusals.size(), 2U);
  EXPECT_EQ(refusals[0].cause, "references");
  EXPECT_EQ(refusals[1].cause, "janitor");
  EXPECT_EQ(figure(run, "regions"), 2);
  EXPECT_EQ(run.regions[0].server, 0);
  EXPECT_NEAR(static_cast<double>(run.regions[0].bytes), 21.0 * kGigabyte, 0.05 * kGigabyte);
}

TEST(Alter, ReopensInPlaceAndChecksNothingUntilTheNextFlush) {
  const std::string alter =
      action("10s", "alter", "table = 't'\nattributes = { MAX_FILESIZE = '5GB' }");
  const RunResult idle = run_scenario(kIdle + alter);
  EXPECT_EQ(figure(idle, "moves") + figure(idle, "splits"), 0);
  EXPECT_EQ(figure(idle, "oversized_regions"), 4);
  EXPECT_EQ(figure(run_scenario(kWritten + alter, {"duration=2h"}), "splits"), 4);
}

TEST(RollingSplit, HalvesEachRegionsKeysTwoAtATime) {
  const RunResult run = run_scenario(kIdle + action("0s", "rolling_split"));
  std::vector<Key> starts;
  for (const FinalRegion& region : run.regions) starts.push_back(region.info->range.start);
  EXPECT_THAT(starts, ElementsAre("", "20000000", "40000000", "60000000", "80000000", "a0000000",
                                  "c0000000", "e0000000"));
  const std::vector<Event> splits = events_of(run, kSplit);
  EXPECT_EQ(splits[1].time, splits[0].time);
  // References of 6 to 8 GB are gone by the discharger's run at 240 s, which a scan meets.
  EXPECT_NEAR(to_seconds(splits[2].time), 241.15, 0.01);
}

// The two daughters compact one after the other, and so are ready in different rounds.
TEST(ApplySplits, BisectsInRounds) {
  const RunResult run = run_scenario(
      kIdle + action("0s", "apply_splits", "table = 't'\nsplits = ['1', '2', '3', '40000000']"));
  EXPECT_EQ(figure(run, "regions"), 7);
  EXPECT_EQ(events_of(run, kSplit).at(0).related[1]->range.start, "2");
  EXPECT_THAT(events_of(run, kAction, "apply_splits").at(0).reason, HasSubstr("3 rounds"));
}

// A quarter of 1,000 writes a second are refused for 601 s, and fail unless sent in the last 128.1.
TEST(HungSplit, FailsWritesAndHoldsUpTheBalancer) {
  const RunResult run =
      run_scenario(kWritten + action("0s", "add_server", "") +
                       action("10s", "hang_split", on_region("") + "\nduration = '10min'"),
                   {"cluster.balancer=true"});
  EXPECT_NEAR(figure(run, "failed_writes"), 250 * (601 - 128.1), 100);
  EXPECT_NEAR(to_seconds(events_of(run, kMove).at(0).time), 900, 5);
}

TEST(Crash, CostsTheDetectionTimeAndLosesNoEdit) {
  const RunResult run = run_scenario(kWritten + action("100s", "kill_server", "server = 1"));
  const std::vector<Event> moves = events_of(run, kMove, "server_crashed");
  ASSERT_EQ(moves.size(), 2U);
  EXPECT_EQ(moves[0].began, 100 * kSecond);
  EXPECT_THAT(to_seconds(moves[0].time), testing::AllOf(testing::Gt(191), testing::Lt(200)));
  EXPECT_EQ(run.tally.flushed[static_cast<std::size_t>(FlushTrigger::kRecovery)].files, 2);
  EXPECT_EQ(figure(run, "failed_writes"), 0);
  EXPECT_EQ(figure(run, "writes"), 3'600'000);
}

TEST(Restart, ComesBackEmptyUnlessItIsGraceful) {
  const auto regions_on_restarted = [](const char* way) {
    const RunResult run = run_scenario(
        kWritten + action("10s", "restart_server", fmt::format("server = 1\nway = '{}'", way)));
    return std::pair(std::ranges::count(run.regions, 1, &FinalRegion::server),
                     figure(run, "moves"));
  };
  EXPECT_EQ(regions_on_restarted("plain"), std::pair(0L, 2.0));
  EXPECT_EQ(regions_on_restarted("graceful"), std::pair(2L, 4.0));
}

TEST(Action, ThatNamesNothingInTheScenarioIsBadInputWithItsLine) {
  const auto message = [](const std::string& toml) {
    try {
      run_scenario(kIdle + toml);
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  EXPECT_THAT(message(action("1s", "flush", "table = 'u'")), HasSubstr(":16: action.table"));
  EXPECT_THAT(message(action("1s", "kill_server", "server = 2")),
              HasSubstr(":13: there is no server 2"));
  EXPECT_THAT(message(action("1s", "merge")),
              HasSubstr(":13: the action merge needs the key region"));
  EXPECT_THAT(message(action("1s", "flush", "table = 't'\non = true")),
              HasSubstr(":17: the action flush takes no on"));
  EXPECT_THAT(message(action("1s", "splitt")), HasSubstr("did you mean \"split\""));
  EXPECT_EQ(message(action("1s", "add_server", "") + action("9s", "kill_server", "server = 2")),
            "");
}

RunResult managed(const std::string& settings, std::vector<std::string> overrides = {},
                  const std::string& toml = kIdle) {
  overrides.insert(overrides.begin(),
                   {"table.t.policy=managed", "table.t.managed={" + settings + "}"});
  return run_scenario(toml, overrides);
}

TEST(ManagedSplitter, TakesTheLargestAboveItsThresholdWithinItsBudget) {
  const RunResult run = managed("budget = 2");
  EXPECT_THAT(split_starts(run), ElementsAre("40000000", "c0000000", ""));
  const std::vector<Event> splits = events_of(run, kSplit);
  EXPECT_NEAR(to_seconds(splits[0].time), 1201.15, 0.01);
  // The client learns of the first split at its poll after 2.1 s.
  EXPECT_NEAR(to_seconds(splits[1].time), 1202.1 + 1.15, 0.01);
  EXPECT_NEAR(to_seconds(splits[2].time), 2401.15, 0.01);
}

TEST(ManagedSplitter, SpendsItsBudgetOnRefusals) {
  // Daughters report their parent's 8 GB, and so come first until they have compacted.
  const RunResult run = managed("budget = 1, every = '1min'");
  EXPECT_EQ(events_of(run, kSplitRefused).at(0).time, 2 * kMinute);
  EXPECT_GT(events_of(run, kSplit).at(1).time, 3 * kMinute);
}

TEST(ManagedSplitter, KeepsToItsOptions) {
  EXPECT_THAT(split_starts(managed("budget_per_server = 1", {"duration=30min"})),
              ElementsAre("40000000", "c0000000"));
  EXPECT_NEAR(figure(managed("hours = [3, 5]", {"duration=4h"}), "first_split_time"),
              3 * 3600 + 1.15, 0.01);
  EXPECT_EQ(figure(managed("budget = 1, until = '30min'"), "splits"), 1);
  // A major compaction of both of server 0's regions leaves one in its queue for minutes.
  const std::string busy = kIdle + action("1190s", "major_compact", on_region("")) +
                           action("1190s", "major_compact", on_region("4f"));
  EXPECT_THAT(split_starts(managed("max_compaction_queue = 0", {"duration=30min"}, busy)),
              ElementsAre("c0000000"));
}

TEST(ManagedSplitter, PausesTheBalancerWhileItWorks) {
  // The balancer's run at 1,202 s falls between two splits.
  const std::string toml = kIdle + action("1000s", "add_server", "");
  const std::vector<std::string> options = {"cluster.balancer=true",
                                            "hbase.balancer.period=601000"};
  EXPECT_LT(events_of(managed("", options, toml), kMove).at(0).time, 1300 * kSecond);
  EXPECT_GT(events_of(managed("pause_balancer = true", options, toml), kMove).at(0).time,
            1800 * kSecond);
}

TEST(ManagedSplitter, CutsAHotRegionWhereItsWritesDivide) {
  const RunResult run =
      managed("threshold = '1TB', hot_share = 0.9", {"workload.key=77{hex:14}"}, kWritten);
  ASSERT_EQ(figure(run, "splits"), 1);
  EXPECT_THAT(events_of(run, kSplit)[0].related[1]->range.start,
              testing::AnyOf(testing::StartsWith("7780"), testing::StartsWith("777fff")));
  EXPECT_EQ(
      figure(managed("threshold = '1TB', hot_share = 0.9", {"workload.key=77{seq:14}"}, kWritten),
             "splits"),
      0);
}

TEST(ManagedSplitter, SharesOneBudgetAmongTablesWithoutSettingsOfTheirOwn) {
  const std::string toml =
      kIdle + std::string(
                  "[[table]]\nname = 'u'\npolicy = 'managed'\nregions = [{ start_key = '', bytes = "
                  "'9GB', files = 1 }]\n[managed]\nbudget = 2\n");
  const RunResult run = run_scenario(toml, {"table.t.policy=managed", "duration=30min"});
  EXPECT_THAT(split_starts(run), ElementsAre("", "40000000"));
  EXPECT_EQ(events_of(run, kSplit)[0].table, 1);
}

TEST(ManagedSplitter, IsRefusedByATableThatHasSplitsOffAndSaysWhatWorks) {
  for (const char* change : {"table.t.attributes.SPLIT_ENABLED=false", "table.t.policy=disabled"}) {
    const RunResult run = managed("", {change});
    EXPECT_EQ(figure(run, "splits"), 0);
    EXPECT_THAT(run.warnings, Contains(HasSubstr("ConstantSizeRegionSplitPolicy")));
  }
}

}  // namespace
}  // namespace splitsim
