#include "analysis/timing.h"

#include <algorithm>
#include <array>
#include <vector>

#include "analysis/aftermath.h"

namespace splitsim {
namespace {

constexpr int kHoursInDay = 24;

// Work is taken to be even between two samples.
double done_by(const RunResult& run, double WorkDone::*total, Time time) {
  const auto after = std::ranges::upper_bound(run.work, time, {}, &WorkDone::time);
  const WorkDone& before = after[-1];
  if (after == run.work.end()) return before.*total;
  return before.*total + ((*after).*total - before.*total) * to_seconds(time - before.time) /
                             to_seconds(after->time - before.time);
}

template <class Visit>
void for_each_hour(const RunResult& run, const WallClock& clock, Visit visit) {
  for (Time from = 0; from < run.duration;) {
    const Time to = std::min(run.duration, from + kHour - clock.time_of_day(from) % kHour);
    visit(from, to);
    from = to;
  }
}

double done_within(const RunResult& run, double WorkDone::*total, const WallClock& clock,
                   DailyHours hours) {
  double sum = 0;
  for_each_hour(run, clock, [&](Time from, Time to) {
    if (hours.contains(clock, from)) sum += done_by(run, total, to) - done_by(run, total, from);
  });
  return sum;
}

}  // namespace

Timing timing_of(const RunResult& run, const WallClock& clock, DailyHours peak) {
  const std::vector<SplitRecord> splits = trace_splits(run.events);
  Time caught_up = 0;
  for (int table = 0; table < std::ssize(run.tables); ++table)
    caught_up = std::max(caught_up, first_calm(run, splits, table, 0));
  // Work is known at samples, and the catch-up's last compaction must not count as steady.
  const Time steady_from =
      std::ranges::lower_bound(run.work, std::min(caught_up, run.duration), {}, &WorkDone::time)
          ->time;
  Timing timing{.peak_compacted_bytes = done_within(run, &WorkDone::compacted_bytes, clock, peak),
                .peak_delayed_writes = done_within(run, &WorkDone::delayed_writes, clock, peak),
                .catch_up_compacted_bytes = done_by(run, &WorkDone::compacted_bytes, steady_from)};
  for (const SplitRecord& split : splits) {
    if (peak.contains(clock, split.event->began)) ++timing.peak_splits;
    if (split.event->time <= steady_from) ++timing.catch_up_splits;
  }
  if (steady_from == run.duration) return timing;
  const double days = to_seconds(run.duration - steady_from) / to_seconds(kDay);
  timing.catch_up_seconds = to_seconds(caught_up);
  timing.steady_splits_per_day =
      (static_cast<double>(splits.size()) - timing.catch_up_splits) / days;
  timing.steady_compacted_bytes_per_day =
      (run.work.back().compacted_bytes - timing.catch_up_compacted_bytes) / days;
  return timing;
}

std::optional<DailyHours> busiest_hours(const RunResult& run, const WallClock& clock) {
  constexpr int kLength = 8;
  constexpr double kEven = 1.05;
  if (run.duration < kDay) return std::nullopt;
  std::array<double, kHoursInDay> writes{};
  std::array<double, kHoursInDay> seconds{};
  for_each_hour(run, clock, [&](Time from, Time to) {
    const auto hour = static_cast<std::size_t>(clock.time_of_day(from) / kHour);
    writes.at(hour) += done_by(run, &WorkDone::writes, to) - done_by(run, &WorkDone::writes, from);
    seconds.at(hour) += to_seconds(to - from);
  });
  std::array<double, kHoursInDay> rate_from{};
  for (std::size_t hour = 0; hour < kHoursInDay; ++hour) {
    for (std::size_t later = hour; later < hour + kLength; ++later)
      rate_from.at(hour) += writes.at(later % kHoursInDay) / seconds.at(later % kHoursInDay);
  }
  const auto [quietest, busiest] = std::ranges::minmax_element(rate_from);
  if (*busiest <= kEven * *quietest) return std::nullopt;
  const auto start = static_cast<int>(busiest - rate_from.begin());
  return DailyHours{start, (start + kLength) % kHoursInDay};
}

}  // namespace splitsim
