// The Intake's work for replayed rows.
#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "sim/server/intake.h"
#include "sim/server/region_server.h"

namespace splitsim {

void Intake::add_row(Region& region, Store& store, const RowLoad& row) {
  close_tabs(region);
  const Time now = server_.now();
  const int batches = std::exchange(region.last_batch, now) != now ? 1 : 0;
  take_in(*region.hosted, row, batches);
  count_writes(region, row.writes, 0);
  enter_rows(region, store, row, batches, now);
  // HBase looks at a memstore only between batches, so the review waits for the rest of this one.
  if (store.memstore.empty()) {
    store.memstore.oldest_edit = now;
    store.memstore.oldest_sequence_id = region.sequence_id;
    server_.flusher().plan_periodic(region);
  }
  if (region.heap_bytes > region.watched_heap_bytes + kLargestBatchBytes) {
    review(region);
  } else if (region.heap_bytes > region.watched_heap_bytes || !region.inflows.empty()) {
    set_fill_timer(region, now);
  }
  if (gate_.needs_a_look()) look_at_levels();
}

void Intake::look_at_levels() {
  gate_.overrun() ? gate_.check_levels() : server_.set_alarm(Alarm::kLevels, server_.now());
}

void Intake::enter_rows(Region& region, Store& store, const RowLoad& rows, int batches,
                        Time newest) {
  region.sequence_id += batches;
  region.heap_bytes += static_cast<double>(rows.heap_bytes);
  store.memstore.heap_bytes += static_cast<double>(rows.heap_bytes);
  store.memstore.data_bytes += static_cast<double>(rows.data_bytes);
  store.memstore.newest_edit = newest;
}

void Intake::open_tabs(Region& region) const {
  constexpr double kMostRoom = std::numeric_limits<std::uint32_t>::max();
  const double room =
      (region.watched_heap_bytes - region.heap_bytes) / static_cast<double>(region.stores.size());
  if (room < 1 || !region.accepting || !region.inflows.empty()) return;
  region.has_open_tabs = true;
  const Time now = server_.now();
  region.tabs[0].last_batch_of_region =
      region.last_batch == now && now % kBatchPeriod == 0 ? batch_number(now) : 0;
  for (std::size_t i = 0; i < region.stores.size(); ++i) {
    Memstore& memstore = region.stores[i].memstore;
    if (!memstore.rows) continue;
    RowTab& tab = region.tabs[i];
    tab.part = memstore.rows.get();
    tab.room = memstore.room_of_tab = static_cast<std::uint32_t>(std::min(room, kMostRoom));
  }
}

// They must be settled.
void Intake::close_tabs(Region& region) {
  if (!region.has_open_tabs) return;
  region.has_open_tabs = false;
  for (std::size_t i = 0; i < region.stores.size(); ++i) {
    assert(region.tabs[i].rows == 0);
    region.tabs[i].room = region.stores[i].memstore.room_of_tab = 0;
    region.tabs[i].part = nullptr;
  }
}

void Intake::enter_tabs(Region& region) const {
  for (std::size_t i = 0; i < region.stores.size(); ++i) {
    RowTab& tab = region.tabs[i];
    Store& store = region.stores[i];
    if (tab.rows == 0) continue;
    const Time newest = tab.last_batch * kBatchPeriod;
    region.last_batch = std::max(region.last_batch, newest);
    count_writes(
        region, tab.writes,
        tab.last_batch <= batch_before_interval_ ? tab.writes : tab.writes_before_interval);
    enter_rows(region, store,
               {.data_bytes = tab.data_bytes, .heap_bytes = region.heap_bytes_on_tab(i)},
               tab.batches, newest);
    tab.part->count({static_cast<double>(tab.cells), static_cast<double>(tab.rows),
                     static_cast<double>(tab.data_bytes), static_cast<double>(tab.key_bytes)},
                    newest);
    tab.cells = tab.rows = tab.writes = tab.batches = tab.writes_before_interval = 0;
    tab.data_bytes = tab.key_bytes = 0;
    store.memstore.room_of_tab = tab.room;
  }
}

}  // namespace splitsim
