#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "input/scenario.h"
#include "sim/cluster.h"
#include "workloads/replay/routed_block.h"
#include "workloads/replay/sampled_part.h"

namespace splitsim {

// Puts a trace's rows into memstores. Threads may share it, each for its own servers.
class RowWriter {
 public:
  RowWriter(const WorkloadSpec& workload, const Cluster& cluster, SampleBudget& budget);

  // Brings the row's server up to its time, and the row to the region that holds its key then.
  // False if that region does not take it.
  bool offer(RoutedRow& row) const;
  // Has the same effect for fresh rows, far sooner, up to the first that needs offer(). Gives their
  // number.
  std::size_t put_on_tabs(std::span<const RoutedRow> rows) const;

 private:
  RowLoad load_of(const TraceRow& row) const;
  bool put_on_tab(const RoutedRow& row) const;
  void add_cell(const RoutedRow& row) const;
  void start_memstore(const Region& region, Store& store) const;

  int columns_;
  bool has_family_;
  std::int64_t qualifier_bytes_;  // where a row names no column
  // By table and family, a cell's bytes besides its key, qualifier and value.
  std::vector<std::vector<std::int64_t>> cell_overheads_;
  HeapLayout heap_;
  SampleBudget& budget_;
};

}  // namespace splitsim
