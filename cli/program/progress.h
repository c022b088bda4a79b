#pragma once

#include <chrono>
#include <mutex>

namespace splitsim {

// A line on standard error that shows how far a long job is, if that is a terminal.
class Progress {
 public:
  Progress() = default;
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // From any thread.
  void show(double share_done);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point began_ = Clock::now();
  Clock::time_point next_update_ = began_ + std::chrono::milliseconds(500);
  bool shown_ = false;
  std::mutex mutex_;
};

}  // namespace splitsim
