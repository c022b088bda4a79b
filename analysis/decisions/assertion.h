#pragma once

#include <optional>
#include <string>

#include "analysis/figures.h"

namespace splitsim {

struct Assertion {
  const Figure* figure;
  int table = -1;  // or the cluster
  std::optional<double> min;
  std::optional<double> max;
  double quantile = 1;  // the share of the runs that must keep each limit
  Period period;
  std::string table_name;
};

// An assertion's figure in one run.
struct Measurement {
  std::uint64_t seed;
  std::optional<double> value;
  Time broke_limit_at = kNever;  // to within a sample; the period's end if it never was in bounds
  bool cut_short = false;        // the run was stopped for overload before the period ended
};

// One for each assertion. The run must have checkpoints of their tables and periods.
std::vector<Measurement> measure(const std::vector<Assertion>& assertions, const RunResult& run);

struct Verdict {
  bool holds;
  std::string name;  // the figure and its limits, which are the same on every run
  std::string text;
  double excess = -1;  // over the nearest limit, as a share of it; below 0 if there is room
};

// A time that never came is endless. Any other figure of something that never happened keeps every
// limit. A run that was cut short keeps only lower limits over the whole run, where it reached
// them.
Verdict judge(const Assertion& assertion, std::vector<Measurement> runs);

}  // namespace splitsim
