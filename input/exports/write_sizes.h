// How large a table's writes are, and how well they compress.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "input/exports/counters.h"

namespace splitsim {

struct LoggedFlushes {
  std::vector<const LoggedWork*> all;
  Time first = kNever;  // of the logs that have any table's
  Time last = 0;
  double cells = 0;
  double file_bytes = 0;
  double data_bytes = 0;  // 0 before 2.0
  std::unordered_set<RegionId> regions;
};

// By table.
std::map<std::string, LoggedFlushes> logged_flushes(const std::vector<ServerLog>& logs);

struct SizeEvidence {
  const std::vector<SeenHFile>& hfiles;
  const Sightings& sightings;
  const CounterSeries& series;
  const LoggedFlushes& flushes;
  Time utc_offset;  // of the logs
};

// The table must have its rate, if it is to get one.
void infer_sizes(const SizeEvidence& evidence, ImportedTable& table);

}  // namespace splitsim
