// Split storms: many splits in a short time, or many unfinished ones on one server.
#pragma once

#include <span>
#include <vector>

#include "analysis/lineage.h"
#include "analysis/result.h"

namespace splitsim {

// A split with its aftermath.
struct SplitRecord {
  const Event* event;
  Time finished;  // when its daughters had compacted their references, or kNever
  std::int64_t bytes_rewritten = 0;
  const Event* last_refusal = nullptr;  // of the parent, if one held this split up
  bool follows_load = false;            // its table had not settled since a bulk load
};

struct SplitPeaks {
  int in_window = 0;
  int per_server = 0;  // in one window
  int unfinished_per_server = 0;
};

// `events` and all results are in order of time.
std::vector<SplitRecord> trace_splits(const std::vector<Event>& events);
SplitPeaks find_peaks(std::span<const SplitRecord> splits, Time window);
std::vector<Storm> find_storms(std::span<const SplitRecord> splits, const StormRules& rules,
                               const Lineage& lineage, Time run_end);

}  // namespace splitsim
