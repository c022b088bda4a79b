#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/base/prefetch.h"
#include "sim/base/time.h"

namespace splitsim {

struct Region;

// Frequent timers on regions, ordered by time and then by arrival. None is ever cancelled: a region
// remembers the time that it wants, and its handler ignores any other.
//
// Only those up to a horizon are in a heap, which so stays in the cache. The rest wait in no order.
class Timers {
 public:
  using Handler = void (*)(Region&);

  struct Timer {
    Time time;
    std::uint64_t order;
    Region* region;
    Handler handler;

    // Without a branch, which a heap would mispredict at every level.
    bool precedes(const Timer& other) const {
      return time < other.time + static_cast<Time>(order < other.order);
    }
  };

  Time next_time() const { return heap_.empty() ? first_later_ : heap_.front().time; }

  void add(Time time, Region& region, Handler handler) {
    const Timer timer{time, ++added_, &region, handler};
    if (time <= horizon_) return push(timer);
    later_.push_back(timer);
    first_later_ = std::min(first_later_, time);
  }

  // There must be one.
  Timer take_next();

  void warm_up() const {
    constexpr std::size_t kMostTimers = 32;
    prefetch(heap_.data(), std::min(heap_.size(), kMostTimers) * sizeof(Timer));
    prefetch(later_.data() + later_.size());
  }

  // Adds the regions of the timers that ring by `time`, in no order.
  void list_due(Time time, std::vector<Region*>& regions);

 private:
  void push(const Timer& timer);
  void rise(std::size_t hole, Timer timer);
  void extend_horizon(Time at_least);
  void list_heap(Time time, std::vector<Region*>& regions, std::size_t index) const;

  std::vector<Timer> heap_;
  std::vector<Timer> later_;
  Time horizon_ = -kNever;
  Time first_later_ = kNever;
  std::uint64_t added_ = 0;
};

}  // namespace splitsim
