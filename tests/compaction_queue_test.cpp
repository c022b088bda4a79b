// Which compactions run side by side, and what off-peak hours change.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/simulation.h"

namespace splitsim {
namespace {

constexpr auto kServer = R"(
  cluster = { servers = 1, balancer = false, uptime = 0 }
  hardware = { compaction_rate = "200MB/s", disk_rate = "10GB/s" }
  analysis.events = "all"
  hbase = { "hbase.hregion.majorcompaction" = 0 }
  [[table]]
  name = "t"
  policy = "constant"
)";

// Three regions of 1,000 MB, all asked for a major compaction at 120 s.
std::vector<Event> major_compactions(const std::vector<std::string>& overrides) {
  const std::string scenario = std::string("duration = '10min'") + kServer + R"(
    regions = [{ start_key = "", bytes = "1000MB", files = 1 },
               { start_key = "h", bytes = "1000MB", files = 1 },
               { start_key = "q", bytes = "1000MB", files = 1 }]
    [[action]]
    at = "120s"
    do = "major_compact"
    table = "t"
  )";
  return events_of(run_scenario(scenario, overrides), EventKind::kCompaction);
}

constexpr auto kNoThrottle = "hbase.regionserver.throughput.controller=NoLimitThroughputController";
constexpr auto kAllAreLong = "hbase.regionserver.thread.compaction.throttle=1000000";

void expect_ends(const std::vector<Event>& compactions, const std::vector<double>& seconds) {
  ASSERT_EQ(compactions.size(), seconds.size());
  for (std::size_t i = 0; i < seconds.size(); ++i)
    EXPECT_NEAR(to_seconds(compactions[i].time) - 120, seconds[i], 0.05 * seconds[i]);
}

TEST(CompactionQueues, LendTheLongThreadToShortWork) {
  expect_ends(major_compactions({kNoThrottle}), {5, 5, 10});
}

TEST(CompactionQueues, NeverLendTheShortThreadToLongWork) {
  expect_ends(major_compactions({kNoThrottle, kAllAreLong}), {5, 10, 15});
  expect_ends(
      major_compactions({kNoThrottle, kAllAreLong, "hbase.regionserver.thread.compaction.large=3"}),
      {5, 5, 5});
}

TEST(OffPeakHours, LiftTheThrottle) {
  expect_ends(major_compactions({kAllAreLong}), {20, 40, 60});
  expect_ends(
      major_compactions({kAllAreLong, "hbase.offpeak.start.hour=0", "hbase.offpeak.end.hour=1"}),
      {5, 10, 15});
}

// 1,000 MB is more than 1.2 times the other files, but within 5 times. The checker looks at 2:46.
TEST(OffPeakHours, RaiseTheRatioFromTheFirstHourUpToTheLast) {
  const auto compactions = [](int start, int end) {
    const std::string scenario = std::string("duration = '3h'") + kServer + R"(
      regions = [{ start_key = "", files = [{ bytes = "1000MB", age = "3h" },
                                            { bytes = "150MB", age = "2h" },
                                            { bytes = "150MB", age = "1h" }] }])";
    return figure(run_scenario(scenario, {"hbase.offpeak.start.hour=" + std::to_string(start),
                                          "hbase.offpeak.end.hour=" + std::to_string(end)}),
                  "compactions");
  };
  EXPECT_EQ(compactions(2, 3), 1);
  EXPECT_EQ(compactions(22, 3), 1);
  EXPECT_EQ(compactions(0, 2), 0);
  EXPECT_EQ(compactions(3, 1), 0);
  EXPECT_EQ(compactions(2, 2), 0);
}

}  // namespace
}  // namespace splitsim
