#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "input/traces/trace_reader.h"

namespace splitsim {

// A block on its way from the file to the regions.
struct RowBlock : TraceBlock {
  std::size_t first_row = 0;  // earlier ones have moved to an earlier block
  std::vector<char> moved_in_keys;

  std::span<TraceRow> live() { return std::span(rows).subspan(first_row); }
};

// One pass over a trace, with its rows in order of time.
class SortedTrace {
 public:
  explicit SortedTrace(const TraceSpec& spec);

  // A block with rows, or null at the end. `spent` may be null, or an earlier one for reuse.
  std::unique_ptr<RowBlock> next(std::unique_ptr<RowBlock> spent);

  // These two are known once a block is read.
  const TraceFacts& facts() const { return reader_->facts(); }
  Time origin() const { return *origin_; }  // what the rows' clock shows at the trace's time 0

 private:
  bool first_is_complete() const;
  void read_block();
  void pull_in_earlier_rows(RowBlock& block);

  Origin file_;
  std::unique_ptr<TraceReader> reader_;
  std::optional<Time> origin_;
  bool has_given_rows_ = false;
  bool ended_ = false;
  Time latest_ = -kNever;
  Time disorder_until_ = -kNever;               // blocks that end after this overlap no later one
  std::deque<std::unique_ptr<RowBlock>> held_;  // until no later row can come before them
  std::vector<std::unique_ptr<RowBlock>> spare_;
};

}  // namespace splitsim
