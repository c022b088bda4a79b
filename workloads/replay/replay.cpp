#include "workloads/replay/replay.h"

#include <fmt/format.h>

#include <array>
#include <memory>

#include "sim/base/text.h"

namespace splitsim {
namespace {

// Rows are handled in groups, so that the memory for all of them is fetched at once.
constexpr std::size_t kRowsPerGroup = 128;
constexpr std::size_t kRegionBytesPerRow = 128;
// Clients' memory is finite too. Beyond this, a refused row fails at once.
constexpr std::int64_t kMostWaitingRows = 4'000'000;

// The rows in a flush that is like an earlier file, which may be a compaction's.
double rows_like(const Content& earlier, const Region& region) {
  const Cells cells = earlier.cells();
  return cells.rows * std::min(1.0, static_cast<double>(region.settings().flush_size.bytes) /
                                        (cells.data_bytes + 1));
}

}  // namespace

Replay::Replay(const WorkloadSpec& workload, Time end, Cluster& cluster, SampleBudget& budget)
    : shape_(workload.shape),
      name_(workload.trace->file.shown_as),
      end_(end),
      stops_before_end_(workload.stop < end),
      cluster_(cluster),
      budget_(budget),
      heap_(cluster.spec().settings.heap_layout),
      trace_(*workload.trace, workload.start, std::min(workload.stop, end), map_regions()),
      backing_off_(cluster.spec().settings.client.retry_after.size()) {
  name_.erase(0, name_.rfind('/') + 1);
}

Time Replay::next_retry() const {
  Time next = next_poll_;
  for (std::size_t i = 0; waiting_rows_ > 0 && i < backing_off_.size(); ++i) {
    if (!backing_off_[i].empty())
      next = std::min(
          next, backing_off_[i].front().sent + cluster_.spec().settings.client.retry_after[i]);
  }
  return next;
}

Time Replay::next_time() {
  if (next_.rows.empty() && !exhausted_) {
    next_ = trace_.next_rows();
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
    std::size_t count = 1;
    while (count < std::min(kRowsPerGroup, next_.rows.size()) && next_.rows[count].time == next)
      ++count;
    send_fresh({next_.rows.first(count), next_.regions.first(count)});
    next_ = {next_.rows.subspan(count), next_.regions.subspan(count)};
  }
}

std::shared_ptr<const RegionMap> Replay::map_regions() {
  auto map = std::make_shared<RegionMap>(cluster_.regions_of(shape_.table));
  detours_left_ = map->size() + 1000;
  return map;
}

// Each pass follows the pointers that the one before has fetched.
void Replay::prefetch_targets(const RoutedRows& group) const {
  const auto part_of = [this](const Region* region) {
    return region->stores.empty()
               ? nullptr
               : static_cast<const SampledPart*>(region->stores[shape_.family].memstore.rows.get());
  };
  for (const Region* region : group.regions) prefetch(region, kRegionBytesPerRow);
  for (const Region* region : group.regions) {
    if (!region->stores.empty()) prefetch(&region->stores[shape_.family], sizeof(Memstore));
  }
  for (const Region* region : group.regions) {
    if (const SampledPart* part = part_of(region)) part->prefetch_fields();
  }
  for (std::size_t i = 0; i < group.rows.size(); ++i) {
    if (const SampledPart* part = part_of(group.regions[i]))
      part->prefetch_for(group.rows[i].key_hash);
    prefetch(group.rows[i].key_data);
  }
}

void Replay::send_fresh(const RoutedRows& group) {
  prefetch_targets(group);
  for (std::size_t i = 0; i < group.rows.size(); ++i) {
    const TraceRow& row = group.rows[i];
    Region& region = caught_up(*group.regions[i], row);
    if (region.accepting && !region.server->gate().holding()) [[likely]] {
      accept(region, row);
    } else {
      hold_or_refuse({Key(row.key()), row.key_hash, row.value_size, row.time, &region}, row.time);
    }
  }
  last_row_time_ = group.rows.back().time;
  if (detours_left_ == 0) trace_.route_by(map_regions());
  budget_.enforce();
}

inline Region& Replay::caught_up(Region& region, const TraceRow& row) {
  for (Region* holder = &region;; holder = &holder->heir_of(row.key())) {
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

inline void Replay::accept(Region& region, const TraceRow& row) {
  const std::int64_t cell_bytes =
      kCellOverhead + shape_.column_name_bytes + row.key_size + row.value_size;
  const double columns = shape_.columns;
  const Load load{columns * static_cast<double>(cell_bytes),
                  columns * static_cast<double>(heap_.heap_bytes(cell_bytes)), columns};
  Store& store = region.stores[shape_.family];
  if (!store.memstore.rows) start_memstore(region, store);
  static_cast<SampledPart&>(*store.memstore.rows)
      .add({row.key_hash, row.time, load.data_bytes, row.key()});
  region.server->intake().add_row(region, store, load, row.time);
}

void Replay::hold_or_refuse(WaitingRow row, Time now) {
  RegionServer& server = *row.region->server;
  if (!server.gate().holding() || row.region->state >= RegionState::kClosing ||
      waiting_rows_ >= kMostWaitingRows)
    return refuse(std::move(row), 0);
  server.gate().count_held_row(1);
  held_[server.index()].push_back(std::move(row));
  ++waiting_rows_;
  next_poll_ = std::min(next_poll_, now + kBatchPeriod);
}

void Replay::refuse(WaitingRow row, std::size_t attempt) {
  Region& region = *row.region;
  if (!region.accepting) {
    region.server->intake().refuse_row(region, static_cast<int>(attempt));
  } else if (attempt == 0 && !backing_off_.empty()) {
    region.hosted->tally.delayed_writes += 1;
  }
  if (attempt == backing_off_.size() || waiting_rows_ >= kMostWaitingRows) {
    region.hosted->tally.failed_writes += 1;
  } else {
    backing_off_[attempt].push_back(std::move(row));
    ++waiting_rows_;
  }
}

void Replay::retry(Time now) {
  if (next_poll_ == now) poll_held(now);
  const std::vector<Time>& retry_after = cluster_.spec().settings.client.retry_after;
  for (std::size_t attempt = backing_off_.size(); attempt > 0; --attempt) {
    std::deque<WaitingRow>& queue = backing_off_[attempt - 1];
    for (; !queue.empty() && queue.front().sent + retry_after[attempt - 1] <= now;
         queue.pop_front()) {
      WaitingRow& waiting = queue.front();
      --waiting_rows_;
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
      if (holding && now - waiting.sent < longest_hold) break;
      --waiting_rows_;
      if (region.accepting && !holding) {
        accept(region, waiting.row(now));
      } else {
        waiting.sent = now;
        refuse(std::move(waiting), 0);
      }
    }
  }
  std::erase_if(held_, [](const auto& entry) { return entry.second.empty(); });
  next_poll_ = held_.empty() ? kNever : now + kBatchPeriod;
}

std::optional<std::string> Replay::remark() {
  if (cluster_.now() < end_) return std::nullopt;
  while (!exhausted_) exhausted_ = trace_.next_rows().rows.empty();
  if (!trace_.had_rows()) return fmt::format("the trace {} has no rows", name_);
  if (trace_.went_past_stop() && last_row_time_ == 0)
    return fmt::format(
        "no row of the trace {} falls within the run; check its times and start_time", name_);
  if (trace_.went_past_stop() && !stops_before_end_)
    return fmt::format("the trace {} goes on after the run ends at {}; the rest was not replayed",
                       name_, print_duration(end_));
  return std::nullopt;
}

}  // namespace splitsim
