#pragma once

// Where a table's data lies among its keys. With several families, it is the largest that counts.
#include "analysis/result.h"
#include "sim/storage/content.h"

namespace splitsim {

struct Region;

// The cells in all files of a region's family, or of all its families for -1.
Content stored_content(const Region& region, int family);

// `regions` are a table's, in key order.
DataProfile profile_of(const std::vector<Region*>& regions);

// Short keys that divide the data into about `pieces` equal parts, and also at none of `starts`,
// which are ascending keys where it is divided already, from '' on.
std::vector<Key> even_cuts(const DataProfile& profile, int pieces, const std::vector<Key>& starts);

}  // namespace splitsim
