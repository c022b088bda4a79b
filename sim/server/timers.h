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
class Timers {
 public:
  using Handler = void (*)(Region&);

  struct Timer {
    Time time;
    std::uint64_t order;
    Region* region;
    Handler handler;

    // True if `other` rings first.
    bool operator<(const Timer& other) const {
      return time > other.time || (time == other.time && order > other.order);
    }
  };

  Time next_time() const { return heap_.empty() ? kNever : heap_.front().time; }

  void add(Time time, Region& region, Handler handler) {
    heap_.push_back({time, ++added_, &region, handler});
    std::push_heap(heap_.begin(), heap_.end());
  }

  Timer take_next() {
    std::pop_heap(heap_.begin(), heap_.end());
    const Timer timer = heap_.back();
    heap_.pop_back();
    return timer;
  }

  void prefetch_top() const {
    prefetch(heap_.data(), std::min<std::size_t>(heap_.size(), 256) * sizeof(Timer));
  }

  // Adds the regions of the timers that ring by `time`, in no order.
  void list_due(Time time, std::vector<Region*>& regions, std::size_t index = 0) const {
    if (index >= heap_.size() || heap_[index].time > time) return;
    regions.push_back(heap_[index].region);
    list_due(time, regions, 2 * index + 1);
    list_due(time, regions, 2 * index + 2);
  }

 private:
  std::vector<Timer> heap_;
  std::uint64_t added_ = 0;
};

}  // namespace splitsim
