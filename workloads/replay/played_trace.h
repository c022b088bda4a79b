#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "workloads/replay/destinations.h"
#include "workloads/replay/sorted_trace.h"

namespace splitsim {

// A trace as its workload plays it: looped, sped up, scaled and salted. Rows get their tables and
// families, and the times of the batches that carry them.
class PlayedTrace {
 public:
  // Playing ends with the workload, or with the run at `end`.
  PlayedTrace(const WorkloadSpec& workload, Time end, std::vector<TableNames> tables);

  // As SortedTrace::next().
  std::unique_ptr<RowBlock> next(std::unique_ptr<RowBlock> spent);

  // What the user should know, once it has ended.
  std::vector<std::string> warnings() const;

 private:
  std::unique_ptr<RowBlock> read(std::unique_ptr<RowBlock> spent);
  void begin(const TraceFacts& facts);
  // False from the workload's stop on.
  bool advance_to(Time trace_time);
  void stamp(RowBlock& block);
  bool refill();
  bool begin_next_pass();
  void keep_for_later_passes(std::span<const TraceRow> rows);
  void add_copy(TraceRow row, RowBlock& block);

  TraceSpec spec_;
  RowShape shape_;
  Time start_;
  Time stop_;
  Time end_;
  bool copies_rows_;
  Destinations destinations_;
  std::optional<SortedTrace> sorted_;
  std::vector<std::string> file_warnings_;

  double speed_ = 0;  // 0 until a row is read
  Time origin_ = 0;
  Time batch_ = 0;
  bool went_past_stop_ = false;
  bool gave_rows_ = false;

  // For copies.
  std::unique_ptr<RowBlock> source_;
  std::span<const TraceRow> pending_;
  std::int64_t copy_ = 0;  // of the first pending row
  Key key_;
  std::int64_t pass_ = 0;
  double period_ = 0;
  std::optional<TraceBlock> kept_ = TraceBlock();  // the first pass, unless it is long
  Time first_time_ = kNever;
  Time last_time_ = -kNever;
  double writes_ = 0;
};

}  // namespace splitsim
