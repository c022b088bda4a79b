#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

#include "sim/base/workers.h"

namespace splitsim {

class SampledPart;

// Bounds the memory of one run's replayed keys, by lowering the number that any part may keep.
// Parts may come, grow and go on several threads at once.
class SampleBudget {
 public:
  static constexpr std::size_t kDefaultWrites = 1'000'000;

  explicit SampleBudget(std::size_t writes = kDefaultWrites) : allowed_(writes) {}

  std::size_t writes_per_part() const { return per_part_; }
  bool is_short() const { return is_short_; }
  // Thins the largest parts if all together are over the budget. No part may be in use.
  // `count_rows` must bring the totals of all parts up to date.
  void enforce(Workers& workers, const std::function<void()>& count_rows) {
    if (used_ > allowed_) thin_parts(workers, count_rows);
  }

  // Gives the ticket for leave().
  std::size_t join(SampledPart& part);
  void leave(std::size_t ticket);
  void recount(std::size_t writes_before, std::size_t writes) { used_ += writes - writes_before; }

 private:
  void thin_parts(Workers& workers, const std::function<void()>& count_rows);

  std::size_t allowed_;
  std::size_t per_part_ = 65536;
  bool is_short_ = false;

  alignas(64) std::atomic<std::size_t> used_ = 0;
  std::mutex mutex_;
  std::vector<SampledPart*> parts_;  // by ticket, or null
  std::vector<std::size_t> free_tickets_;
};

}  // namespace splitsim
