// What `hbase_version` changes.

#include "sim/settings/version.h"

#include <gtest/gtest.h>

#include "sim/base/input_error.h"
#include "sim/base/text.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;

constexpr auto kScenario = R"(
  duration = "30min"
  cluster = { servers = 1, uptime = 0 }
  analysis.events = "all"
  table = [{ name = "t" }]
  workload = [{ table = "t", key = "{hex:16}", rate = 500, value_size = 10000 }]
)";

RunResult run_on(const std::string& version, std::vector<std::string> overrides = {}) {
  overrides.push_back("cluster.hbase_version='" + version + "'");
  return run_scenario(kScenario, overrides);
}

TEST(Version, IsReadAsPeopleWriteIt) {
  EXPECT_EQ(parse_version("2.4.17"), (Version{2, 4}));
  EXPECT_EQ(parse_version("1.x"), (Version{1, 7}));
  EXPECT_EQ(parse_version("0.94"), (Version{0, 94}));
  EXPECT_EQ(parse_version("3.0.0-beta-1"), (Version{3, 0}));
  for (const char* unknown : {"2.7", "0.96", "4.0", "two", ""})
    EXPECT_EQ(parse_version(unknown), std::nullopt) << unknown;
}

TEST(Version, ChoosesTheDefaultPolicy) {
  EXPECT_EQ(events_of(run_on("1.x"), kSplit).at(1).threshold, 2 * kGigabyte);
  EXPECT_EQ(events_of(run_on("2.0"), kSplit).size(), 1U);
  EXPECT_THROW(run_on("1.2", {"table.t.policy=busy"}), InputError);
}

TEST(Version, HasNoJitterBefore1Point1) {
  const std::vector<std::string> options = {"table.t.policy=constant",
                                            "hbase.hregion.max.filesize=1000000000",
                                            "hbase.hregion.max.filesize.jitter=0.25"};
  EXPECT_EQ(events_of(run_on("1.0", options), kSplit).at(0).threshold, 1000000000);
  EXPECT_NE(events_of(run_on("1.1", options), kSplit).at(0).threshold, 1000000000);
}

TEST(Version, ChoosesTheThrottle) {
  const auto megabytes_a_second = [](const char* version) {
    const RunResult run = run_on(version, {"table.t.policy=disabled"});
    const Event last = events_of(run, kCompaction).at(2);
    return static_cast<double>(last.bytes) / kMegabyte / to_seconds(last.time - last.began);
  };
  EXPECT_NEAR(megabytes_a_second("1.4"), 150, 2);
  EXPECT_NEAR(megabytes_a_second("2.1"), 12, 2.5);
  EXPECT_NEAR(megabytes_a_second("2.2"), 55, 6);
}

// With ascending keys all files but one lie wholly in one daughter.
TEST(Version, HasLinksFrom2Point4) {
  const auto references = [](const char* version) {
    int count = 0;
    for (const FinalRegion& region :
         run_on(version, {"workload.key={seq:16}", "duration=2min",
                          "table.t.attributes.COMPACTION_ENABLED=false"})
             .regions)
      count += region.references;
    return count;
  };
  EXPECT_EQ(references("2.4"), 2);
  EXPECT_GE(references("2.3"), 4);
}

TEST(Version, ComparesTheSumOfStoresIn3Point0) {
  const std::string toml = R"(
    duration = 0
    cluster.servers = 1
    [[table]]
    name = "t"
    policy = "constant"
    families = ["a", "b"]
    regions = [{ start_key = "", files = [{ bytes = "7GB", family = "a" }, { bytes = "7GB", family = "b" }] }]
  )";
  EXPECT_EQ(figure(run_scenario(toml), "oversized_regions"), 0);
  EXPECT_EQ(figure(run_scenario(toml, {"cluster.hbase_version=3.0"}), "oversized_regions"), 1);
}

}  // namespace
}  // namespace splitsim
