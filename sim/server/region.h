#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "sim/event.h"
#include "sim/server/inflow.h"
#include "sim/server/row_tab.h"
#include "sim/storage/store.h"
#include "sim/table.h"
#include "sim/tally.h"

namespace splitsim {

class RegionServer;

// One table's presence on one server. It shares no cache line with another server's.
struct alignas(64) HostedTable {
  RegionServer* server = nullptr;
  Tally tally;
  int index = 0;
  int online_regions = 0;
  int oversized_regions = 0;
  Time oversized_since = 0;
};

enum class RegionState : std::uint8_t {
  kOpen,
  kOrderedToClose,  // the Master's order is on its way, and the server knows nothing yet
  kDraining,        // serves, but starts no flush or compaction
  kClosing,         // refuses writes, and makes its last flush
  kClosed,
  kReplaced,  // its successors have opened
};

// A set of a region's stores, one bit each.
using StoreSet = std::uint64_t;
constexpr StoreSet kAllStores = ~StoreSet{0};

// The Flusher's state for one region.
struct FlushState {
  enum class Entry : std::uint8_t { kNone, kReady, kDelayed };

  bool requested = false;  // for size, since the last flush ended
  bool running = false;
  bool by_handler = false;
  FlushTrigger trigger = FlushTrigger::kSize;
  Time began = 0;
  double snapshot_heap_bytes = 0;

  // The region's entry in the flush queue.
  Entry entry = Entry::kNone;
  bool entry_was_delayed = false;
  FlushTrigger entry_trigger = FlushTrigger::kSize;
  StoreSet entry_stores = 0;  // 0 leaves the choice to the flush policy
  Time entry_created = 0;
  Time entry_delayed_at = 0;
  Time entry_timer = kNever;

  Time periodic_timer = kNever;
  Time periodic_delay = 0;
  Time too_many_changes_since = kNever;
  double flushed_sequence_id = 0;
};

// A region from one open to its close, on one server. Opening it again makes a new object, and the
// old one stays behind to point the way. Only its own server's thread touches it.
struct alignas(64) Region {
  RegionServer* server = nullptr;
  HostedTable* hosted = nullptr;
  std::vector<Store> stores;
  double heap_bytes = 0;          // of the memstores, with the snapshot being flushed
  double watched_heap_bytes = 0;  // the Intake acts above this
  double writes = 0;
  double writes_before_interval = 0;
  double sequence_id = 1;
  Time last_batch = -1;
  std::uint32_t interval = 0;  // the sampling interval of `writes_before_interval`
  RegionState state = RegionState::kOpen;
  bool accepting = true;
  bool oversized = false;
  bool has_open_tabs = false;  // whose rows the figures above lack until it is settled
  std::vector<RowTab> tabs;    // one for each store; they outlast the stores

  // Once it is replaced. Both are the same unless it was split.
  struct Heirs {
    Region* lower = nullptr;
    Region* upper = nullptr;
    Key upper_start;
  } heirs;

  std::vector<Inflow> inflows;
  Time fill_timer = kNever;
  Time retry_timer = kNever;
  Time accepting_changed = 0;
  Time settled_at = 0;
  double refused_writes = 0;
  double refused_batches = 0;
  double fresh_refused_batches = 0;  // since `accepting_changed`

  FlushState flush;
  int running_compactions = 0;
  std::vector<std::function<void()>> when_idle;  // run after each flush or compaction ends

  const TableDefinition* table = nullptr;
  RegionRef info;
  std::unique_ptr<SplitPolicy> policy;
  std::int64_t threshold = 0;
  Time opened = 0;
  Random random;
  Random write_noise;
  std::size_t slot = 0;  // in the server's list
  Spell refusal;
  Spell stall;
  // From the moment that the Master takes it in hand.
  Time in_transition_since = 0;
  Time offline_since = 0;
  double refused_before_offline = 0;
  Time out_of_transition_until = 0;
  bool crashed = false;  // its unflushed edits are then in the stores' `flushing`

  bool opened_with_references = false;
  bool has_merge_parents = false;
  bool flushed_for_split = false;

  const TableSettings& settings() const { return table->settings; }
  const KeyRange& range() const { return info->range; }
  bool starts_work() const { return state <= RegionState::kOrderedToClose; }

  std::int64_t heap_bytes_on_tab(std::size_t store) const {
    return stores[store].memstore.room_of_tab - tabs[store].room;
  }

  std::int64_t store_bytes() const {
    std::int64_t sum = 0;
    for (const Store& store : stores) sum += store.bytes;
    return sum;
  }

  // The size that the split policy sees.
  std::int64_t split_size() const {
    if (settings().split_on_sum_of_stores) return store_bytes();
    return std::ranges::max_element(stores, {}, &Store::bytes)->bytes;
  }

  std::int64_t size_limit() const { return std::min(threshold, table->splitter_limit); }
  bool is_oversized() const {
    return split_size() > threshold || store_bytes() > table->splitter_limit;
  }

  int file_count() const {
    int sum = 0;
    for (const Store& store : stores) sum += store.file_count();
    return sum;
  }

  int reference_count() const {
    int sum = 0;
    for (const Store& store : stores) sum += store.references;
    return sum;
  }

  // The store nearest to its blocking count.
  const Store& fullest_store() const {
    return *std::ranges::min_element(stores, {}, &Store::priority);
  }

  bool has_references(Time now) const {
    return std::ranges::any_of(stores,
                               [now](const Store& store) { return store.has_references(now); });
  }

  bool has_too_many_files() const {
    return settings().compaction_enabled && std::ranges::any_of(stores, &Store::delays_flushes);
  }

  // The region that now holds a key which this one held.
  Region& heir_of(std::string_view key) {
    Region* region = this;
    while (region->state == RegionState::kReplaced) {
      region = key < region->heirs.upper_start ? region->heirs.lower : region->heirs.upper;
    }
    return *region;
  }
};

}  // namespace splitsim
