#pragma once

#include <utility>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

class RegionServer;

// The limit on a server's compactions, which a chore tunes to the store with most files. The chore
// is an event only while a throttled compaction runs; otherwise its last tick is worked out late.
class Throttle {
 public:
  explicit Throttle(RegionServer& server);

  // A store's pressure changes from one value to another.
  void replace_pressure(double from, double to);
  // Gives the disk the present limit, and keeps doing so while it has throttled work.
  void apply();
  // How many of a compaction's data bytes are throttled: the last, partial chunk never is.
  double throttled_part(double data_bytes) const;

 private:
  void catch_up();

  RegionServer& server_;

  Time next_tick_;
  double limit_;
  std::vector<std::pair<double, int>> stores_by_pressure_;  // above 0, ascending
};

}  // namespace splitsim
