#pragma once

#include <cstdint>
#include <vector>

#include "sim/server/gate.h"
#include "sim/server/region.h"
#include "sim/server/timers.h"

namespace splitsim {

// Stalls that follow one another within this time are reported as one.
constexpr Time kStallGap = 5 * kMinute;

// Fills the regions' memstores, asks for a flush when one is full, and refuses writes while one is
// far over. For streams it computes when that will be and sets a timer.
class Intake {
 public:
  Intake(RegionServer& server, Gate& gate) : server_(server), gate_(gate) {}

  // Connects a region that opens to its table's streams.
  void connect(Region& region, const Table& table);
  // Hands a new region its share of the writes that wait for a closed one.
  void inherit_backlog(Region& heir, const Region& closed);
  void disconnect(Region& region);
  // Fills the memstores with what the streams would have written in the time before the run.
  void assume_earlier_writes(Region& region, Time age);

  // Brings the region's memstores, or its backlog, up to date.
  void settle(Region& region);
  // The region's heap bytes as settle() would leave them, give or take a write.
  double current_heap_bytes(const Region& region);
  // Moves the store's memstore into a file's content and starts a new one.
  Content take_memstore(Region& region, Store& store);
  void flush_ended(Region& region);
  // Sets the region's timers anew. Needed after anything that changes what it waits for.
  void plan(Region& region);
  void stop_accepting(Region& region);

  // One replayed row for a region that accepts, on a server that holds no writes. The caller has
  // put it in the store's `rows`. `writes` is 0 for the further cells of one write.
  void add_row(Region& region, Store& store, const Load& load, double writes, Time now) {
    const double batches = region.last_batch != now ? 1 : 0;
    region.last_batch = now;
    region.sequence_id += batches;
    region.hosted->tally.writes += writes;
    count_writes(region, writes, 0);
    gate_.add_logged(wal_bytes(load, batches));
    const bool first = store.memstore.empty();
    add_to_memstore(region, store, load, 1);
    store.memstore.newest_edit = now;
    if (first || region.heap_bytes > region.watched_heap_bytes || gate_.passed_a_level() ||
        gate_.has_streams()) {
      notice_row(region, store);
    }
  }
  // The region refused a row on this attempt, counted from 0.
  void refuse_row(Region& region, int attempt);

  Time next_fill() const { return fills_.next_time(); }
  void list_due(Time time, std::vector<Region*>& regions) { fills_.list_due(time, regions); }
  void warm_up() const {
    fills_.warm_up();
    prefetch_front(terms_);
  }
  void review_due_regions();
  void set_fill_alarm();

  // Brings the counts of failed and delayed writes up to date.
  void settle_refusing_regions();
  void settle_refusing(Region& region);
  // Batches that the region refused for a full memstore, retries included.
  double refused_batches(const Region& region) const;
  void begin_interval();
  double writes_in_interval(Region& region);

 private:
  void add_to_memstore(Region& region, Store& store, const Load& load, double writes) {
    store.memstore.heap_bytes += writes * load.heap_bytes;
    store.memstore.data_bytes += writes * load.data_bytes;
    region.heap_bytes += writes * load.heap_bytes;
    gate_.add_heap(writes * load.heap_bytes);
  }
  void count_writes(Region& region, double writes, double of_earlier_intervals) const {
    if (region.interval != interval_) {
      region.interval = interval_;
      region.writes_before_interval = region.writes;
    }
    region.writes += writes;
    region.writes_before_interval += of_earlier_intervals;
  }

  void settle(Region& region, Inflow& inflow);
  void accept(Region& region, Inflow& inflow, double expected);
  // No write that a stream sent before this one can still be waiting.
  double first_live_write(const Stream& stream) const;
  void book(Inflow& inflow, double writes);
  void refuse(Region& region, double writes);
  void notice_row(Region& region, Store& store);
  void review(Region& region);
  void set_fill_timer(Region& region, Time send_time);
  void begin_stall(Region& region);
  void resume_accepting(Region& region);
  void plan_retries(Region& region);
  void accept_retries(Region& region);
  double returning_heap_bytes(const Region& region, Time time) const;

  RegionServer& server_;
  Gate& gate_;
  std::uint32_t interval_ = 0;
  Timers fills_;  // in the gate's send time
  std::vector<Region*> refusing_;
  std::vector<Growth> terms_;
};

// Adds or removes the inflow's part in its channel's sums. The channel must be up to date.
void weigh(const Inflow& inflow, double sign, bool accepting);

}  // namespace splitsim
