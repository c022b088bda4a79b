// When a run's work fell: in which hours of the day, and before or after it had caught up.
#pragma once

#include <optional>

#include "analysis/result.h"

namespace splitsim {

// All of these need a run that kept its `work`.
struct Timing {
  double peak_splits;
  double peak_compacted_bytes;
  double peak_delayed_writes;
  // The catch-up lasts from time 0 until each table has first had no oversized region and no
  // unfinished split. If it outlasts the run, it has no length and there is no steady state.
  std::optional<double> catch_up_seconds;
  double catch_up_splits;
  double catch_up_compacted_bytes;
  std::optional<double> steady_splits_per_day;
  std::optional<double> steady_compacted_bytes_per_day;
};

Timing timing_of(const RunResult& run, const WallClock& clock, DailyHours peak);

// The eight hours in a row with the most writes; none for a short run or an even load.
std::optional<DailyHours> busiest_hours(const RunResult& run, const WallClock& clock);

}  // namespace splitsim
