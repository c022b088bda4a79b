#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace splitsim {

// A moment or a duration in microseconds. Moments count from the start of the run.
using Time = std::int64_t;

constexpr Time kMillisecond = 1000;
constexpr Time kSecond = 1000 * kMillisecond;
constexpr Time kMinute = 60 * kSecond;
constexpr Time kHour = 60 * kMinute;
constexpr Time kDay = 24 * kHour;

// Later than any run ends, yet small enough that a few of them add up without overflow.
constexpr Time kNever = std::numeric_limits<Time>::max() / 16;

constexpr double to_seconds(Time time) { return static_cast<double>(time) / kSecond; }

// Rounds to the nearest microsecond and saturates at kNever.
constexpr Time from_seconds(double seconds) {
  constexpr auto kLimit = static_cast<double>(kNever);
  const double micros = seconds * kSecond;
  if (micros >= kLimit) return kNever;
  return static_cast<Time>(micros < 0 ? std::max(micros - 0.5, -kLimit) : micros + 0.5);
}

// The ticks of periodic work: `origin` plus every multiple of `period`.
struct Chore {
  Time origin = 0;
  Time period = kNever;

  // The first tick at or after `time`, which may not precede `origin`.
  constexpr Time next_from(Time time) const {
    if (time >= kNever) return kNever;
    return std::min(kNever, origin + (time - origin + period - 1) / period * period);
  }
  constexpr Time next_after(Time time) const { return next_from(time + 1); }
  constexpr Time last_until(Time time) const { return time - (time - origin) % period; }
};

// What the cluster's clocks show during the run.
struct WallClock {
  Time epoch_time = 0;  // of the run's start, since 1970 UTC
  Time utc_offset = 0;

  constexpr Time time_of_day(Time time) const {
    return ((epoch_time + utc_offset + time) % kDay + kDay) % kDay;
  }
};

// The hours from `start` up to `end`, wrapping past midnight. Equal or invalid hours hold none.
struct DailyHours {
  int start = -1;
  int end = -1;

  constexpr bool empty() const {
    return start < 0 || start > 23 || end < 0 || end > 23 || start == end;
  }
  constexpr bool contains(const WallClock& clock, Time time) const {
    if (empty()) return false;
    const auto hour = static_cast<int>(clock.time_of_day(time) / kHour);
    return start < end ? start <= hour && hour < end : hour >= start || hour < end;
  }
};

}  // namespace splitsim
