#pragma once

#include <deque>
#include <functional>

#include "sim/server/region.h"

namespace splitsim {

// Closes regions on the Master's order: waits out their work, takes them offline and flushes them.
class Closer {
 public:
  // Told when the region began to refuse writes, and how many it had refused before.
  using Done = std::function<void(Time offline_since, double refused_before)>;

  explicit Closer(RegionServer& server);

  void close(Region& region, Done done);

 private:
  struct Order {
    Region* region;
    Done done;
  };

  void dispatch();
  void drain(const Order& order);
  void go_offline(const Order& order);

  RegionServer& server_;
  Time orders_arrive_ = -1;
  int idle_threads_;
  std::deque<Order> waiting_;
};

}  // namespace splitsim
