#pragma once

// When a run's work fell: in which hours of the day, and before or after it had caught up.
#include <array>
#include <optional>

#include "analysis/result.h"

namespace splitsim {

struct HourlyWork {
  double seconds = 0;
  double writes = 0;
  double delayed_writes = 0;
  double compacted_bytes = 0;
  double splits = 0;
};

struct Timing {
  std::array<HourlyWork, 24> by_hour;  // of the day

  // The catch-up lasts from time 0 until each table has first had no oversized region and no
  // unfinished split. If it outlasts the run, it has no length and there is no steady state.
  std::optional<double> catch_up_seconds;
  double catch_up_splits = 0;
  double catch_up_compacted_bytes = 0;
  std::optional<double> steady_splits_per_day;
  std::optional<double> steady_compacted_bytes_per_day;

  double within(DailyHours hours, double HourlyWork::*work) const;
  // The eight hours in a row with the most writes; 9 to 17 for a short run or an even load.
  DailyHours busiest_hours() const;
};

// The run must have a checkpoint at each sample.
Timing timing_of(const RunResult& run, const WallClock& clock);

// A count of the cluster at any time, taken to grow evenly between two checkpoints.
double count_at(const RunResult& run, double (*count)(const Tally&), Time time);
inline double compacted(const Tally& tally) { return static_cast<double>(tally.compacted.bytes); }

}  // namespace splitsim
