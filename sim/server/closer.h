#pragma once

#include <deque>
#include <functional>

#include "sim/server/region.h"

namespace splitsim {

// Closes regions on the Master's order: waits out their work, takes them offline and flushes them.
class Closer {
 public:
  explicit Closer(RegionServer& server);

  // `done` is called once the region is closed, which a crash of the server also brings about.
  // The order is held up for `delay` first.
  void close(Region& region, std::function<void()> done, Time delay = 0);

 private:
  struct Order {
    Region* region;
    std::function<void()> done;
  };

  void dispatch();
  void drain(const Order& order);
  void go_offline(const Order& order);
  void finish(const Order& order);

  RegionServer& server_;
  Time orders_arrive_ = -1;
  int idle_threads_;
  std::deque<Order> waiting_;
};

}  // namespace splitsim
