#include "analysis/decisions/timing.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/aftermath.h"

namespace splitsim {
namespace {

constexpr int kHoursInDay = 24;

void add_catch_up(Timing& timing, const RunResult& run, std::span<const SplitRecord> splits) {
  Time caught_up = 0;
  for (int table = 0; table < std::ssize(run.tables); ++table)
    caught_up = std::max(caught_up, first_calm(run, splits, table, 0));
  // Work is known at samples, and the catch-up's last compaction must not count as steady.
  const Time steady_from =
      std::ranges::lower_bound(run.checkpoints, std::min(caught_up, run.duration), {},
                               &Checkpoint::time)
          ->time;
  timing.catch_up_compacted_bytes = count_at(run, compacted, steady_from);
  for (const SplitRecord& split : splits)
    timing.catch_up_splits += split.event->time <= steady_from ? 1 : 0;
  if (steady_from == run.duration) return;

  const double days = to_seconds(run.duration - steady_from) / to_seconds(kDay);
  timing.catch_up_seconds = to_seconds(caught_up);
  timing.steady_splits_per_day =
      (static_cast<double>(splits.size()) - timing.catch_up_splits) / days;
  timing.steady_compacted_bytes_per_day =
      (count_at(run, compacted, run.duration) - timing.catch_up_compacted_bytes) / days;
}

}  // namespace

double count_at(const RunResult& run, double (*count)(const Tally&), Time time) {
  const auto after = std::ranges::upper_bound(run.checkpoints, time, {}, &Checkpoint::time);
  const Checkpoint& before = after[-1];
  if (after == run.checkpoints.end()) return count(before.total());
  return std::lerp(count(before.total()), count(after->total()),
                   to_seconds(time - before.time) / to_seconds(after->time - before.time));
}

Timing timing_of(const RunResult& run, const WallClock& clock) {
  Timing timing;
  const auto hour_at = [&](Time time) -> HourlyWork& {
    return timing.by_hour.at(static_cast<std::size_t>(clock.time_of_day(time) / kHour));
  };
  for (Time from = 0, to = 0; from < run.duration; from = to) {
    to = std::min(run.duration, from + kHour - clock.time_of_day(from) % kHour);
    const auto growth = [&](double (*count)(const Tally&)) {
      return count_at(run, count, to) - count_at(run, count, from);
    };
    HourlyWork& work = hour_at(from);
    work.seconds += to_seconds(to - from);
    work.writes += growth([](const Tally& tally) { return tally.writes; });
    work.delayed_writes += growth([](const Tally& tally) { return tally.delayed_writes; });
    work.compacted_bytes += growth(compacted);
  }
  const std::vector<SplitRecord> splits = trace_splits(run.events);
  for (const SplitRecord& split : splits) ++hour_at(split.event->began).splits;
  add_catch_up(timing, run, splits);
  return timing;
}

double Timing::within(DailyHours hours, double HourlyWork::*work) const {
  double sum = 0;
  for (int hour = 0; hour < kHoursInDay; ++hour)
    sum += hours.contains({}, hour * kHour) ? by_hour.at(hour).*work : 0;
  return sum;
}

DailyHours Timing::busiest_hours() const {
  constexpr DailyHours kOfficeHours = {9, 17};
  constexpr int kLength = 8;
  constexpr double kEven = 1.05;
  std::array<double, kHoursInDay> rate_from{};
  for (int hour = 0; hour < kHoursInDay; ++hour) {
    for (int later = hour; later < hour + kLength; ++later) {
      const HourlyWork& work = by_hour.at(later % kHoursInDay);
      if (work.seconds == 0) return kOfficeHours;
      rate_from.at(hour) += work.writes / work.seconds;
    }
  }
  const auto [quietest, busiest] = std::ranges::minmax_element(rate_from);
  if (*busiest <= kEven * *quietest) return kOfficeHours;
  const auto start = static_cast<int>(busiest - rate_from.begin());
  return {start, (start + kLength) % kHoursInDay};
}

}  // namespace splitsim
