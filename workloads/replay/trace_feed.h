#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "workloads/replay/played_trace.h"
#include "workloads/replay/region_map.h"

namespace splitsim {

// Rows, each with the region that a client's cache names for it.
struct RoutedRows {
  std::span<const TraceRow> rows;
  std::span<Region* const> regions;
};

// By table; null for those that the trace does not reach.
using RegionMaps = std::vector<std::unique_ptr<const RegionMap>>;

// Plays a trace on a thread of its own. Whichever of the two threads is ahead routes the rows.
class TraceFeed {
 public:
  TraceFeed(PlayedTrace trace, std::shared_ptr<const RegionMaps> maps);
  ~TraceFeed();
  TraceFeed(const TraceFeed&) = delete;
  TraceFeed& operator=(const TraceFeed&) = delete;

  // The next rows, valid until the next call. Empty at the end. Rethrows what the reading threw.
  RoutedRows next_rows();
  // For rows that are not routed yet.
  void route_by(std::shared_ptr<const RegionMaps> maps);

  // Only once the rows have ended.
  const PlayedTrace& trace() const { return trace_; }

 private:
  void read_all();

  PlayedTrace trace_;  // the reading thread's

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::unique_ptr<RowBlock>> ready_;
  std::vector<std::unique_ptr<RowBlock>> spare_;
  std::shared_ptr<const RegionMaps> maps_;
  std::exception_ptr failure_;
  bool finished_ = false;
  bool abandoned_ = false;

  std::unique_ptr<RowBlock> current_;  // the caller's
  std::thread thread_;
};

}  // namespace splitsim
