#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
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

    // Without a branch, which a heap would mispredict at every level.
    bool precedes(const Timer& other) const {
      return time < other.time + static_cast<Time>(order < other.order);
    }
  };

  Time next_time() const { return heap_.empty() ? kNever : heap_.front().time; }

  void add(Time time, Region& region, Handler handler) {
    heap_.emplace_back();
    rise(heap_.size() - 1, {time, ++added_, &region, handler});
  }

  Timer take_next() {
    const Timer next = heap_.front();
    const std::size_t last = heap_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(heap_[child + 1].precedes(heap_[child]));
      heap_[std::exchange(hole, child)] = heap_[child];
    }
    if (hole != last) rise(hole, heap_[last]);
    heap_.pop_back();
    return next;
  }

  void prefetch_top() const {
    prefetch(heap_.data(), std::min<std::size_t>(heap_.size(), 256) * sizeof(Timer));
  }

  // Adds the regions of the timers that ring by `time`, in no order.
  void list_due(Time time, std::vector<Region*>& regions, std::size_t index = 0) const {
    for (; index < heap_.size() && heap_[index].time <= time; index = 2 * index + 2) {
      regions.push_back(heap_[index].region);
      list_due(time, regions, 2 * index + 1);
    }
  }

 private:
  void rise(std::size_t hole, Timer timer) {
    for (; hole > 0 && timer.precedes(heap_[(hole - 1) / 2]); hole = (hole - 1) / 2)
      heap_[hole] = heap_[(hole - 1) / 2];
    heap_[hole] = timer;
  }
  std::vector<Timer> heap_;
  std::uint64_t added_ = 0;
};

}  // namespace splitsim
