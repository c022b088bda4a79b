#include "workloads/replay/replay.h"

#include <fmt/format.h>

#include <array>
#include <memory>
#include <ranges>

#include "sim/base/text.h"

namespace splitsim {
namespace {

// The sample's budget is enforced after each group of rows.
constexpr std::size_t kRowsPerGroup = 128;
// Memory is fetched for this many rows at once, so that the walks of the page table overlap.
constexpr std::size_t kRowsPerFetch = 16;
// Clients' memory is finite too. Beyond this, a refused row fails at once.
constexpr std::int64_t kMostWaitingRows = 4'000'000;

// The rows in a flush that is like an earlier file, which may be a compaction's.
double rows_like(const Content& earlier, const Region& region) {
  const Cells cells = earlier.cells();
  return cells.rows * std::min(1.0, static_cast<double>(region.settings().flush_size.bytes) /
                                        (cells.data_bytes + 1));
}

// A row needs its region, store, part and sample, and each holds the address of the next. So each
// is fetched one turn after the one before.
void prefetch_for_later_rows(const TraceRow* rows, Region* const* regions) {
  const auto store_of = [=](std::size_t i) {
    const std::vector<Store>& stores = regions[i]->stores;
    return stores.empty() ? nullptr : &stores[rows[i].family];
  };
  const auto part_of = [&](std::size_t i) {
    const Store* store = store_of(i);
    return store == nullptr ? nullptr : static_cast<const SampledPart*>(store->memstore.rows.get());
  };
  const auto in_turn = [](std::size_t turn) {
    return std::views::iota(turn * kRowsPerFetch, (turn + 1) * kRowsPerFetch);
  };
  for (const std::size_t i : in_turn(1)) {
    if (const SampledPart* part = part_of(i)) part->prefetch_for(rows[i].key_hash);
  }
  for (const std::size_t i : in_turn(2)) {
    if (const SampledPart* part = part_of(i)) part->prefetch_fields();
  }
  for (const std::size_t i : in_turn(3)) {
    if (const Store* store = store_of(i)) prefetch(store, sizeof(Memstore) + 1);
  }
  for (const std::size_t i : in_turn(4)) {
    prefetch_lines<2>(regions[i]);
    prefetch(rows[i].key_data);
    prefetch(&rows[i + kRowsPerFetch]);
  }
}

std::vector<TableNames> names_of_tables(const Cluster& cluster) {
  std::vector<TableNames> tables;
  for (const Table& table : cluster.tables()) {
    if (table.definition->is_system) continue;
    TableNames& names = tables.emplace_back(TableNames{table.definition->name});
    for (const FamilySettings& family : table.definition->settings.families)
      names.families.push_back(family.name);
  }
  return tables;
}

}  // namespace

Replay::Replay(const WorkloadSpec& workload, Time end, Cluster& cluster, SampleBudget& budget)
    : shape_(workload.shape),
      has_table_(workload.trace->playback.has_table),
      has_family_(workload.trace->playback.has_family),
      qualifier_bytes_(
          shape_.column_name_bytes -
          std::ssize(
              cluster.table(shape_.table).definition->settings.families[shape_.family].name)),
      end_(end),
      cluster_(cluster),
      budget_(budget),
      heap_(cluster.spec().settings.heap_layout),
      feed_(PlayedTrace(workload, end, names_of_tables(cluster)), map_regions()),
      backing_off_(cluster.spec().settings.client.retry_after.size()),
      waiting_writes_(cluster.tables().size()) {}

void Replay::add_waiting_writes(std::vector<double>& waiting) const {
  for (std::size_t table = 0; table < waiting_writes_.size(); ++table)
    waiting[table] += waiting_writes_[table];
}

Time Replay::next_retry() const {
  Time next = next_poll_;
  for (std::size_t i = 0; waiting_rows_ > 0 && i < backing_off_.size(); ++i) {
    if (!backing_off_[i].empty())
      next = std::min(
          next, backing_off_[i].front().cell.time + cluster_.spec().settings.client.retry_after[i]);
  }
  return next;
}

Time Replay::next_time() {
  if (next_.rows.empty() && !exhausted_) {
    next_ = feed_.next_rows();
    exhausted_ = next_.rows.empty();
  }
  return std::min(next_retry(), next_.rows.empty() ? kNever : next_.rows.front().time);
}

void Replay::send_until(Time time) {
  for (Time next = next_time(); next <= time; next = next_time()) {
    const Time retry_due = next_retry();
    if (retry_due == next) {
      retry(next);
      continue;
    }
    send_group(next);
  }
}

std::shared_ptr<const RegionMaps> Replay::map_regions() {
  auto maps = std::make_shared<RegionMaps>(cluster_.tables().size());
  detours_left_ = 1000;
  for (const Table& table : cluster_.tables()) {
    if (has_table_ && table.index != shape_.table) continue;
    (*maps)[table.index] = std::make_unique<RegionMap>(cluster_.regions_of(table.index));
    detours_left_ += (*maps)[table.index]->size();
  }
  return maps;
}

void Replay::send_group(Time time) {
  const auto [rows, regions] = next_;
  std::size_t i = 0;
  for (; i < std::min(kRowsPerGroup, rows.size()) && rows[i].time == time; ++i) {
    const std::size_t left = rows.size() - i;
    if (left % kRowsPerFetch == 0 && left >= 6 * kRowsPerFetch)
      prefetch_for_later_rows(&rows[i], &regions[i]);
    const TraceRow& row = rows[i];
    Region& region = caught_up(*regions[i], row);
    if (region.accepting && !region.server->gate().holding()) [[likely]] {
      accept(region, row);
    } else {
      hold_or_refuse({Key(row.key()), row, &region}, row.time);
    }
  }
  if (RowSample* sample = cluster_.row_sample()) {
    for (const TraceRow& row : rows.first(i)) {
      if (!row.continues_write) sample->offer(row.time, row.table, row.key());
    }
  }
  next_ = {rows.subspan(i), regions.subspan(i)};
  if (detours_left_ == 0) feed_.route_by(map_regions());
  budget_.enforce();
}

// The server of a region that is gone is left alone, so that a map's age changes nothing.
inline Region& Replay::caught_up(Region& region, const TraceRow& row) {
  for (Region* holder = &region;; holder = &holder->heir_of(row.key())) {
    if (holder->state != RegionState::kReplaced) [[likely]]
      holder->server->run_before(row.time);
    if (holder->state != RegionState::kReplaced) [[likely]]
      return *holder;
    detours_left_ -= detours_left_ > 0 ? 1 : 0;
  }
}

void Replay::start_memstore(const Region& region, Store& store) {
  const Content* last_flushed = store.flushing ? &store.flushing->content : nullptr;
  if (last_flushed == nullptr && !store.files.empty()) last_flushed = &store.files.back().content;
  store.memstore.rows = std::make_unique<SampledPart>(budget_, region.range(), shape_.columns,
                                                      store.family->max_versions);
  if (last_flushed != nullptr)
    static_cast<SampledPart&>(*store.memstore.rows).expect_rows(rows_like(*last_flushed, region));
}

[[gnu::always_inline]] inline void Replay::add_cell(Region& region, Store& store,
                                                    const TraceRow& row,
                                                    std::int64_t column_bytes) {
  const std::int64_t cell_bytes = kCellOverhead + std::ssize(store.family->name) + column_bytes +
                                  row.key_size - (row.is_copy ? std::int64_t{kCopySuffixBytes} : 0);
  SampledWrite write{row.key_hash, row.time, 0, row.key(), row.column, row.kind};
  const double cells = write.cells(shape_.columns);
  const Load load{cells * static_cast<double>(cell_bytes),
                  cells * static_cast<double>(heap_.heap_bytes(cell_bytes)), cells};
  write.data_bytes = load.data_bytes;
  if (!store.memstore.rows) start_memstore(region, store);
  static_cast<SampledPart&>(*store.memstore.rows).add(write);
  region.server->intake().add_row(region, store, load, row.continues_write ? 0 : 1, row.time);
}

// HBase turns the delete of a row into a marker for each family.
void Replay::add_markers(Region& region, TraceRow row) {
  if (row.kind == CellKind::kDeleteFamily || has_family_)
    return add_cell(region, region.stores[row.family], row, 0);
  for (Store& store : region.stores) {
    add_cell(region, store, row, 0);
    row.continues_write = true;
  }
}

[[gnu::always_inline]] inline void Replay::accept(Region& region, const TraceRow& row) {
  if (row.kind > CellKind::kDeleteColumn) [[unlikely]]
    return add_markers(region, row);
  add_cell(region, region.stores[row.family], row,
           (row.column != 0 ? row.qualifier_size : qualifier_bytes_) + row.value_size);
}

void Replay::count_waiting(const WaitingRow& row, int rows) {
  waiting_rows_ += rows;
  waiting_writes_[row.cell.table] += row.cell.continues_write ? 0 : rows;
}

void Replay::hold_or_refuse(WaitingRow row, Time now) {
  RegionServer& server = *row.region->server;
  if (!server.gate().holding() || row.region->state >= RegionState::kClosing ||
      waiting_rows_ >= kMostWaitingRows)
    return refuse(std::move(row), 0);
  server.gate().count_held_row(row.cell.continues_write ? 0 : 1);
  count_waiting(held_[server.index()].emplace_back(std::move(row)), 1);
  next_poll_ = std::min(next_poll_, now + kBatchPeriod);
}

void Replay::refuse(WaitingRow row, std::size_t attempt) {
  Region& region = *row.region;
  const bool is_write = !row.cell.continues_write;
  if (is_write && !region.accepting) {
    region.server->intake().refuse_row(region, static_cast<int>(attempt));
  } else if (is_write && attempt == 0 && !backing_off_.empty()) {
    region.hosted->tally.delayed_writes += 1;
  }
  if (attempt == backing_off_.size() || waiting_rows_ >= kMostWaitingRows) {
    region.hosted->tally.failed_writes += is_write ? 1 : 0;
  } else {
    count_waiting(backing_off_[attempt].emplace_back(std::move(row)), 1);
  }
}

void Replay::retry(Time now) {
  if (next_poll_ == now) poll_held(now);
  const std::vector<Time>& retry_after = cluster_.spec().settings.client.retry_after;
  for (std::size_t attempt = backing_off_.size(); attempt > 0; --attempt) {
    std::deque<WaitingRow>& queue = backing_off_[attempt - 1];
    for (; !queue.empty() && queue.front().cell.time + retry_after[attempt - 1] <= now;
         queue.pop_front()) {
      WaitingRow& waiting = queue.front();
      count_waiting(waiting, -1);
      Region& region = *(waiting.region = &caught_up(*waiting.region, waiting.row(now)));
      if (region.accepting && !region.server->gate().holding()) {
        accept(region, waiting.row(now));
      } else {
        refuse(std::move(waiting), attempt);
      }
    }
  }
}

// A held row goes on once its server has room. If that takes too long, the server's call queue
// overflows and the row backs off like any that was refused.
void Replay::poll_held(Time now) {
  const Time longest_hold = cluster_.spec().settings.client.longest_hold;
  for (auto& [server, queue] : held_) {
    for (; !queue.empty(); queue.pop_front()) {
      WaitingRow& waiting = queue.front();
      Region& region = *(waiting.region = &caught_up(*waiting.region, waiting.row(now)));
      const bool holding = region.server->gate().holding();
      if (holding && now - waiting.cell.time < longest_hold) break;
      count_waiting(waiting, -1);
      if (region.accepting && !holding) {
        accept(region, waiting.row(now));
      } else {
        waiting.cell.time = now;
        refuse(std::move(waiting), 0);
      }
    }
  }
  std::erase_if(held_, [](const auto& entry) { return entry.second.empty(); });
  next_poll_ = held_.empty() ? kNever : now + kBatchPeriod;
}

std::vector<std::string> Replay::warnings() {
  if (cluster_.now() < end_) return {};
  while (!exhausted_) exhausted_ = feed_.next_rows().rows.empty();
  return feed_.trace().warnings();
}

}  // namespace splitsim
