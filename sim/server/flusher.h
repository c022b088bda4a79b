#pragma once

#include <deque>
#include <functional>

#include "sim/server/region.h"

namespace splitsim {

// HBase's MemStoreFlusher: the flush queue, its handlers, and the flushes themselves.
class Flusher {
 public:
  explicit Flusher(RegionServer& server);

  // Once until the region's next flush ends.
  void request_for_size(Region& region);
  // `stores` of 0 leaves the choice to the table's flush policy.
  void request(Region& region, FlushTrigger trigger, StoreSet stores = 0);
  // Flushes all stores outside the queue, after any flush that is running, and then calls `done`.
  void flush_directly(Region& region, FlushTrigger trigger, const std::function<void()>& done);

  // Whether the memstores were at the low mark when last seen.
  bool under_pressure() const { return under_pressure_; }
  bool idle() const;
  void dispatch_for_pressure();
  void draw_periodic_delay(Region& region) const;
  // Sets the timer for the flush that old or many edits will bring.
  void plan_periodic(Region& region);
  // The region has fewer files, so an entry that waits for that may go on.
  void files_removed(Region& region);

  void finish(Region& region);
  // After a crash: turns the region's unflushed edits into the files that replaying them will
  // write.
  void recover(Region& region);

 private:
  Time periodic_due(Region& region) const;
  void periodic_timer_rang(Region& region);
  void make_ready(Region& region);
  void delay_entry_until(Region& region, Time time);
  void dispatch();
  void handle_entry(Region& region);
  Region* region_to_relieve();
  StoreSet stores_by_policy(const Region& region) const;
  void snapshot(Region& region, Store& store);
  bool start(Region& region, FlushTrigger trigger, StoreSet stores, bool by_handler);

  RegionServer& server_;

  int idle_handlers_;
  bool under_pressure_ = false;
  bool dispatching_ = false;
  std::deque<Region*> ready_;  // may hold regions whose entry has gone since
};

}  // namespace splitsim
