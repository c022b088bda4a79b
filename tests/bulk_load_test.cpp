// Bulk loads, with figures worked out from the loader's rules.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sim/base/input_error.h"
#include "sim/base/text.h"
#include "support/files.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;
using testing::HasSubstr;

constexpr double kGb = kGigabyte;
constexpr auto kTable = R"(
  duration = "2h"
  cluster = { servers = 2, balancer = false, uptime = 0 }
  analysis.events = "all"
  hbase = { "hbase.hregion.max.filesize.jitter" = 0 }
  [[table]]
  name = "t"
  policy = "constant"
  presplit = { algorithm = "hex", regions = 4 }
  [[bulk_load]]
  at = "10min"
  table = "t"
)";
const std::string kLoad = kTable + std::string("key = '{hex:16}'\nbytes = '60GB'\n");

std::string split_at(const char* key, const char* time) {
  return fmt::format("[[action]]\nat = '{}'\ndo = 'split'\ntable = 't'\nkey = '{}'\n", time, key);
}

TEST(BulkLoad, OfTwoFilesARegionSplitsNothingAndSaysWhatComesNext) {
  const RunResult run = run_scenario(kLoad);
  EXPECT_EQ(figure(run, "splits"), 0);
  EXPECT_NEAR(figure(run, "store_bytes"), 60 * kGb, 0.001 * kGb);
  for (const FinalRegion& region : run.regions) EXPECT_EQ(region.files, 2);
  ASSERT_EQ(run.loads.size(), 1U);
  EXPECT_EQ(run.loads[0].oversized_regions, 4);
  EXPECT_EQ(run.loads[0].settled, kNever);
  EXPECT_THAT(run.loads[0].next_check, HasSubstr("periodic major compaction"));
  EXPECT_THAT(run_scenario(kLoad, {"hbase.hregion.majorcompaction=0"}).loads[0].next_check,
              HasSubstr("nothing will check it"));
}

TEST(BulkLoad, OfThreeFilesARegionIsCompactedAndThenSplitOnce) {
  const RunResult run = run_scenario(kLoad, {"bulk_load.file_size=5GB"});
  EXPECT_EQ(events_of(run, kSplit, "compaction").size(), 4U);
  EXPECT_EQ(figure(run, "regions"), 8);
  EXPECT_EQ(run.loads[0].splits, 4);
  EXPECT_LT(run.loads[0].settled, run.duration);
  EXPECT_EQ(figure(run_scenario(kLoad, {"bulk_load.file_size=5GB",
                                        "hbase.compaction.after.bulkload.enable=false"}),
                   "splits"),
            0);
}

TEST(BulkLoad, RollsFilesAtTheSitesMaximumAndNotTheTables) {
  EXPECT_EQ(run_scenario(kLoad, {"table.t.attributes.MAX_FILESIZE=100GB"}).regions[0].files, 2);
  EXPECT_EQ(run_scenario(kLoad, {"hbase.hregion.max.filesize=107374182400"}).regions[0].files, 1);
}

// The first region's one file meets four regions: it is cut in two, and both halves again.
TEST(BulkLoad, CutsStaleFilesInRounds) {
  const RunResult run =
      run_scenario(kLoad + split_at("1", "1min") + split_at("2", "2min") + split_at("3", "3min"),
                   {"bulk_load.prepared=0", "bulk_load.bytes=20GB"});
  const LoadReport& load = run.loads.at(0);
  EXPECT_EQ(load.rounds, 3);
  EXPECT_NEAR(static_cast<double>(load.bytes_cut_again), 2 * 5 * kGb, 0.05 * kGb);
  EXPECT_NEAR(to_seconds(load.end - load.start), 1 + (5 + 2.5) * 1024 / 150, 1);
  EXPECT_NEAR(figure(run, "store_bytes"), 20 * kGb, 0.05 * kGb);
}

TEST(BulkLoad, AbortsAbove32FilesForOneStore) {
  const RunResult run = run_scenario(kLoad, {"bulk_load.file_size=400MB"});
  EXPECT_EQ(run.loads.at(0).outcome, "too_many_files");
  EXPECT_EQ(figure(run, "store_bytes"), 0);
  EXPECT_THAT(run.warnings.at(0), HasSubstr("at most 32"));
  EXPECT_EQ(run_scenario(kLoad, {"bulk_load.file_size=500MB"}).loads.at(0).outcome, "loaded");
}

TEST(BulkLoad, OfAnOldReleaseGivesUpAfterItsRetries) {
  const RunResult run = run_scenario(
      kLoad + split_at("1", "1min"),
      {"bulk_load.prepared=0", "cluster.hbase_version=1.1", "hbase.bulkload.retries.number=1"});
  EXPECT_EQ(run.loads.at(0).outcome, "too_many_rounds");
}

TEST(BulkLoad, FlushesFirstWithoutCheckingForASplit) {
  const RunResult run = run_scenario(
      kLoad + "[[workload]]\ntable = 't'\nkey = '{hex:16}'\nrate = 10\nvalue_size = 100\n",
      {"hbase.hstore.compaction.min=10"});
  EXPECT_EQ(events_of(run, kFlush, "requested").size(), 4U);
  // The next flush is the periodic one, an hour after the load.
  EXPECT_GT(figure(run, "first_split_time"), 4200);
  EXPECT_EQ(figure(run, "splits"), 4);
}

TEST(BulkLoad, ReplacesTheShareOfRowsThatItOverwrites) {
  const std::string twice = kLoad +
                            "[[bulk_load]]\nname = 'again'\nat = '20min'\ntable = 't'\nkey = "
                            "'{hex:16}'\nbytes = '8GB'\n" +
                            "[[action]]\nat = '30min'\ndo = 'major_compact'\ntable = 't'\n";
  EXPECT_NEAR(figure(run_scenario(twice, {"bulk_load.0.bytes=8GB"}), "store_bytes"), 16 * kGb,
              0.02 * kGb);
  EXPECT_NEAR(
      figure(run_scenario(twice, {"bulk_load.0.bytes=8GB", "bulk_load.again.overwrite=0.75"}),
             "store_bytes"),
      10 * kGb, 0.02 * kGb);
  EXPECT_NEAR(figure(run_scenario(twice, {"bulk_load.0.bytes=8GB", "bulk_load.0.key={seq:12}",
                                          "bulk_load.again.key={seq:12}"}),
                     "store_bytes"),
              8 * kGb, 0.02 * kGb);
}

TEST(BulkLoad, FollowsRealKeysAndScalesASample) {
  std::string keys;
  for (int i = 0; i < 1000; ++i) keys += fmt::format("{}{:04}\n", i < 750 ? '1' : 'd', i);
  TestFiles files;
  const std::string toml = kTable + fmt::format("keys = '{}'\nvalue_size = 100000\n",
                                                files.write("keys.txt", keys + keys));
  const RunResult exact = run_scenario(toml);
  EXPECT_NEAR(static_cast<double>(exact.regions[0].bytes), 750 * 100'027, 1e5);
  EXPECT_EQ(exact.regions[1].bytes, 0);
  EXPECT_NEAR(static_cast<double>(run_scenario(toml, {"bulk_load.bytes=8GB"}).regions[3].bytes),
              2 * kGb, 0.02 * kGb);
}

TEST(BulkLoad, TakesAListingWithOrWithoutKeys) {
  std::string listing =
      "Found 5 items\n-rw-r--r--   3 etl etl 0 2027-01-01 10:00 /out/_SUCCESS\ndrwxr-xr-x   - etl "
      "etl 0 2027-01-01 10:00 /out/d\n";
  for (int i = 1; i <= 4; ++i)
    listing +=
        fmt::format("-rw-r--r--   3 etl etl {} 2027-01-01 10:00 /out/d/f{}\n", i * 1000000, i);
  TestFiles files;
  const RunResult dealt =
      run_scenario(kTable + fmt::format("files = '{}'\n", files.write("ls.txt", listing)));
  for (int i = 0; i < 4; ++i) EXPECT_EQ(dealt.regions[i].bytes, (i + 1) * 1000000);

  const RunResult keyed = run_scenario(
      kTable +
      fmt::format("files = '{}'\n",
                  files.write("files.csv",
                              "Size;First Key;Last Key\r\n1,5 GB;50;70\r\n1.000.000;d0;e0\r\n")));
  EXPECT_EQ(keyed.regions[1].bytes, 1.5 * kGb);
  EXPECT_EQ(keyed.regions[3].bytes, 1000000);
}

TEST(BulkLoad, NeedsOneSourceAndASize) {
  EXPECT_THROW(run_scenario(kTable), InputError);
  EXPECT_THROW(run_scenario(kTable + std::string("key = '{hex:16}'\n")), InputError);
  EXPECT_THROW(run_scenario(kLoad, {"bulk_load.prepared=1h"}), InputError);
}

}  // namespace
}  // namespace splitsim
