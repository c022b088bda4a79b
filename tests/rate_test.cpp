#include "workloads/rate.h"

#include <gtest/gtest.h>

#include "input/scenario.h"

namespace splitsim {
namespace {

// The pace of a two-day workload with these keys. The run starts at 06:00 local time.
Pace pace_of(const std::string& keys) {
  const Scenario scenario = parse_scenario(R"(
    duration = "2d"
    start_time = 2027-03-01T06:00:00+01:00
    cluster = { servers = 1, balancer = false }
    table = [{ name = "t" }]
    [[workload]]
    table = "t"
    key = "k"
    value_size = 1
  )" + keys,
                                           "test.toml", {});
  return make_pace(scenario.workloads[0].rate, scenario.workloads[0].stop, scenario.clock);
}

double rate_at(const Pace& pace, Time time) {
  return pace.writes_by(time + kSecond) - pace.writes_by(time);
}

TEST(Rate, IsSteadyFromStartToStop) {
  const Pace pace = pace_of("rate = 50\nstart = 10\nstop = 30");
  EXPECT_EQ(pace.writes_by(10 * kSecond), 0);
  EXPECT_NEAR(pace.writes_by(kDay), 1000, 1e-6);
  EXPECT_EQ(pace.time_of(500), 20 * kSecond);
  EXPECT_EQ(pace.time_of(1001), kNever);
}

TEST(Rate, Steps) {
  const Pace pace =
      pace_of("rate = 10\nstop = 40\nsteps = [{ at = 10, rate = 0 }, { at = 30, rate = 100 }]");
  EXPECT_NEAR(pace.total(), 100 + 1000, 1e-6);
  EXPECT_NEAR(to_seconds(pace.time_of(200)), 31, 1e-5);
}

TEST(Rate, Ramps) {
  const Pace pace = pace_of("rate = 100\nramp_to = 300\nstop = 1000");
  EXPECT_NEAR(pace.writes_by(500 * kSecond), 500 * 150, 1e-3);
  EXPECT_NEAR(pace.total(), 1000 * 200, 1e-3);
}

TEST(Rate, FollowsTheLocalDay) {
  const Pace wave = pace_of("rate = 100\ndaily = { peak = '14:00', swing = 0.5 }");
  EXPECT_NEAR(rate_at(wave, 8 * kHour), 150, 0.1);
  EXPECT_NEAR(rate_at(wave, 20 * kHour), 50, 0.1);
  EXPECT_NEAR(wave.writes_by(kDay), 100 * 86400, 1e-3);
  const Pace halves = pace_of("rate = 100\ndaily = [1, 3]");
  EXPECT_NEAR(rate_at(halves, 6 * kHour - kSecond), 50, 1e-6);
  EXPECT_NEAR(rate_at(halves, 6 * kHour), 150, 1e-6);
}

TEST(Rate, Bursts) {
  const Pace pace =
      pace_of("rate = 10\nstop = 200\nburst = { every = 60, length = 5, factor = 4, first = 30 }");
  EXPECT_NEAR(rate_at(pace, 29 * kSecond), 10, 1e-6);
  EXPECT_NEAR(rate_at(pace, 94 * kSecond), 40, 1e-6);
  EXPECT_NEAR(pace.total(), 200 * 10 + 3 * 5 * 30, 1e-6);
}

}  // namespace
}  // namespace splitsim
