// The whole model on one server, with figures worked out from HBase's rules.

#include <gtest/gtest.h>

#include <utility>

#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;

// A cell has 20 + 16 + 1 + 1 + 962 = 1,000 data bytes and 1,072 on the heap, so a memstore is full
// after 10,000 writes, or 10 seconds. In a file it takes about 1,005, with its share of the rest.
constexpr double kCellBytes = 1005;
constexpr double kFlushBytes = 10'000 * kCellBytes;
constexpr auto kScenario = R"(
  duration = "5min"
  cluster = { servers = 1, balancer = false, uptime = 0 }
  analysis.events = "all"
  [hbase]
  "hbase.hregion.memstore.flush.size" = 10720000
  "hbase.hregion.max.filesize.jitter" = 0
  [[table]]
  name = "t"
  policy = "constant"
  [[workload]]
  table = "t"
  key = "{hex:16}"
  rate = 1000
  value_size = 962
)";

constexpr auto kLargeMemstore = "hbase.hregion.memstore.flush.size=1000000000";
constexpr auto kSplitAtFourthFlush = "hbase.hregion.max.filesize=35000000";
constexpr auto kNoMinorCompactions = "hbase.hstore.compaction.min=100";
constexpr auto kEndlessCompactions = "hardware.compaction_rate=1KB/s";

RunResult run_with(const std::vector<std::string>& overrides) {
  return run_scenario(kScenario, overrides);
}

Event first(const RunResult& run, EventKind kind, std::string_view cause = "") {
  const std::vector<Event> events = events_of(run, kind, cause);
  if (events.empty())
    throw std::runtime_error("no " + std::string(name_of(kind)) + " " + std::string(cause));
  return events.front();
}

double began(const Event& event) { return to_seconds(event.began); }
double lasted(const Event& event) { return to_seconds(event.time - event.began); }
double bytes(const Event& event) { return static_cast<double>(event.bytes); }

TEST(Flush, ComesWhenHeapBytesPassTheFlushSize) {
  const Event flush = first(run_with({"hardware.flush_rate=10000000"}), kFlush);
  EXPECT_EQ(flush.cause, "size");
  EXPECT_NEAR(began(flush), 10.02, 0.05);
  EXPECT_NEAR(bytes(flush), kFlushBytes, 0.01 * kFlushBytes);
  EXPECT_NEAR(lasted(flush), 0.02 + bytes(flush) / 1e7, 0.001);
}

TEST(Flush, ComesSoonerWithoutCompressedPointers) {
  const RunResult run = run_with({"cluster.heap=64GB", "cluster.java=11"});
  EXPECT_NEAR(began(first(run, kFlush)), 10'720.0 / (104 + 1000), 0.05);
}

TEST(Flush, ComesAtTheLowMarkOfAllMemstores) {
  const Event flush = first(run_with({kLargeMemstore, "cluster.heap=100000000"}), kFlush);
  EXPECT_EQ(flush.cause, "pressure");
  EXPECT_NEAR(began(flush), 1e8 * 0.4 * 0.95 / 1072 / 1000, 0.1);
}

TEST(Flush, ComesAtTheFirstCheckAfterTheInterval) {
  const RunResult run =
      run_with({"workload.rate=10", "hbase.regionserver.optionalcacheflushinterval=65000",
                "hbase.regionserver.periodicmemstoreflusher.rangeofdelayseconds=2"});
  EXPECT_EQ(first(run, kFlush).cause, "periodic");
  EXPECT_NEAR(began(first(run, kFlush)), 71, 1);
}

TEST(Flush, ComesAfterTooManyBatches) {
  // 50 batches a second pass 1,200 after 24 seconds, and the check runs every 10.
  const auto flushes =
      events_of(run_with({kLargeMemstore, "hbase.regionserver.flush.per.changes=1200",
                          "hbase.regionserver.optionalcacheflushinterval=100000",
                          "hbase.regionserver.periodicmemstoreflusher.rangeofdelayseconds=1"}),
                kFlush, "periodic");
  ASSERT_GE(flushes.size(), 3);
  EXPECT_NEAR(began(flushes[2]) - began(flushes[1]), 30, 1);
}

TEST(Flush, ComesWhenTheLogsAreOneTooMany) {
  const RunResult run = run_with({kLargeMemstore, "hbase.regionserver.hlog.blocksize=20000000",
                                  "hbase.regionserver.maxlogs=5"});
  EXPECT_EQ(first(run, kFlush).cause, "wal");
  EXPECT_NEAR(began(first(run, kFlush)), 6 * 10, 2);
}

TEST(Flush, LeavesASmallFamilyInMemory) {
  const std::string toml = std::string(kScenario) + R"(
    [[workload]]
    table = "t"
    family = "e"
    key = "{hex:16}"
    rate = 10
    value_size = 962)";
  std::vector<std::string> settings = {"duration=15", "table.t.families=['d', 'e']",
                                       "hbase.hregion.percolumnfamilyflush.size.lower.bound.min=1"};
  EXPECT_EQ(figure(run_scenario(toml, settings), "flushes"), 1);
  settings.emplace_back("hbase.regionserver.flush.policy=FlushAllStoresPolicy");
  EXPECT_EQ(figure(run_scenario(toml, settings), "flushes"), 2);
}

TEST(Flush, KeepsOnlyTheNewestVersions) {
  const Event flush = first(run_with({"workload.key=0123456789abc{uniform:200}",
                                      "table.t.families=[{name='d', versions=3}]"}),
                            kFlush);
  EXPECT_NEAR(began(flush), 10.02, 0.05);
  EXPECT_NEAR(bytes(flush), 200 * 3 * kCellBytes + 5000, 3000);
}

TEST(Flush, ShrinksByTheCompressionRatio) {
  const RunResult run = run_with({"table.t.families=[{name='d', compression_ratio=0.25}]"});
  EXPECT_NEAR(bytes(first(run, kFlush)), kFlushBytes / 4, 0.005 * kFlushBytes);
}

TEST(BackPressure, DelaysAFlushAboveTheBlockingCountAndThenRefusesWrites) {
  const RunResult run = run_with({kNoMinorCompactions, "hbase.hstore.blockingStoreFiles=3"});
  const auto flushes = events_of(run, kFlush);
  ASSERT_GE(flushes.size(), 5);
  EXPECT_NEAR(began(flushes[3]), 40, 0.5);
  EXPECT_NEAR(began(flushes[4]), 50 + 90, 1.5);
  EXPECT_NEAR(bytes(flushes[4]), 4 * kFlushBytes, 0.04 * kFlushBytes);
  EXPECT_NEAR(began(first(run, kStall)), 40 + 4 * 10, 0.5);
}

TEST(BackPressure, FailsWritesAfter128SecondsOfRetries) {
  // The first flush never ends, so four flush sizes are all that the region takes.
  const RunResult run = run_with({"hardware.flush_rate=1KB/s"});
  EXPECT_NEAR(figure(run, "writes"), 40'000, 100);
  EXPECT_NEAR(figure(run, "delayed_writes"), 260'000, 100);
  EXPECT_NEAR(figure(run, "waiting_writes"), 128'100, 100);
  EXPECT_NEAR(figure(run, "failed_writes"), 260'000 - 128'100, 200);
}

TEST(BackPressure, HoldsAllWritesAtTheHighMark) {
  const RunResult run =
      run_with({kLargeMemstore, "cluster.heap=100000000", "hardware.flush_rate=1KB/s"});
  EXPECT_NEAR(figure(run, "writes"), 1e8 * 0.4 / 1072, 100);
  EXPECT_NEAR(began(first(run, kStall, "server_memstore")), 1e8 * 0.4 / 1072 / 1000, 0.1);
}

TEST(BackPressure, CountsHeldWritesOnceWhenAscendingKeysMoveOnToAnotherServer) {
  for (const int seconds : {100, 300}) {
    const RunResult run = run_with(
        {kLargeMemstore, "cluster.heap=100000000", "hardware.flush_rate=1KB/s", "cluster.servers=2",
         "workload.key={seq:6}", "table.t.splits=['05']", "duration=" + std::to_string(seconds)});
    EXPECT_NEAR(
        figure(run, "writes") + figure(run, "failed_writes") + figure(run, "waiting_writes"),
        1000 * seconds, 1.5);
  }
}

TEST(Compaction, MergesTheFirstThreeFiles) {
  const Event compaction = first(run_with({}), kCompaction);
  EXPECT_EQ(compaction.cause, "minor");
  EXPECT_NEAR(began(compaction), 30.2, 0.2);
  EXPECT_NEAR(bytes(compaction), 3 * kFlushBytes, 0.03 * kFlushBytes);
}

TEST(Compaction, IsThrottledByDataBytesBeforeCompression) {
  std::vector<std::string> settings = {"workload.stop=35",
                                       "table.t.families=[{name='d', compression_ratio=0.5}]",
                                       "hbase.hstore.compaction.throughput.lower.bound=2000000"};
  EXPECT_NEAR(lasted(first(run_with(settings), kCompaction)), 30e6 / 2e6, 0.3);
  settings.emplace_back("hbase.regionserver.throughput.controller=NoLimitThroughputController");
  EXPECT_NEAR(lasted(first(run_with(settings), kCompaction)), 0.02 + 15e6 / (150 << 20), 0.01);
}

TEST(Compaction, IsNotThrottledBelowOneChunk) {
  EXPECT_NEAR(lasted(first(run_with({}), kCompaction)), 0.02 + 30e6 / (150 << 20), 0.01);
}

TEST(Compaction, IsMajorAtTheCheckersFirstLookAtOldFiles) {
  const RunResult run = run_with({"duration=1d", "workload.stop=25",
                                  "hbase.regionserver.optionalcacheflushinterval=0",
                                  "hbase.hregion.majorcompaction=3600000"});
  EXPECT_NEAR(began(first(run, kCompaction, "major")), 9990, 0.1);
  EXPECT_EQ(figure(run, "compactions"), 1) << "a single file is never due again";
}

TEST(Ttl, LeavesACompactionOnlyTheLivingCells) {
  const RunResult run = run_with({"table.t.families=[{name='d', ttl='25s'}]"});
  EXPECT_NEAR(bytes(first(run, kCompaction)), 25'000 * kCellBytes, 500 * kCellBytes);
}

TEST(Ttl, DropsExpiredFilesWithoutACompaction) {
  // Whenever there are three files the oldest has expired, and two are too few to compact.
  const RunResult run = run_with({"table.t.families=[{name='d', ttl='15s'}]"});
  EXPECT_EQ(figure(run, "compactions"), 0);
  EXPECT_NEAR(figure(run, "store_bytes"), 2 * kFlushBytes, 0.02 * kFlushBytes);
}

TEST(Split, FollowsTheFlushThatPassesTheThreshold) {
  const RunResult run = run_with({kSplitAtFourthFlush, "hardware.split_time=3s"});
  const Event split = first(run, kSplit);
  EXPECT_EQ(split.cause, "flush");
  EXPECT_EQ(split.threshold, 35'000'000);
  EXPECT_NEAR(bytes(split), 4 * kFlushBytes, 0.04 * kFlushBytes);
  EXPECT_NEAR(began(split), 40.08 + 0.12 + 0.15, 0.1);
  EXPECT_NEAR(began(first(run, kFlush, "close")), began(split), 0.01);
  EXPECT_NEAR(lasted(split), 3 + lasted(first(run, kFlush, "close")), 0.001);
  EXPECT_NEAR(split.count, 1000 * lasted(split), 25) << "writes delayed";
  EXPECT_GT(split.related[1]->range.start, "7c");
  EXPECT_LT(split.related[1]->range.start, "84");
}

TEST(Split, CountsReferencesInFullInBothDaughters) {
  const RunResult run =
      run_with({kSplitAtFourthFlush, kNoMinorCompactions, kEndlessCompactions, "duration=45"});
  ASSERT_EQ(run.regions.size(), 2);
  for (const FinalRegion& daughter : run.regions) {
    EXPECT_EQ(daughter.references, 5) << "four flushes and the one at the close";
    EXPECT_EQ(static_cast<double>(daughter.bytes), figure(run, "flushed_bytes"));
  }
}

TEST(Split, LinksAllFilesButOneWithAscendingKeys) {
  const RunResult run = run_with({kSplitAtFourthFlush, kNoMinorCompactions, kEndlessCompactions,
                                  "duration=45", "workload.key={seq:16}"});
  ASSERT_EQ(run.regions.size(), 2);
  EXPECT_EQ(run.regions[0].references, 1);
  EXPECT_EQ(run.regions[1].references, 1);
  EXPECT_EQ(run.regions[0].files + run.regions[1].files, 5 + 1);
  EXPECT_NEAR(figure(run, "store_bytes") - figure(run, "flushed_bytes"), kFlushBytes,
              0.01 * kFlushBytes);
}

TEST(Split, KeepsDaughtersTogetherUnlessToldToSeparateThem) {
  std::vector<std::string> settings = {kSplitAtFourthFlush, "duration=45", "cluster.servers=3"};
  const RunResult together = run_with(settings);
  EXPECT_EQ(together.regions.at(0).server, together.regions.at(1).server);
  settings.emplace_back("hbase.master.auto.separate.child.regions.after.split.enabled=true");
  const RunResult apart = run_with(settings);
  EXPECT_EQ(apart.regions.at(0).server, first(apart, kSplit).server);
  EXPECT_NE(apart.regions.at(1).server, apart.regions.at(0).server);
}

TEST(Split, ComesAtTwiceTheFlushSizeForALoneSteppingRegion) {
  const RunResult run = run_with({"table.t.policy=stepping"});
  EXPECT_EQ(first(run, kSplit).threshold, 2 * 10'720'000);
  EXPECT_EQ(figure(run, "splits"), 1);
}

TEST(Split, ComesEarlyForABusyRegion) {
  // One write a batch, and flushes that take a fifth of them.
  std::vector<std::string> settings = {"duration=20min",
                                       "workload.rate=50",
                                       "workload.value_size=100KB",
                                       "hardware.flush_rate=1MB/s",
                                       "hbase.increasing.policy.initial.size=10000000000",
                                       "table.t.policy=busy"};
  const Event split = first(run_with(settings), kSplit);
  EXPECT_LT(split.bytes, split.threshold);
  EXPECT_GE(began(split), 600) << "hbase.busy.policy.minAge";
  EXPECT_LT(began(split), 750);
  settings.emplace_back("table.t.policy=increasing");
  EXPECT_EQ(figure(run_with(settings), "splits"), 0);
}

TEST(Refusal, References) {
  const RunResult run = run_with({kSplitAtFourthFlush, kNoMinorCompactions, kEndlessCompactions});
  EXPECT_EQ(first(run, kSplitRefused).cause, "references");
  EXPECT_EQ(figure(run, "splits"), 1);
}

TEST(Refusal, CompactedReferencesUntilTheDischargerRuns) {
  const RunResult run = run_with({kSplitAtFourthFlush});
  EXPECT_LT(began(first(run, kSplitRefused, "references_not_archived")), 120);
  // A daughter flushes, and so is checked, every 20 seconds.
  EXPECT_NEAR(began(events_of(run, kSplit).at(1)), 120 + 10.5, 10.5);
}

TEST(Refusal, OneRow) {
  const RunResult run =
      run_with({kSplitAtFourthFlush, "workload.key=row", "workload.rate=1",
                "workload.value_size=1MB", "table.t.families=[{name='d', versions=1000}]"});
  EXPECT_EQ(first(run, kSplitRefused).cause, "no_split_key");
  EXPECT_EQ(figure(run, "splits"), 0);
}

TEST(Refusal, KeyCutToTheStartKeyOrBelow) {
  for (const auto& [start, cause] :
       {std::pair{"ab", "key_is_start_key"}, {"ab0", "key_outside_region"}}) {
    const RunResult run = run_with({kSplitAtFourthFlush, "workload.key=ab{hex:14}",
                                    std::string("table.t.splits=") + start,
                                    "hbase.regionserver.region.split_restriction.type=KeyPrefix",
                                    "hbase.regionserver.region.split_restriction.prefix_length=2"});
    EXPECT_EQ(first(run, kSplitRefused).cause, cause);
    EXPECT_EQ(figure(run, "splits"), 0);
  }
}

TEST(Refusal, RegionSplitLimitCountsTheSystemTables) {
  const RunResult run = run_with({kSplitAtFourthFlush, "hbase.regionserver.regionSplitLimit=4"});
  EXPECT_EQ(figure(run, "regions"), 2);
  EXPECT_EQ(events_of(run, kSplitRefused, "region_split_limit").size(), 2);
}

TEST(Refusal, FilesAtTheBlockingCountUnlessWaived) {
  std::vector<std::string> settings = {kSplitAtFourthFlush, kNoMinorCompactions, "duration=45",
                                       "hbase.hstore.blockingStoreFiles=4"};
  EXPECT_EQ(first(run_with(settings), kSplitRefused).cause, "too_many_files");
  EXPECT_EQ(figure(run_with(settings), "splits"), 0);
  settings.emplace_back("hbase.hregion.split.ignore.blocking.enabled=true");
  EXPECT_EQ(figure(run_with(settings), "splits"), 1);
}

TEST(Refusal, SplitsDisabledPilesUpFiles) {
  const RunResult run = run_with({kSplitAtFourthFlush, "table.t.attributes.SPLIT_ENABLED=false"});
  EXPECT_EQ(first(run, kSplitRefused).cause, "split_disabled");
  EXPECT_EQ(figure(run, "splits"), 0);
  EXPECT_EQ(figure(run, "most_store_files"), 17) << "its flushes ask for no compaction";
}

TEST(Heat, StaysWithAscendingKeysAndNeverComesWithEvenOnes) {
  const RunResult ascending =
      run_with({kSplitAtFourthFlush, "cluster.servers=4", "workload.key={seq:16}"});
  ASSERT_EQ(ascending.hotspots.size(), 1);
  EXPECT_EQ(ascending.hotspots[0].remedy, "new_row_key");
  EXPECT_GT(figure(ascending, "hotspot_time_share"), 0.99);
  const RunResult even =
      run_with({"cluster.servers=4", "table.t.presplit={algorithm='hex', regions=8}"});
  EXPECT_EQ(figure(even, "hotspot_time_share"), 0);
  EXPECT_NEAR(figure(even, "hottest_server_share"), 0.25, 0.01);
}

}  // namespace
}  // namespace splitsim
