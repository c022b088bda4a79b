#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/base/signal.h"
#include "sim/base/workers.h"
#include "workloads/replay/played_trace.h"
#include "workloads/replay/region_map.h"

namespace splitsim {

// Reads and routes a trace ahead of its use, on whichever of the workers' threads has time.
class TraceFeed {
 public:
  TraceFeed(PlayedTrace trace, std::shared_ptr<RegionMap> map, Workers& workers);

  // Null at the end. Rethrows what the reading threw.
  std::unique_ptr<RoutedBlock> take();
  void give_back(std::unique_ptr<RoutedBlock> block);
  // For blocks that are not routed yet.
  void route_by(std::shared_ptr<RegionMap> map);

  // Only once the rows have ended.
  const PlayedTrace& trace() const { return trace_; }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Queued {
    std::unique_ptr<RoutedBlock> block;  // null after the last
    std::exception_ptr failure;
    bool is_routed = false;
  };

  // Each does one block's work with the lock released, or gives false.
  bool read(Lock& lock);
  bool route(Lock& lock);

  PlayedTrace trace_;  // these two belong to the thread that is reading
  std::uint64_t rows_read_ = 0;

  Workers& workers_;
  Signal progressed_;
  std::mutex mutex_;
  std::deque<Queued> queue_;
  std::size_t queued_rows_ = 0;
  std::size_t unrouted_ = 0;  // at the queue's end, and in no thread's hands
  std::vector<std::unique_ptr<RoutedBlock>> spare_;
  std::shared_ptr<RegionMap> map_;
  bool reading_ = false;
  bool ended_ = false;
  std::shared_ptr<void> errand_;
};

}  // namespace splitsim
