#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "input/trace_reader.h"
#include "workloads/replay/region_map.h"

namespace splitsim {

// Rows, each with the region that a client's cache names for it.
struct RoutedRows {
  std::span<const TraceRow> rows;
  std::span<Region* const> regions;
};

// A trace's rows in order of time, read and routed on a thread of its own. Their times become those
// of the batches that carry them.
class OrderedTrace {
 public:
  // The trace's time 0 is `start`. Reading ends at `stop`.
  OrderedTrace(const TraceSpec& spec, Time start, Time stop, std::shared_ptr<const RegionMap> map);
  ~OrderedTrace();
  OrderedTrace(const OrderedTrace&) = delete;
  OrderedTrace& operator=(const OrderedTrace&) = delete;

  // The next rows, valid until the next call. Empty at the end. Rethrows what the reading threw.
  RoutedRows next_rows();
  // For rows that are not routed yet.
  void route_by(std::shared_ptr<const RegionMap> map);

  // These two are known at the end.
  bool had_rows() const { return had_rows_; }
  bool went_past_stop() const { return went_past_stop_; }

 private:
  struct Block : TraceBlock {
    std::size_t first_row = 0;  // earlier ones have moved to an earlier block
    std::deque<Key> moved_in_keys;
    std::vector<Region*> regions;  // from `first_row` on
  };

  void read_all();
  std::unique_ptr<Block> spare_block();
  void release_first();
  void pull_in_earlier_rows(Block& block);
  void hand_over(std::unique_ptr<Block> block);

  // The reading thread's.
  TraceReader reader_;
  Time start_;
  Time stop_;
  std::optional<Time> origin_;
  Time last_batch_ = 0;
  std::deque<std::unique_ptr<Block>> held_;  // until no later row can come before them
  Time disorder_until_ = -kNever;            // blocks that end after this overlap no later one
  bool had_rows_ = false;
  bool went_past_stop_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::unique_ptr<Block>> ready_;
  std::vector<std::unique_ptr<Block>> spare_;
  std::shared_ptr<const RegionMap> map_;
  std::exception_ptr failure_;
  bool finished_ = false;
  bool abandoned_ = false;

  std::unique_ptr<Block> current_;  // the caller's
  std::thread thread_;
};

}  // namespace splitsim
