#include "sim/server/flusher.h"

#include <utility>

#include "sim/server/region_server.h"

namespace splitsim {
namespace {

using Entry = FlushState::Entry;

}  // namespace

Flusher::Flusher(RegionServer& server)
    : server_(server), idle_handlers_(server.settings().flusher.handlers) {}

void Flusher::request_for_size(Region& region) {
  if (!std::exchange(region.flush.requested, true)) request(region, FlushTrigger::kSize);
}

void Flusher::request(Region& region, FlushTrigger trigger, StoreSet stores) {
  FlushState& flush = region.flush;
  if (flush.entry == Entry::kReady || !region.starts_work()) return;
  flush.entry_trigger = trigger;
  flush.entry_stores = stores;
  // A periodic entry has waited out its random delay in the queue.
  flush.entry_was_delayed = trigger == FlushTrigger::kPeriodic;
  flush.entry_created = server_.now() - (flush.entry_was_delayed ? flush.periodic_delay : 0);
  make_ready(region);
}

void Flusher::make_ready(Region& region) {
  region.flush.entry = Entry::kReady;
  region.flush.entry_timer = kNever;
  ready_.push_back(&region);
  dispatch();
}

bool Flusher::idle() const { return idle_handlers_ == server_.settings().flusher.handlers; }

void Flusher::dispatch_for_pressure() {
  under_pressure_ = server_.gate().heap_bytes() >= server_.settings().flusher.low_mark;
  dispatch();
}

void Flusher::dispatch() {
  if (std::exchange(dispatching_, true)) return;
  while (idle_handlers_ > 0) {
    if (Region* largest = under_pressure_ ? region_to_relieve() : nullptr) {
      largest->flush.entry = Entry::kNone;
      if (start(*largest, FlushTrigger::kPressure, 0, true)) continue;
    }
    if (ready_.empty()) break;
    Region& region = *ready_.front();
    ready_.pop_front();
    if (region.flush.entry == Entry::kReady) handle_entry(region);
  }
  dispatching_ = false;
}

void Flusher::handle_entry(Region& region) {
  FlushState& flush = region.flush;
  flush.entry = Entry::kNone;
  if (!region.starts_work()) return;
  const Time patience = server_.settings().flusher.blocking_wait;
  if (region.has_too_many_files() && server_.now() - flush.entry_created <= patience) {
    flush.entry = Entry::kDelayed;
    flush.entry_delayed_at = server_.now();
    delay_entry_until(region, flush.entry_created + patience);
    if (!std::exchange(flush.entry_was_delayed, true) &&
        !server_.splitter().request(region, SplitTrigger::kDelayedFlush)) {
      server_.compactor().request_for_all_stores(region);
    }
  } else if (flush.running || !start(region, flush.entry_trigger, flush.entry_stores, true)) {
    server_.splitter().check_after_flush(region, false);
  }
}

// HBase tries a delayed entry a hundred times. Only the first try after `time` can go differently.
void Flusher::delay_entry_until(Region& region, Time time) {
  const Chore tries{region.flush.entry_delayed_at,
                    std::max(kMillisecond, server_.settings().flusher.blocking_wait / 100)};
  const Time next_try = tries.next_after(time);
  if (next_try >= region.flush.entry_timer) return;
  region.flush.entry_timer = next_try;
  server_.set_timer(next_try, region, [](Region& due) {
    if (due.flush.entry_timer != due.server->now()) return;
    due.flush.entry_timer = kNever;
    if (due.flush.entry == Entry::kDelayed) due.server->flusher().make_ready(due);
  });
}

void Flusher::files_removed(Region& region) {
  if (region.flush.entry == Entry::kDelayed && !region.has_too_many_files())
    delay_entry_until(region, server_.now());
}

Region* Flusher::region_to_relieve() {
  struct Largest {
    Region* region = nullptr;
    double heap_bytes = 0;
  };
  Largest of_all;
  Largest of_unblocked;
  for (Region* region : server_.regions()) {
    const double heap_bytes = server_.intake().current_heap_bytes(*region);
    if (heap_bytes <= of_unblocked.heap_bytes || region->flush.running || !region->starts_work())
      continue;
    if (heap_bytes > of_all.heap_bytes) of_all = {region, heap_bytes};
    if (!region->has_too_many_files()) of_unblocked = {region, heap_bytes};
  }
  return of_all.heap_bytes > 2 * of_unblocked.heap_bytes ? of_all.region : of_unblocked.region;
}

Time Flusher::periodic_due(Region& region) const {
  const TableSettings& settings = region.settings();
  Time oldest_edit = kNever;
  Time earliest_flush = kNever;
  for (const Store& store : region.stores) {
    oldest_edit = std::min(oldest_edit, store.memstore.oldest_edit);
    earliest_flush = std::min(earliest_flush, store.last_flush);
  }
  for (const Inflow& inflow : region.inflows)
    oldest_edit = std::min(oldest_edit, inflow.first_write);
  if (oldest_edit == kNever) return kNever;
  const Chore chore = server_.chore(server_.settings().flusher.check_period);
  Time due = std::max(oldest_edit + 1, earliest_flush) + settings.flush_interval;

  if (FlushState& flush = region.flush; flush.flushed_sequence_id > 0) {
    const double changes_left =
        flush.flushed_sequence_id + settings.flush_per_changes - region.sequence_id;
    if (changes_left < 0)
      flush.too_many_changes_since = std::min(flush.too_many_changes_since, server_.now());
    // No region takes batches faster than clients send them, so look again then.
    const Time look_again =
        server_.now() + 1 + from_seconds(std::max(0.0, changes_left) * to_seconds(kBatchPeriod));
    if (changes_left >= 0 && look_again < due) return chore.next_from(look_again);
    due = std::min(due, flush.too_many_changes_since);
  }
  return chore.next_from(std::max(due, chore.origin)) + region.flush.periodic_delay;
}

void Flusher::draw_periodic_delay(Region& region) const {
  const auto range = static_cast<double>(server_.settings().flusher.periodic_delay_range);
  region.flush.periodic_delay = static_cast<Time>(region.random.uniform() * range);
}

void Flusher::plan_periodic(Region& region) {
  const Time due = std::max(server_.now(), periodic_due(region));
  if (due >= region.flush.periodic_timer || !region.starts_work()) return;
  region.flush.periodic_timer = due;
  server_.set_timer(due, region,
                    [](Region& rung) { rung.server->flusher().periodic_timer_rang(rung); });
}

void Flusher::periodic_timer_rang(Region& region) {
  if (region.flush.periodic_timer != server_.now() || !region.starts_work()) return;
  region.flush.periodic_timer = kNever;
  server_.intake().settle(region);
  if (periodic_due(region) > server_.now()) {
    plan_periodic(region);
  } else if (region.flush.entry == Entry::kNone && !region.flush.running) {
    request(region, FlushTrigger::kPeriodic);
  }
}

StoreSet Flusher::stores_by_policy(const Region& region) const {
  const TableSettings& settings = region.settings();
  if (settings.family_flush_bound <= 0) return kAllStores;
  StoreSet chosen = 0;
  for (std::size_t i = 0; i < region.stores.size(); ++i) {
    const Memstore& memstore = region.stores[i].memstore;
    if (memstore.empty()) continue;
    if (memstore.heap_bytes > settings.family_flush_bound ||
        memstore.oldest_edit < server_.now() - settings.flush_interval ||
        memstore.oldest_sequence_id + settings.flush_per_changes < region.sequence_id) {
      chosen |= StoreSet{1} << i;
    }
  }
  return chosen != 0 ? chosen : kAllStores;
}

// Adds to a file whose flush a crash cut short, if there is one.
void Flusher::snapshot(Region& region, Store& store) {
  const int id_bytes =
      sequence_id_bytes((store.memstore.oldest_sequence_id + region.sequence_id) / 2);
  Content content = server_.intake().take_memstore(region, store);
  if (store.flushing) {
    store.flushing->content.add(content);
    content = std::move(store.flushing->content);
  }
  content.retain(store.retention(server_.now()));
  store.flushing = {.content = std::move(content),
                    .sequence_id = region.sequence_id + 1,
                    .name = region.random(),
                    .sequence_id_bytes = static_cast<float>(id_bytes)};
  seal(*store.flushing, store.family->format, server_.now());
}

void Flusher::recover(Region& region) {
  for (Store& store : region.stores) {
    if (!store.memstore.empty()) snapshot(region, store);
  }
  FlushState& flush = region.flush;
  idle_handlers_ += flush.running && flush.by_handler ? 1 : 0;
  flush.running = false;
  flush.entry = Entry::kNone;
  under_pressure_ = false;
  server_.intake().flush_ended(region);
}

// False if there was nothing to write.
bool Flusher::start(Region& region, FlushTrigger trigger, StoreSet stores, bool by_handler) {
  server_.intake().settle(region);
  if (stores == 0) stores = stores_by_policy(region);
  FlushState& flush = region.flush;
  const Hardware& hardware = server_.hardware();
  Disk::Work work{.region = &region, .rate = hardware.flush_rate};
  for (std::size_t i = 0; i < region.stores.size(); ++i) {
    Store& store = region.stores[i];
    if ((stores >> i & 1) == 0) continue;
    store.last_flush = server_.now();
    if (store.memstore.empty()) continue;
    snapshot(region, store);
    work.overhead += hardware.flush_overhead;
    work.bytes += static_cast<double>(store.flushing->bytes);
  }
  draw_periodic_delay(region);
  flush.too_many_changes_since = kNever;
  flush.flushed_sequence_id = region.sequence_id + 1;
  region.sequence_id += 2;
  flush.running = work.bytes > 0;
  if (flush.running) {
    flush.trigger = trigger;
    flush.by_handler = by_handler;
    flush.began = server_.now();
    idle_handlers_ -= by_handler ? 1 : 0;
    server_.disk().start(work);
  } else {
    flush.requested = false;
  }
  server_.intake().plan(region);
  return flush.running;
}

void Flusher::flush_directly(Region& region, FlushTrigger trigger,
                             const std::function<void()>& done) {
  if (region.flush.running) {
    region.when_idle.emplace_back(
        [this, &region, trigger, done] { flush_directly(region, trigger, done); });
  } else if (region.state < RegionState::kClosed && start(region, trigger, kAllStores, false)) {
    server_.after_flush(region, done);
  } else {
    done();
  }
}

void Flusher::finish(Region& region) {
  FlushState& flush = region.flush;
  bool needs_compaction = false;
  for (Store& store : region.stores) {
    if (!store.flushing) continue;
    const std::int64_t bytes = store.flushing->bytes;
    region.hosted->tally.flushed[static_cast<std::size_t>(flush.trigger)] += {1, bytes};
    if (Event* event = server_.report_work(EventKind::kFlush, region, flush.began, bytes)) {
      event->cause = kFlushTriggerNames[static_cast<std::size_t>(flush.trigger)];
      event->count = 1;
    }
    store.add(std::move(*store.flushing));
    store.flushing.reset();
    server_.files_changed(region, store, bytes);
    needs_compaction |= store.needs_compaction();
  }
  flush.running = false;
  flush.requested = false;
  const bool by_handler = flush.by_handler;
  server_.intake().flush_ended(region);
  if (by_handler) server_.splitter().check_after_flush(region, needs_compaction);
  server_.work_ended(region);
  idle_handlers_ += by_handler ? 1 : 0;
  if (under_pressure_) {
    under_pressure_ = false;
    server_.gate().flush_ended();
  } else {
    dispatch();
  }
}

}  // namespace splitsim
