// Streams reach a server as fluid: nothing happens write by write, and totals are brought up to
// date only when someone looks.
#pragma once

#include <memory>
#include <span>

#include "sim/base/random.h"
#include "sim/server/backlog.h"
#include "sim/stream.h"

namespace splitsim {

struct Store;
struct Tally;

// One stream's writes to one server.
struct Channel {
  const Stream* stream;
  Tally* tally;
  double share = 0;            // of the stream, in all regions here
  double accepting_share = 0;  // in those that accept
  double wal_weight = 0;       // WAL bytes here for each write of the stream
  Time updated = -1;           // the send time that the rest stands at
  double sent = 0;             // by the whole stream
  double dropped = 0;          // of those, given up while this server held all writes
  double unsettled = 0;        // accepted here, and not yet added to a region
  double overcounted = 0;      // in the tally, by rounding
  double admitted_before_interval = 0;

  double admitted() const { return sent - dropped; }
};

// One stream's writes to one region. Counters of writes follow the expected number, so they add up
// exactly; the memstore gets that number with the noise of counting, so regions do not march in
// step.
struct Inflow {
  Channel* channel;
  Store* store;
  std::shared_ptr<const StreamSlice> slice;
  Share share;
  double batches_per_write = 1;
  double sent = 0;  // the channel's figures when the region was last settled
  double dropped = 0;

  // The memstore's present fill.
  double expected = 0;
  double writes = 0;
  double expected_before_first = 1;
  double luck = 1;  // writes for each expected one, after the first
  double window_from = 0;
  Time first_write = kNever;  // predicted until it happens

  Backlog backlog;

  const Stream& stream() const { return *channel->stream; }
  double wal_bytes_per_write() const;

  void set_share(const Share& next);
  // Draws the noise of a fill that size would end after `writes_to_fill` writes.
  void begin_fill(double writes_to_fill, Random& random);
  // The whole number of writes with which the fill ends now.
  double draw_final_writes(double writes_to_fill, Random& random) const;
};

// A quantity that grows by `weight` with each write that a stream sends beyond its first `sent`.
struct Growth {
  const Stream* stream;
  double weight;
  double sent;

  Time time_to_grow(double amount) const { return stream->time_sent(sent + amount / weight); }
};

Time time_to_grow_together(std::span<const Growth> terms, double amount);

// The first batch after which the terms have grown by `amount` together, or kNever.
inline Time time_to_grow(std::span<const Growth> terms, double amount) {
  return terms.size() == 1 ? terms[0].time_to_grow(amount) : time_to_grow_together(terms, amount);
}

// The WAL bytes of cells that arrive in this many batches.
template <class Number>
constexpr Number wal_bytes(Number data_bytes, Number cells, Number batches) {
  constexpr Number kCellLength = 4;
  constexpr Number kEntryKey = 70;  // the region's and table's names, a sequence id and a time
  return data_bytes + kCellLength * cells + kEntryKey * batches;
}

}  // namespace splitsim
