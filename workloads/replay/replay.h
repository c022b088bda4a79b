#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "input/scenario.h"
#include "sim/cluster.h"
#include "workloads/replay/ordered_trace.h"
#include "workloads/replay/sampled_part.h"

namespace splitsim {

// The clients of a trace: they route each row to its region, and retry those that are refused.
class Replay final : public RowSource {
 public:
  Replay(const WorkloadSpec& workload, Time end, Cluster& cluster, SampleBudget& budget);

  Time next_time() override;
  void send_until(Time time) override;
  std::int64_t waiting_rows() const override { return waiting_rows_; }
  int table() const override { return shape_.table; }

  // What the user should know of the trace, once the run has ended.
  std::optional<std::string> remark();

 private:
  struct WaitingRow {
    Key key;
    std::uint64_t key_hash;
    std::uint32_t value_size;
    Time sent;  // or, once refused, when its back-off began
    Region* region;

    TraceRow row(Time now) const {
      return {now, key_hash, key.data(), static_cast<std::uint32_t>(key.size()), value_size};
    }
  };

  Time next_retry() const;
  std::shared_ptr<const RegionMap> map_regions();
  void prefetch_targets(const RoutedRows& group) const;
  void send_fresh(const RoutedRows& group);
  void start_memstore(const Region& region, Store& store);
  Region& caught_up(Region& region, const TraceRow& row);
  void accept(Region& region, const TraceRow& row);
  void hold_or_refuse(WaitingRow row, Time now);
  void refuse(WaitingRow row, std::size_t attempt);
  void retry(Time now);
  void poll_held(Time now);

  RowShape shape_;
  std::string name_;
  Time end_;
  bool stops_before_end_;
  Cluster& cluster_;
  SampleBudget& budget_;
  HeapLayout heap_;
  std::size_t detours_left_ = 0;  // through replaced regions, before a new map is worth making
  OrderedTrace trace_;
  RoutedRows next_;
  bool exhausted_ = false;
  Time last_row_time_ = 0;

  // Rows wait in order of arrival, by their next attempt or by the server that holds them.
  std::vector<std::deque<WaitingRow>> backing_off_;
  std::map<int, std::deque<WaitingRow>> held_;
  Time next_poll_ = kNever;
  std::int64_t waiting_rows_ = 0;
};

}  // namespace splitsim
