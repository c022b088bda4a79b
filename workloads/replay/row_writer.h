#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "input/scenario.h"
#include "sim/cluster.h"
#include "workloads/replay/routed_block.h"
#include "workloads/replay/sampled_part.h"

namespace splitsim {

// Puts the rows of one lane into memstores.
class RowWriter {
 public:
  RowWriter(const WorkloadSpec& workload, const Cluster& cluster, SampleBudget& budget);

  // Brings the row's server up to its time, and the row to the region that holds its key then.
  // False if that region does not take it.
  bool offer(RoutedRow& row) const;
  // Has the same effect for fresh rows, far sooner, up to the first that needs offer(). Gives their
  // number.
  std::size_t put_on_tabs(std::span<const RoutedRow> rows);
  // Must follow, before any trace enforces the budget.
  void tell_budget() {
    if (sampled_ > 0) budget_.recount(0, std::exchange(sampled_, 0));
  }

 private:
  RowLoad load_of(const TraceRow& row) const;
  bool put_on_tab(const RoutedRow& row);
  void add_cell(const RoutedRow& row) const;
  void start_memstore(const Region& region, Store& store) const;

  int columns_;
  bool has_family_;
  std::int64_t qualifier_bytes_;  // where a row names no column
  // By table and family, a cell's bytes besides its key, qualifier and value.
  std::vector<std::vector<std::int64_t>> cell_overheads_;
  HeapLayout heap_;
  SampleBudget& budget_;
  std::size_t sampled_ = 0;
};

}  // namespace splitsim
