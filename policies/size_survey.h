// Enough of the tables' sizes to tell that most runs of the normalizer have nothing to do.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "policies/normalizer_plan.h"

namespace splitsim {

class RegionServer;
struct RegionReport;

// The sums are exact. The largest may be too high, and the smallest too low.
struct SizeOverview {
  int table = 0;
  std::int64_t megabytes = 0;
  std::size_t regions = 0;
  std::int64_t largest = 0;
  std::int64_t smallest_mergeable = std::numeric_limits<std::int32_t>::max();

  void add(const SizeOverview& other);
};

// By table; null for one that takes no part.
using RulesByTable = std::vector<const NormalizerRules*>;

// The region as the Master last heard of it from its server, which must be caught up.
SizedRegion size_up(const RegionServer& server, const RegionReport& report, bool open);

// Follows one server's regions. While none comes or goes, it reads only those that were resized.
class SizeSurvey {
 public:
  // `afresh` reads all, which makes the extremes exact. It is needed if the rules have changed.
  void update(RegionServer& server, const RulesByTable& rules, bool afresh);

  // A table may have several.
  const std::vector<SizeOverview>& overviews() const { return overviews_; }

 private:
  void read_all(const RegionServer& server, const RulesByTable& rules);

  std::vector<SizeOverview> overviews_;
  std::size_t comings_and_goings_ = 0;
  Time holds_until_ = -kNever;  // when a region is first reported, or is old enough to merge
};

}  // namespace splitsim
