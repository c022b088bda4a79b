#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "sim/server/gate.h"
#include "sim/server/region.h"
#include "sim/server/timers.h"
#include "sim/settings/server_settings.h"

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
  // Moves a settled store's memstore into a file's content and starts a new one.
  Content take_memstore(Region& region, Store& store);
  void flush_ended(Region& region);
  // Sets a settled region's timers anew. Needed after anything that changes what it waits for.
  void plan(Region& region);
  void stop_accepting(Region& region);

  // One replayed row for a region that accepts, on a server that holds no writes. Its tabs must
  // be settled, and the caller has put the row in the store's `rows`.
  void add_row(Region& region, Store& store, const RowLoad& row);
  // Lets the stores that have rows take more on their tabs, until the region's plan changes.
  void open_tabs(Region& region) const;
  // As settle(), but leaves the streams alone.
  void settle_tabs(Region& region) const {
    if (region.has_open_tabs) enter_tabs(region);
  }
  // The same as add_row(), for a row that comes now, with a batch. False if the tab cannot take it.
  // look_at_levels() must follow if the gate needs it.
  [[gnu::always_inline]] bool add_to_tab(RowTab* tabs, std::size_t store, const RowLoad& row,
                                         Time now) {
    RowTab& tab = tabs[store];
    if (row.heap_bytes > tab.room || tab.cells + row.cells > kMostOnTab || now > kLastNumberedBatch)
      return false;
    const std::uint32_t batch = batch_number(now);
    const int batches = std::exchange(tabs->last_batch_of_region, batch) != batch ? 1 : 0;
    // A product, as a branch would often be guessed wrong.
    const int starts_interval = std::exchange(tab.last_batch, batch) <= batch_before_interval_;
    tab.writes_before_interval += starts_interval * (tab.writes - tab.writes_before_interval);
    tab.room -= row.heap_bytes;
    tab.data_bytes += row.data_bytes;
    tab.key_bytes += row.key_bytes;
    tab.cells += row.cells;
    tab.rows += 1;
    tab.writes += row.writes;
    tab.batches += batches;
    take_in(*tab.hosted, row, batches);
    return true;
  }
  void look_at_levels();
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
  static constexpr std::int64_t kMostOnTab = std::numeric_limits<std::uint16_t>::max();
  static constexpr Time kLastNumberedBatch =
      kBatchPeriod * std::numeric_limits<std::uint32_t>::max();

  static std::uint32_t batch_number(Time time) {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(time) / kBatchPeriod);
  }
  // The server's share of a replayed row, which is never put off, and then the region's.
  void take_in(HostedTable& hosted, const RowLoad& row, int batches) {
    hosted.tally.writes += row.writes;
    gate_.add_logged(
        static_cast<double>(wal_bytes(row.data_bytes, row.cells, std::int64_t{batches})));
    gate_.add_heap(static_cast<double>(row.heap_bytes));
  }
  static void enter_rows(Region& region, Store& store, const RowLoad& rows, int batches,
                         Time newest);
  void enter_tabs(Region& region) const;
  static void close_tabs(Region& region);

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
  std::uint32_t batch_before_interval_ = 0;
  Timers fills_;  // in the gate's send time
  std::vector<Region*> refusing_;
  std::vector<Growth> terms_;
};

// Adds or removes the inflow's part in its channel's sums. The channel must be up to date.
void weigh(const Inflow& inflow, double sign, bool accepting);

}  // namespace splitsim
