// A replayed row would touch its region, its store and its part, which lie far apart in memory. As
// long as it can trigger nothing there, it goes on its store's tab instead: one cache line of sums,
// which are entered when the region is settled.
#pragma once

#include <cstdint>

#include "sim/storage/part.h"

namespace splitsim {

struct HostedTable;

// What one row of a trace adds to a memstore.
struct RowLoad {
  std::int64_t cells;
  std::int64_t data_bytes;
  std::int64_t heap_bytes;
  std::int64_t key_bytes;  // once for each cell
  int writes;              // 0 for the further cells of one write
};

// Tells the rows that a part must see from those of which it needs only the sums. The part sets it,
// and it errs only towards showing.
struct RowSieve {
  std::uint64_t last_skipped_cell = 0;
  // The upper halves of the words of the lowest and highest key.
  std::uint32_t first_word = ~0U;
  std::uint32_t last_word = 0;
  std::uint8_t hash_limit = 0xFF;  // the upper byte of the highest that is sampled
  bool knows_of_columns : 1 = false;
  bool knows_of_repeats : 1 = false;
};

struct alignas(64) RowTab : RowSieve {
  std::uint16_t cells = 0;
  std::uint16_t rows = 0;
  std::uint16_t writes = 0;
  std::uint32_t room = 0;  // for heap bytes; none once it is closed
  std::uint32_t data_bytes = 0;
  std::uint32_t key_bytes = 0;
  // Batches are numbered from time 0. A region's first tab has the last batch of all its stores.
  std::uint32_t last_batch = 0;
  std::uint32_t last_batch_of_region = 0;
  std::uint16_t batches = 0;
  std::uint16_t writes_before_interval = 0;
  HostedTable* hosted = nullptr;
  RowPart* part = nullptr;  // null once it is closed
};

static_assert(sizeof(RowTab) == 64);

}  // namespace splitsim
