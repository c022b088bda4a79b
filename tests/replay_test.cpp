// Replayed rows on their way through lanes and tabs. The expected values are by arithmetic.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "analysis/events.h"
#include "sim/base/random.h"
#include "support/files.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;

std::string lines_of(int count, const std::function<std::string(int)>& line) {
  std::string text;
  for (int number = 0; number < count; ++number) text += line(number) + "\n";
  return text;
}

std::string replay_of(const std::string& path) {
  return "[[workload]]\ntable = 't'\ntrace = '" + path + "'\n";
}

// A cell of 20 + 8 + 1 + 1 + 2 bytes takes 104 on the heap.
constexpr auto kOneRegion = R"(
  duration = "100s"
  cluster = { servers = 1, uptime = 0 }
  analysis.events = "all"
  [[table]]
  name = "t"
)";

TEST(Replay, FlushesAfterTheRowThatFillsAMemstoreOfMoreRowsThanATabCounts) {
  const TestFiles files;
  const std::string trace = files.write("t.csv", "time_ms,key,size\n" + lines_of(80'000, [](int i) {
                                                   return fmt::format("{},{:08},2", i, i);
                                                 }));
  const RunResult run =
      run_scenario(kOneRegion + replay_of(trace),
                   {fmt::format("hbase.hregion.memstore.flush.size={}", 104 * 70'010)});
  // Row 70,010, counted from 0, is the first too many. It leaves with the batch of 70.02 s.
  ASSERT_EQ(events_of(run, kFlush).size(), 1);
  EXPECT_EQ(events_of(run, kFlush)[0].began, 70'020 * kMillisecond);
  EXPECT_EQ(figure(run, "writes"), 80'000);
}

TEST(Replay, CountsAllFamiliesTowardsAFlush) {
  const TestFiles files;
  const std::string trace =
      files.write("t.csv", "time_ms,key,size,family\n" + lines_of(30'000, [](int i) {
                             return fmt::format("{},{:08},2,{}", i, i, "aaaaaabbc"[i % 9]);
                           }));
  const RunResult run = run_scenario(
      kOneRegion + std::string("families = [{ name = 'a' }, { name = 'b' }, { name = 'c' }]\n") +
          replay_of(trace),
      {fmt::format("hbase.hregion.memstore.flush.size={}", 104 * 20'019)});
  ASSERT_EQ(events_of(run, kFlush).size(), 3);
  EXPECT_EQ(events_of(run, kFlush)[0].began, 20'020 * kMillisecond);
}

// Server 0 has the regions from '' and 'b', and is hot only once all rows go to the second.
TEST(Replay, BlamesAHotspotOnlyOnTheWritesOfItsOwnTime) {
  const TestFiles files;
  const std::string trace =
      files.write("t.csv", "time_ms,key,size\n" + lines_of(20'000, [](int i) {
                             return fmt::format("{},{}{},10", 5 * i,
                                                i < 18'000 ? "acde"[i % 4] : 'b', scramble(i));
                           }));
  const RunResult run = run_scenario(R"(
    duration = "100s"
    cluster = { servers = 4, balancer = false }
    analysis.sample_interval = "10s"
    [[table]]
    name = "t"
    regions = [{ start_key = "", server = 0 }, { start_key = "b", server = 0 },
               { start_key = "c", server = 1 }, { start_key = "d", server = 2 },
               { start_key = "e", server = 3 }]
  )" + replay_of(trace));
  ASSERT_EQ(run.hotspots.size(), 1);
  EXPECT_EQ(run.hotspots[0].start, 90 * kSecond);
  EXPECT_EQ(run.hotspots[0].range, (KeyRange{"b", "c"}));
}

// The second region is split a second after the splitter looked. Its new rows are then enough to
// tell.
TEST(Replay, SplitsAHotRegionWhereItsLatestRowsDivide) {
  const TestFiles files;
  const std::string trace =
      files.write("t.csv", "time_ms,key,size\n" + lines_of(7500, [](int i) {
                             const char lead = i >= 4950 ? 'z' : "aaam"[i % 4];
                             return fmt::format("{},{}{},10", 2 * i, lead, scramble(i));
                           }));
  const RunResult run = run_scenario(R"(
    duration = "15s"
    cluster = { servers = 1, uptime = 0 }
    action = [{ at = 9.9, do = "flush", table = "t" }]
    [[table]]
    name = "t"
    policy = "managed"
    splits = ["m"]
    managed = { threshold = "1GB", every = "10s", hot_share = 0.2 }
  )" + replay_of(trace));
  ASSERT_EQ(events_of(run, kSplit).size(), 2);
  EXPECT_EQ(key_of_split(events_of(run, kSplit)[1]).front(), 'z');
}

// The second trace's first flush drops most of what it sampled. All stays within the budget.
TEST(Replay, KeepsItsSampleExactBesideAnotherTrace) {
  const TestFiles files;
  const std::string first = replay_of(files.write("a.csv", "time,key,size\n1.05,a,10\n"));
  const std::string second = replay_of(files.write(
      "b.csv", "time_ms,key,size\n" + lines_of(40'000, [](int i) {
                 return i < 20'000 ? fmt::format("1000,hot{},100", i % 3)
                                   : fmt::format("{},{},100", i - 19'000, scramble(i) % 3000);
               })));
  const std::vector<std::string> set = {"hbase.hregion.memstore.flush.size=2097152"};
  EXPECT_EQ(figure(run_scenario(kOneRegion + first + second, set), "flushed_bytes"),
            figure(run_scenario(kOneRegion + second + first, set), "flushed_bytes"));
}

// Two traces, with stalls, held writes, crashes, moves and splits.
TEST(Replay, IsTheSameOnAnyNumberOfThreads) {
  constexpr int kRows = 30'000;
  const TestFiles files;
  std::string toml = R"(
    duration = "200s"
    cluster = { servers = 20, heap = "256MB", uptime = 0 }
    analysis.sample_interval = "20s"
    hardware.flush_rate = "1MB/s"
    [hbase]
    "hbase.hregion.memstore.flush.size" = 16777216
    "hbase.hregion.max.filesize" = 33554432
    "hbase.balancer.period" = 20000
    [[table]]
    name = "t"
    presplit = { algorithm = "hex", regions = 80 }
    [[action]]
    at = 31
    do = "kill_server"
    server = 3
    detection = 2
    [[action]]
    at = 50
    do = "add_server"
    [[action]]
    at = 70
    do = "stop_server"
    server = 17
  )";
  for (const int source : {0, 1}) {
    toml += replay_of(files.write(fmt::format("{}.csv", source),
                                  "time_ms,key,size\n" + lines_of(kRows, [source](int i) {
                                    return fmt::format("{},{:016x},100000", 4 * i,
                                                       scramble(source * kRows + i));
                                  })));
  }
  const RunResult alone = run_scenario(toml);
  EXPECT_GE(figure(alone, "moves"), 8) << "two servers of four regions each";
  EXPECT_GT(figure(alone, "splits"), 0);
  EXPECT_FALSE(events_of(alone, kStall, "server_memstore").empty());
  EXPECT_EQ(
      figure(alone, "writes") + figure(alone, "failed_writes") + figure(alone, "waiting_writes"),
      2 * kRows);
  const RunResult shared = run_scenario(toml, {}, 4);
  EXPECT_EQ(shared.summary, alone.summary);
  EXPECT_EQ(shared.timeline.table_writes, alone.timeline.table_writes);
}

}  // namespace
}  // namespace splitsim
