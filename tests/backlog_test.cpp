// The backlog's arithmetic, against clients that retry each write by itself.

#include "sim/server/backlog.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "sim/settings/setting_reader.h"

namespace splitsim {
namespace {

ClientSettings default_client() {
  std::vector<EffectiveSetting> log;
  return read_server_settings(SettingReader({}, log), {.heap = 1e9}).client;
}

// The first attempt at or after `reopened` of a write sent at `time`, or kNever if it fails.
Time accepted_at(Time time, Time reopened) {
  for (const Time pauses : {1, 2, 3, 5, 10, 20, 40, 100, 100, 100, 100, 200, 200, 200, 200}) {
    time += pauses * 100 * kMillisecond;
    if (time >= reopened) return time;
  }
  return kNever;
}

TEST(Backlog, AgreesWithRetryingEachWrite) {
  constexpr int kWrites = 10'000;
  const ClientSettings client = default_client();
  for (const Time outage : {50 * kMillisecond, 1200 * kMillisecond, 30 * kSecond, 400 * kSecond}) {
    // More than eight stretches make the backlog join some.
    for (const int stretches : {1, 5, 40}) {
      SCOPED_TRACE(testing::Message() << outage << " in " << stretches);
      Backlog backlog;
      for (int i = 0; i < stretches; ++i)
        backlog.add(outage * i / stretches, outage * (i + 1) / stretches,
                    1.0 * kWrites / stretches);
      std::vector<Time> accepted(kWrites);
      for (int i = 0; i < kWrites; ++i) accepted[i] = accepted_at(outage * i / kWrites, outage);

      // Each back-off step can round one write the other way.
      constexpr double kRounding = 15;
      const auto failed = static_cast<double>(std::ranges::count(accepted, kNever));
      EXPECT_NEAR(backlog.take_failed(client, outage), failed, 1);
      double taken = 0;
      for (Time wait = 30 * kMillisecond; wait < kMinute; wait *= 3) {
        const auto due =
            std::ranges::count_if(accepted, [&](Time time) { return time <= outage + wait; });
        taken += backlog.returning(client, outage, outage + wait);
        backlog.take_returning(client, outage, outage + wait, 1);
        EXPECT_NEAR(taken, static_cast<double>(due), kRounding) << wait;
        EXPECT_NEAR(taken + failed + backlog.writes(), kWrites, 1);
      }
      EXPECT_TRUE(backlog.empty());
    }
  }
}

TEST(Backlog, LosesNothingToAPauseOrASplit) {
  const ClientSettings client = default_client();
  Backlog parent;
  parent.add(0, kSecond, 1000);
  parent.take_returning(client, kSecond, kMinute, 0.25);
  parent.pause();
  EXPECT_NEAR(parent.writes(), 750, 1e-9);
  Backlog daughter;
  daughter.add(parent, 0.4);
  EXPECT_NEAR(daughter.take_failed(client, kHour), 300, 1e-9);
}

}  // namespace
}  // namespace splitsim
