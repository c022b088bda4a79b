#include "analysis/decisions/comparison.h"

#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "analysis/decisions/timing.h"

namespace splitsim {
namespace {

using Values = std::vector<std::optional<double>>;

Change change(const Values& before, const Values& after) {
  const Comparison comparison{.seeds = static_cast<int>(before.size()),
                              .variants = {{.costs = {{"cost", Unit::kCount, before}}},
                                           {.costs = {{"cost", Unit::kCount, after}}}}};
  return change_in(comparison, comparison.variants[1], 0);
}

TEST(Comparison, FindsASteadyDifferenceFarBelowTheSpreadOfSeeds) {
  const Values low = {100, 500, 900, 300, 700};
  const Values high = {120, 521, 919, 320, 720};
  EXPECT_EQ(change(low, high), Change::kWorse);
  EXPECT_EQ(change(high, low), Change::kBetter);
  EXPECT_EQ(change(low, low), Change::kSame);
}

// Differences of d-2 to d+2 have a standard error of 0.707, and t(4) is 2.776 at 5%: d > 1.963.
TEST(Comparison, DrawsTheLineWhereStudentsTableDoes) {
  const Values base(5, 10);
  EXPECT_EQ(change(base, {9.9, 10.9, 11.9, 12.9, 13.9}), Change::kNoise);
  EXPECT_EQ(change(base, {10, 11, 12, 13, 14}), Change::kWorse);
}

TEST(Comparison, NamesNoWinnerOnFewSeedsATrifleOrAMissingValue) {
  EXPECT_EQ(change(Values(4, 10), Values(4, 1000)), Change::kNoise);
  EXPECT_EQ(change(Values(5, 1000), Values(5, 1009)), Change::kNoise);
  EXPECT_EQ(change(Values(5, 1), Values(5, std::nullopt)), Change::kUnknown);
}

TEST(Timing, SharesWorkOutByTheLocalClock) {
  const Tally end{.writes = 96, .delayed_writes = 480, .compacted = {1, 4800}};
  const RunResult run{.duration = 2 * kDay,
                      .checkpoints = {{0, {{-1, {}}}}, {2 * kDay, {{-1, {end}}}}}};
  const Timing timing = timing_of(run, {.utc_offset = 30 * kMinute});
  EXPECT_NEAR(timing.within({22, 1}, &HourlyWork::compacted_bytes), 6 * 100, 1e-6);
  EXPECT_NEAR(timing.within({22, 1}, &HourlyWork::delayed_writes), 6 * 10, 1e-6);
  EXPECT_EQ(timing.steady_compacted_bytes_per_day, 2400);
  EXPECT_EQ(timing.busiest_hours().start, 9);
}

}  // namespace
}  // namespace splitsim
