#pragma once

// Where a table's data lies among its keys. With several families, it is the largest that counts.
#include "analysis/result.h"
#include "sim/storage/content.h"

namespace splitsim {

class RowSample;
struct Region;
struct Table;

// What a major compaction would keep of a region's family, or of its largest for -1.
Content stored_content(const Region& region, int family);

// `regions` are a table's, in key order.
DataProfile profile_of(const std::vector<Region*>& regions);

// Of all the writes that were sent to the table by `end`.
DataProfile profile_of_writes(const Table& table, const RowSample& sample, Time end);

}  // namespace splitsim
