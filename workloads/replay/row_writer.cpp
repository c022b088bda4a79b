#include "workloads/replay/row_writer.h"

#include <algorithm>
#include <memory>

namespace splitsim {
namespace {

// The rows in a flush that is like an earlier file, which may be a compaction's.
double rows_like(const Content& earlier, const Region& region) {
  const Cells cells = earlier.cells();
  return cells.rows * std::min(1.0, static_cast<double>(region.settings().flush_size.bytes) /
                                        (cells.data_bytes + 1));
}

const Store* store_of(const RoutedRow& row) {
  const std::vector<Store>& stores = row.region->stores;
  return stores.empty() ? nullptr : &stores[row.family];
}

const SampledPart* part_of(const RoutedRow& row) {
  const Store* store = store_of(row);
  return store == nullptr ? nullptr : static_cast<const SampledPart*>(store->memstore.rows.get());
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
      budget_(budget) {}

// A row needs its region, store, part and sample, and each holds the address of the next.
void RowWriter::prefetch_for(std::span<const RoutedRow> rows) {
  for (const RoutedRow& row : rows) prefetch_lines<2>(row.region);
  for (const RoutedRow& row : rows) prefetch(store_of(row));
  for (const RoutedRow& row : rows) {
    if (const SampledPart* part = part_of(row)) part->prefetch_fields();
  }
  for (const RoutedRow& row : rows) {
    if (const SampledPart* part = part_of(row)) part->prefetch_for(row.key_hash, row.key_data);
  }
}

// HBase turns the delete of a row into a marker for each family.
void RowWriter::add_markers(RoutedRow row) const {
  std::vector<Store>& stores = row.region->stores;
  if (row.kind == CellKind::kDeleteFamily || has_family_)
    return add_cell(stores[row.family], row, 0);
  for (Store& store : stores) {
    add_cell(store, row, 0);
    row.continues_write = true;
  }
}

void RowWriter::start_memstore(const Region& region, Store& store) const {
  const Content* last_flushed = store.flushing ? &store.flushing->content : nullptr;
  if (last_flushed == nullptr && !store.files.empty()) last_flushed = &store.files.back().content;
  auto part =
      std::make_unique<SampledPart>(budget_, region.range(), columns_, store.family->max_versions);
  if (last_flushed != nullptr) part->expect_rows(rows_like(*last_flushed, region));
  store.memstore.rows = std::move(part);
}

}  // namespace splitsim
