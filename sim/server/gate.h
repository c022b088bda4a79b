#pragma once

#include <deque>
#include <limits>
#include <vector>

#include "sim/base/prefetch.h"
#include "sim/event.h"
#include "sim/server/inflow.h"

namespace splitsim {

class RegionServer;
struct Region;

// The totals of all that a server takes in, and the limit on its memstores. At the high mark the
// server holds every write. The gate then stops a clock of its own, the send time up to which
// streams are admitted, so that holding and releasing cost nothing for each region.
class Gate {
 public:
  explicit Gate(RegionServer& server) : server_(server) {}

  bool holding() const { return held_after_ != kNever; }
  Time send_time() const;

  Channel& channel_for(const Stream& stream, Tally& tally);
  // Brings the channel, and the totals that it feeds, to the send time.
  void update(Channel& channel);
  void update_all();
  bool has_streams() const { return !channels_.empty(); }

  double heap_bytes();
  double logged_bytes();
  // Memstore or WAL bytes that do not come through a channel's share.
  void add_heap(double bytes) { settled_heap_bytes_ += bytes; }
  void add_logged(double bytes) { logged_bytes_ += bytes; }
  // Whether such bytes have passed a level that someone waits for, or moved the time when a stream
  // will.
  bool needs_a_look() const {
    return settled_heap_bytes_ >= watched_heap_bytes_ || logged_bytes_ >= watched_logged_bytes_ ||
           has_streams();
  }
  bool overrun() const;

  // Sets the alarm for the next level of memstore or WAL bytes. Needed whenever either will grow
  // faster than was planned.
  void plan();
  void check_levels();
  void flush_ended();

  // Fails the held writes whose clients have given up.
  void drop_overdue();
  void add_held_writes(std::vector<double>& by_table) const;
  void count_held_row(double rows);
  void begin_interval();
  void end_spell();

  void warm_up() const {
    if (has_streams()) prefetch(&channels_.front(), sizeof(Channel));
    prefetch_front(terms_);
  }

 private:
  template <class Weight>
  Time time_to_add(double amount, Weight weight);
  Time time_of_heap(double level);
  bool heap_stays_below(double level, Time until);
  void hold();
  void release();
  void admit_until(Time time);
  std::vector<Region*> drop_across_changes_of_share(Time oldest_alive);

  RegionServer& server_;
  double settled_heap_bytes_ = 0;
  double logged_bytes_ = 0;
  double watched_heap_bytes_ = 0;
  double watched_logged_bytes_ = 0;
  Time held_after_ = kNever;

  std::deque<Channel> channels_;
  std::vector<Growth> terms_;
  Spell stall_;
};

}  // namespace splitsim
