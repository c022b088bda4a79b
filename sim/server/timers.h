#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

struct Region;

// Frequent timers on regions, ordered by time and then by arrival. None is ever cancelled: a region
// remembers the time that it wants, and its handler ignores any other.
class Timers {
 public:
  using Handler = void (*)(Region&);

  struct Timer {
    Time time;
    std::uint64_t order;
    Region* region;
    Handler handler;

    bool operator<(const Timer& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  void add(Time time, Region& region, Handler handler) {
    heap_.push({time, ++added_, &region, handler});
  }
  Time next_time() const { return heap_.empty() ? kNever : heap_.top().time; }

  Timer take_next() {
    const Timer timer = heap_.top();
    heap_.pop();
    return timer;
  }

 private:
  std::priority_queue<Timer> heap_;
  std::uint64_t added_ = 0;
};

}  // namespace splitsim
