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
#include "workloads/replay/sampled_part.h"
#include "workloads/replay/trace_feed.h"

namespace splitsim {

// The clients of a trace: they route each row to its region, and retry those that are refused.
class Replay final : public RowSource {
 public:
  Replay(const WorkloadSpec& workload, Time end, Cluster& cluster, SampleBudget& budget);

  Time next_time() override;
  void send_until(Time time) override;
  void add_waiting_writes(std::vector<double>& waiting) const override;

  // What the user should know of the trace, once the run has ended.
  std::vector<std::string> warnings();

 private:
  struct WaitingRow {
    Key key;
    TraceRow cell;  // its time is when it was sent or, once refused, when its back-off began
    Region* region;

    TraceRow row(Time now) const {
      TraceRow fresh = cell;
      fresh.time = now;
      fresh.key_data = key.data();
      return fresh;
    }
  };

  Time next_retry() const;
  std::shared_ptr<const RegionMaps> map_regions();
  void send_group(Time time);
  void start_memstore(const Region& region, Store& store);
  Region& caught_up(Region& region, const TraceRow& row);
  void accept(Region& region, const TraceRow& row);
  void add_cell(Region& region, Store& store, const TraceRow& row, std::int64_t column_bytes);
  void add_markers(Region& region, TraceRow row);
  void count_waiting(const WaitingRow& row, int rows);
  void hold_or_refuse(WaitingRow row, Time now);
  void refuse(WaitingRow row, std::size_t attempt);
  void retry(Time now);
  void poll_held(Time now);

  RowShape shape_;
  bool has_table_;
  bool has_family_;
  std::int64_t qualifier_bytes_;  // where a row names no column
  Time end_;
  Cluster& cluster_;
  SampleBudget& budget_;
  HeapLayout heap_;
  std::size_t detours_left_ = 0;  // through replaced regions, before a new map is worth making
  TraceFeed feed_;
  RoutedRows next_;
  bool exhausted_ = false;
  // Rows wait in order of arrival, by their next attempt or by the server that holds them.
  std::vector<std::deque<WaitingRow>> backing_off_;
  std::map<int, std::deque<WaitingRow>> held_;
  Time next_poll_ = kNever;
  std::int64_t waiting_rows_ = 0;
  std::vector<double> waiting_writes_;  // by table
};

}  // namespace splitsim
