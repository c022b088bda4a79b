// What followed from bulk loads, and from the normalizer's merges.
#pragma once

#include <span>
#include <vector>

#include "analysis/lineage.h"
#include "analysis/storms.h"

namespace splitsim {

// The first moment from `since` on at which the table has no oversized region and no unfinished
// split, or kNever.
Time first_calm(const RunResult& run, std::span<const SplitRecord> splits, int table, Time since);

// `run` needs only its events, regions and duration.
std::vector<LoadReport> follow_loads(const RunResult& run, std::span<const SplitRecord> splits);

// Tables in which the normalizer and a splitter undo each other.
std::vector<Thrashing> find_thrashing(const std::vector<Event>& events, const Lineage& lineage);

}  // namespace splitsim
