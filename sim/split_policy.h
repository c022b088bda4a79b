// A split policy decides when a region is large enough, or busy enough, to split. HBase's own are
// in policies/; Stepping is HBase's default. The server makes every other check.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "sim/base/key.h"
#include "sim/base/random.h"
#include "sim/base/time.h"

namespace splitsim {

// What a policy may know of its region.
struct RegionView {
  Time age;                     // since the region last opened
  std::int64_t size;            // of the largest store, or of all if the table says so
  int table_regions_on_server;  // this one included
  double accepted_writes;       // since the region last opened
  double refused_batches;
};

// One instance serves one region, from its open to its close.
class SplitPolicy {
 public:
  // Thresholds may depend on the table's regions on the server up to this count, and no further.
  static constexpr int kLargestCountThatMatters = 101;

  virtual ~SplitPolicy() = default;

  // The size above which the region splits.
  virtual std::int64_t threshold(int table_regions_on_server) const = 0;
  // How that threshold comes about, as the rest of a sentence that has just named it.
  virtual std::string explain(int table_regions_on_server) const = 0;

  // Called once at each check.
  virtual bool should_split(const RegionView& region) {
    return region.size > threshold(region.table_regions_on_server);
  }
  // Why should_split() last said yes at or below the threshold.
  virtual std::string explain_early_split() const { return {}; }
  virtual bool allows_forced_splits() const { return true; }
  // May shorten the key that the region offers.
  virtual Key adjust_key(Key key) const { return key; }
};

// Makes the policy for a region that opens. Several threads may call it at once.
using SplitPolicyFactory = std::function<std::unique_ptr<SplitPolicy>(Random&)>;

// Shortens every split key of a table, an operator's too.
using SplitRestriction = std::function<Key(Key)>;

}  // namespace splitsim
