#pragma once

#include <atomic>
#include <thread>

namespace splitsim {

// Tells other threads that something has changed. One that means to wait reads count() first, then
// looks for work, and awaits only if it finds none.
class alignas(64) Signal {
 public:
  unsigned count() const { return count_; }

  void raise() {
    ++count_;
    count_.notify_all();
  }

  // Most changes come within microseconds, which is less than a sleeping thread takes to wake.
  void await_change(unsigned from) const {
    for (int spins = 0; spins < 300 && count_ == from; ++spins) std::this_thread::yield();
    count_.wait(from);
  }

 private:
  std::atomic<unsigned> count_ = 0;
};

}  // namespace splitsim
