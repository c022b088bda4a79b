// Write counters, which start anew whenever a region opens, turned into rates.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "input/exports/imported_cluster.h"
#include "input/exports/sightings.h"

namespace splitsim {

struct CounterReading {
  const SeenRegion* seen;
  const RegionName* name;  // null if no export gives its keys
  Time time;
};

// One reading of each of a table's regions, in key order. JMX takes a file of each server for it.
struct Round {
  std::vector<CounterReading> readings;
  Time time = 0;
};

// One table's rounds from one kind of export, in order of time.
struct CounterSeries {
  SnapshotKind kind = SnapshotKind::kStatus;
  bool is_timed = false;
  std::vector<Round> rounds;
};

// For each table, the series that says most about its writes.
std::map<std::string, CounterSeries> counter_series(const Sightings& sightings);

// Whether the counter ran on from one reading of a region to the other.
bool counts_on(const CounterReading& earlier, const CounterReading& later);

struct MeasuredRates {
  std::vector<WriteInterval> intervals;
  std::unordered_map<RegionId, double> shares;  // over the last day
  int estimated = 0;                            // readings whose counter began at an unknown time
  bool is_partial = false;                      // some rounds lack regions, and were scaled up
};

// Without times, the rounds count as a second apart, and so only the shares mean anything.
MeasuredRates measure_rates(const CounterSeries& series,
                            const std::vector<ImportedRegion>& regions);

}  // namespace splitsim
