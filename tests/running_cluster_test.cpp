// Scenarios that start from existing regions.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "sim/base/input_error.h"
#include "sim/base/text.h"
#include "support/files.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

using enum EventKind;

std::string with_regions(const std::string& regions, const std::string& rest = "") {
  return "duration = 0\ncluster.servers = 3\n[[table]]\nname = 't'\nregions = " + regions + "\n" +
         rest;
}

TEST(Regions, AreListedAsGivenAtTimeZero) {
  TestFiles files;
  const std::string inline_list =
      R"([{ start_key = "m", server = 1, files = [{ bytes = 1500000, age = "1d" }, { bytes = "1KB", reference = true }] },
                                      { start_key = "", server = 0, bytes = "1.5GB", files = 5 }])";
  const std::string saved =
      "Regions of t\r\n\r\nServer;Start Key;Size;Files;References;Note\r\nrs-a;;1,5 "
      "GB;5;0;x\r\nrs-b;m;1.500.000;1;0;\r\nrs-b;m;1024;1;1;\r\n";
  for (const std::string& regions : {inline_list, "'" + files.write("regions.csv", saved) + "'"}) {
    const RunResult run = run_scenario(with_regions(regions));
    ASSERT_EQ(run.regions.size(), 2U);
    EXPECT_EQ(run.regions[0].info->range, (KeyRange{"", "m"}));
    EXPECT_EQ(std::tuple(run.regions[0].server, run.regions[0].bytes, run.regions[0].files),
              std::tuple(0, 1536 * kMegabyte, 5));
    EXPECT_EQ(std::tuple(run.regions[1].server, run.regions[1].bytes, run.regions[1].references),
              std::tuple(1, 1501024, 1));
  }
}

TEST(Regions, AreNotMadeOfWhatFollowsTheTable) {
  TestFiles files;
  const auto run_with = [&](const std::string& last_line) {
    const std::string table = "start_key,bytes\n,1000\nm,2000\n" + last_line + "\n";
    return run_scenario(with_regions("'" + files.write("regions.csv", table) + "'"));
  };
  EXPECT_EQ(run_with("```").regions.size(), 2U);
  EXPECT_THROW(run_with("2 rows"), InputError);
  EXPECT_THROW(run_with("Total,3000"), InputError);
  EXPECT_EQ(run_with("\\x54otal,3000").regions[1].info->range, (KeyRange{"Total", "m"}));
}

TEST(Regions, MustTileTheKeysAndNameServersThatExist) {
  EXPECT_THROW(run_scenario(with_regions("[{ start_key = 'a' }]")), InputError);
  EXPECT_THROW(
      run_scenario(with_regions("[{ start_key = '', end_key = 'a' }, { start_key = 'b' }]")),
      InputError);
  EXPECT_THROW(run_scenario(with_regions("[{ start_key = '', server = 3 }]")), InputError);
}

const std::string kFollowed = with_regions(
    "[{ start_key = '', server = 0, bytes = '5GB', share = 1 }, { start_key = 'h', server = 1, "
    "bytes = '5GB', share = 8 },"
    " { start_key = 'q', server = 2, bytes = '5GB', share = 1 }]",
    "policy = 'constant'\n[[workload]]\ntable = 't'\nfollow = 'spread'\nrate = 1000\nvalue_size = "
    "1000\n");

TEST(Follow, GivesEachRegionItsShare) {
  EXPECT_NEAR(figure(run_scenario(kFollowed, {"duration=10min"}), "hottest_server_share"), 0.8,
              1e-6);
}

TEST(Follow, LeavesARegionThatTakesAppendsHotThroughEverySplit) {
  const RunResult appended = run_scenario(kFollowed, {"duration=3d", "workload.follow=append"});
  ASSERT_EQ(appended.hotspots.size(), 1U);
  EXPECT_GT(appended.hotspots[0].splits_survived, 15);
  EXPECT_EQ(appended.hotspots[0].remedy, "new_row_key");
  EXPECT_GT(figure(appended, "hotspot_time_share"), 0.97);
  EXPECT_LT(figure(run_scenario(kFollowed, {"duration=3d"}), "hotspot_time_share"), 0.2);
}

// Nearly half of the regions have split by day 30, and the rest are close to their thresholds.
constexpr auto kMonth = R"(
  cluster.servers = 4
  [[workload]]
  table = "t"
  key = "{hex:16}"
  rate = 250
  value_size = 1000
  [[table]]
  name = "t"
)";

std::string restart_of(const RunResult& run) {
  std::string toml = kMonth + std::string("regions = [");
  for (const FinalRegion& region : run.regions) {
    toml += fmt::format(
        "{{ start_key = '{}', server = {}, bytes = {}, files = {}, references = {}, age = {} }},\n",
        print_key(region.info->range.start), region.server, region.bytes, region.files,
        region.references, region.oldest_file_age / kSecond);
  }
  return toml + "]\n";
}

// The means over the seeds must agree within three standard errors of the two together.
TEST(Restart, FromItsOwnRegionsMatchesTheUnbrokenRunInItsFirstHoursAndLater) {
  constexpr int kSeeds = 6;
  const std::string unbroken =
      kMonth + std::string("presplit = { algorithm = 'hex', regions = 64 }\n");
  struct Sample {
    std::vector<double> unbroken;
    std::vector<double> restarted;
  };
  std::map<std::string, Sample> samples;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const auto run_for = [seed](const std::string& toml, int hours) {
      return run_scenario(toml, {fmt::format("seed={}", seed), fmt::format("duration={}h", hours)});
    };
    const RunResult month = run_for(unbroken, 720);
    for (const int hours : {3, 72}) {
      const RunResult longer = run_for(unbroken, 720 + hours);
      const RunResult restarted = run_for(restart_of(month), hours);
      if (hours == 3) {
        EXPECT_EQ(figure(restarted, "storms"), 0);
      }
      for (const char* name :
           {"splits", "flushes", "flushed_bytes", "compactions", "compacted_bytes"}) {
        Sample& sample = samples[fmt::format("{} in {} hours", name, hours)];
        sample.unbroken.push_back(figure(longer, name) - figure(month, name));
        sample.restarted.push_back(figure(restarted, name));
      }
    }
  }
  const auto mean_and_variance = [](const std::vector<double>& values) {
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / kSeeds;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return std::pair(mean, squares / (kSeeds - 1));
  };
  for (const auto& [name, sample] : samples) {
    const auto [expected, expected_variance] = mean_and_variance(sample.unbroken);
    const auto [found, found_variance] = mean_and_variance(sample.restarted);
    EXPECT_NEAR(found, expected, 3 * std::sqrt((expected_variance + found_variance) / kSeeds))
        << name;
  }
}

}  // namespace
}  // namespace splitsim
