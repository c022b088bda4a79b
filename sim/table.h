#pragma once

#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "sim/settings/table_settings.h"
#include "sim/split_policy.h"

namespace splitsim {

class Stream;
struct Region;

// All that a table's descriptor and the site's settings decide. Runs share it.
struct TableDefinition {
  std::string name;
  TableSettings settings;
  SplitPolicyFactory make_policy;
  SplitRestriction restrict_key;
  // Regions above a managed splitter's threshold count as oversized too.
  std::int64_t splitter_limit = std::numeric_limits<std::int64_t>::max();
  Time splitter_stops = kNever;
  bool is_system = false;  // hbase:meta or hbase:namespace
};

struct Table {
  int index;
  const TableDefinition* definition;  // regions keep the one that they opened with
  std::vector<const Stream*> streams;
  std::vector<Region*> regions;      // in key order, but stale: use Cluster::regions_of()
  std::size_t retirements_seen = 0;  // in the cluster, when that list was made
};

}  // namespace splitsim
