// How large a table's writes are, and how well they compress.
#pragma once

#include <vector>

#include "input/exports/counters.h"

namespace splitsim {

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
