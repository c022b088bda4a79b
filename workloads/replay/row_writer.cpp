#include "workloads/replay/row_writer.h"

#include <algorithm>
#include <memory>

#include "workloads/replay/region_map.h"

namespace splitsim {
namespace {

// The rows in a flush that is like an earlier file, which may be a compaction's.
double rows_like(const Content& earlier, const Region& region) {
  const Cells cells = earlier.cells();
  return cells.rows * std::min(1.0, static_cast<double>(region.settings().flush_size.bytes) /
                                        (cells.data_bytes + 1));
}

SampledWrite write_of(const TraceRow& row, double data_bytes) {
  return {row.key_hash, row.time, data_bytes, row.key(), row.column, row.kind};
}

}  // namespace

RowWriter::RowWriter(const WorkloadSpec& workload, const Cluster& cluster, SampleBudget& budget)
    : columns_(workload.shape.columns),
      has_family_(workload.trace->playback.has_family),
      qualifier_bytes_(workload.shape.column_name_bytes -
                       std::ssize(cluster.table(workload.shape.table)
                                      .definition->settings.families[workload.shape.family]
                                      .name)),
      heap_(cluster.spec().settings.heap_layout),
      budget_(budget) {
  for (const Table& table : cluster.tables()) {
    std::vector<std::int64_t>& overheads = cell_overheads_.emplace_back();
    for (const FamilySettings& family : table.definition->settings.families)
      overheads.push_back(kCellOverhead + std::ssize(family.name));
  }
}

[[gnu::always_inline]] inline RowLoad RowWriter::load_of(const TraceRow& row) const {
  const std::int64_t column_bytes =
      row.kind > CellKind::kDeleteColumn
          ? 0
          : (row.column != 0 ? row.qualifier_size : qualifier_bytes_) + row.value_size;
  const std::int64_t cell_bytes = cell_overheads_[row.table][row.family] + column_bytes +
                                  row.key_size - (row.is_copy ? std::int64_t{kCopySuffixBytes} : 0);
  const std::int64_t cells = write_of(row, 0).cells(columns_);
  return {cells, cells * cell_bytes, cells * heap_.heap_bytes(cell_bytes), cells * row.key_size,
          row.continues_write ? 0 : 1};
}

bool RowWriter::offer(RoutedRow& row) const {
  // The server of a region that is gone is left alone, so that a map's age changes nothing.
  do {
    if (row.region->state != RegionState::kReplaced) row.region->server->run_before(row.time);
  } while (follow_heirs(row));
  Region& region = *row.region;
  if (!region.accepting || region.server->gate().holding()) return false;
  region.server->intake().settle_tabs(region);
  if (row.kind != CellKind::kDeleteRow || has_family_) {
    add_cell(row);
  } else {
    // HBase turns the delete of a row into a marker for each family.
    RoutedRow marker = row;
    for (marker.family = 0; marker.family < region.stores.size(); ++marker.family) {
      add_cell(marker);
      marker.continues_write = true;
    }
  }
  region.server->intake().open_tabs(region);
  return true;
}

void RowWriter::add_cell(const RoutedRow& row) const {
  Store& store = row.region->stores[row.family];
  RowSieve& sieve = row.tabs[row.family];
  if (!store.memstore.rows) {
    start_memstore(*row.region, store);
    static_cast<SampledPart&>(*store.memstore.rows).start_sieve(sieve);
  }
  const RowLoad load = load_of(row);
  static_cast<SampledPart&>(*store.memstore.rows)
      .add(write_of(row, static_cast<double>(load.data_bytes)), sieve);
  row.region->server->intake().add_row(*row.region, store, load);
}

void RowWriter::start_memstore(const Region& region, Store& store) const {
  const Content* last_flushed = store.flushing ? &store.flushing->content : nullptr;
  if (last_flushed == nullptr && !store.files.empty()) last_flushed = &store.files.back().content;
  auto part =
      std::make_unique<SampledPart>(budget_, region.range(), columns_, store.family->max_versions);
  if (last_flushed != nullptr) part->expect_rows(rows_like(*last_flushed, region));
  store.memstore.rows = std::move(part);
}

[[gnu::always_inline]] inline bool RowWriter::put_on_tab(const RoutedRow& row) {
  RowTab& tab = row.tabs[row.family];
  // A closed tab may be of a region that is gone, whose server is another thread's.
  if (tab.part == nullptr || row.kind != CellKind::kPut) [[unlikely]]
    return false;
  RegionServer& server = *tab.hosted->server;
  server.run_before(row.time);
  const RowLoad load = load_of(row);
  if (server.gate().holding() || !server.intake().add_to_tab(row.tabs, row.family, load, row.time))
      [[unlikely]]
    return false;
  const SampledWrite write = write_of(row, static_cast<double>(load.data_bytes));
  if (!SampledPart::skips(tab, write, row.word)) {
    auto& part = static_cast<SampledPart&>(*tab.part);
    if (part.look_at(write, tab, sampled_)) [[unlikely]] {
      server.intake().settle_tabs(*row.region);
      part.thin(tab);
    }
  }
  if (server.gate().needs_a_look()) [[unlikely]]
    server.intake().look_at_levels();
  return true;
}

std::size_t RowWriter::put_on_tabs(std::span<const RoutedRow> rows) {
  std::size_t count = 0;
  while (count < rows.size() && put_on_tab(rows[count])) ++count;
  return count;
}

}  // namespace splitsim
