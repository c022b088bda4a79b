#pragma once

#include <cstdint>
#include <span>

#include "input/scenario.h"
#include "sim/cluster.h"
#include "workloads/replay/region_map.h"
#include "workloads/replay/sampled_part.h"

namespace splitsim {

// Puts a trace's rows into memstores. Threads may share it, each for its own servers.
class RowWriter {
 public:
  RowWriter(const WorkloadSpec& workload, const Cluster& cluster, SampleBudget& budget);

  // Brings the row's server up to its time, and the row to the region that holds its key then.
  // False if that region does not take it.
  [[gnu::always_inline]] bool offer(RoutedRow& row) const {
    // The server of a region that is gone is left alone, so that a map's age changes nothing.
    while (true) {
      if (row.region->state != RegionState::kReplaced) [[likely]]
        row.region->server->run_before(row.time);
      if (row.region->state != RegionState::kReplaced) [[likely]]
        break;
      reroute(row, row.region->heir_of(row.key()));
    }
    Region& region = *row.region;
    if (!region.accepting || region.server->gate().holding()) [[unlikely]]
      return false;
    if (row.kind > CellKind::kDeleteColumn) [[unlikely]] {
      add_markers(row);
    } else {
      add_cell(region.stores[row.family], row,
               (row.column != 0 ? row.qualifier_size : qualifier_bytes_) + row.value_size);
    }
    return true;
  }

  // Fetches the memory that offer() will need.
  static void prefetch_for(std::span<const RoutedRow> rows);

 private:
  [[gnu::always_inline]] void add_cell(Store& store, const RoutedRow& row,
                                       std::int64_t column_bytes) const {
    Region& region = *row.region;
    const std::int64_t cell_bytes = kCellOverhead + std::ssize(store.family->name) + column_bytes +
                                    row.key_size -
                                    (row.is_copy ? std::int64_t{kCopySuffixBytes} : 0);
    SampledWrite write{row.key_hash, row.time, 0, row.key(), row.column, row.kind};
    const double cells = write.cells(columns_);
    const Load load{cells * static_cast<double>(cell_bytes),
                    cells * static_cast<double>(heap_.heap_bytes(cell_bytes)), cells};
    write.data_bytes = load.data_bytes;
    if (!store.memstore.rows) start_memstore(region, store);
    static_cast<SampledPart&>(*store.memstore.rows).add(write, row.key_word);
    region.server->intake().add_row(region, store, load, row.continues_write ? 0 : 1, row.time);
  }
  void add_markers(RoutedRow row) const;
  void start_memstore(const Region& region, Store& store) const;

  int columns_;
  bool has_family_;
  std::int64_t qualifier_bytes_;  // where a row names no column
  HeapLayout heap_;
  SampleBudget& budget_;
};

}  // namespace splitsim
