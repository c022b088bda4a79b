#include "sim/server/timers.h"

#include <utility>

namespace splitsim {

void Timers::rise(std::size_t hole, Timer timer) {
  for (; hole > 0 && timer.precedes(heap_[(hole - 1) / 2]); hole = (hole - 1) / 2)
    heap_[hole] = heap_[(hole - 1) / 2];
  heap_[hole] = timer;
}

void Timers::push(const Timer& timer) {
  heap_.push_back(timer);
  rise(heap_.size() - 1, timer);
}

Timers::Timer Timers::take_next() {
  if (heap_.empty()) extend_horizon(first_later_);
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

// The earliest of a few timers has about a sixth of all before it, which pays for the pass.
void Timers::extend_horizon(Time at_least) {
  constexpr std::size_t kParts = 6;
  Time earliest = later_[later_.size() / kParts].time;
  for (std::size_t part = 2; part < kParts; ++part)
    earliest = std::min(earliest, later_[later_.size() * part / kParts].time);
  const Time horizon = horizon_ = std::max(at_least, earliest);

  Time first = kNever;
  auto kept = later_.begin();
  for (const Timer& timer : later_) {
    if (timer.time <= horizon) {
      push(timer);
    } else {
      first = std::min(first, timer.time);
      *kept++ = timer;
    }
  }
  later_.erase(kept, later_.end());
  first_later_ = first;
}

void Timers::list_due(Time time, std::vector<Region*>& regions) {
  if (first_later_ <= time) extend_horizon(time);
  list_heap(time, regions, 0);
}

void Timers::list_heap(Time time, std::vector<Region*>& regions, std::size_t index) const {
  for (; index < heap_.size() && heap_[index].time <= time; index = 2 * index + 2) {
    regions.push_back(heap_[index].region);
    list_heap(time, regions, 2 * index + 1);
  }
}

}  // namespace splitsim
