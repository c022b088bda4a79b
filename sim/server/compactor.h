#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/base/java_heap.h"
#include "sim/base/prefetch.h"
#include "sim/server/region.h"
#include "sim/storage/compaction_selection.h"

namespace splitsim {

// The compaction half of HBase's CompactSplit, with the periodic checker: two queues and their
// threads.
class Compactor {
 public:
  explicit Compactor(RegionServer& server);

  // A system request, which picks its files only when a thread takes it.
  void request(Region& region, Store& store);
  void request_for_all_stores(Region& region);
  // A major compaction whose files are picked at once.
  void request_major(Region& region, Store& store, bool by_user);
  void region_opened(Region& region);
  // For a region that has been open for long, and so has only its references left to compact.
  void region_adopted(Region& region);
  // The first look of the checker at the store, from `time` on.
  Time next_check(const Store& store, Time time) const {
    return checker_for(*store.family).next_from(time);
  }
  // After a crash.
  void drop_all();
  // Stops the region's running compactions at their next check.
  void abort(const Region& region);

  void run_checker();
  void finish(std::uint32_t compaction, bool aborted);

  int queued() const { return static_cast<int>(short_queue_.size() + long_queue_.size()); }
  int longest_queue() const { return longest_queue_; }
  void restart_peak() { longest_queue_ = queued(); }
  // Counts the wait of requests that are still queued.
  void end_waits();

  void warm_up() const {
    prefetch_front(short_queue_.items());
    prefetch_front(running_);
  }

 private:
  struct Request {
    int priority;
    std::uint32_t compaction = 0;  // marks the selected files; 0 until they are

    Region* region;
    Store* store;
    Time queued_at;
    Selection selection;

    // Requests that are not selected yet come last, and have no order among themselves.
    bool operator<(const Request& other) const {
      return std::tuple(priority, compaction == 0, compaction) <
             std::tuple(other.priority, other.compaction == 0, other.compaction);
    }
  };
  using Queue = JavaHeap<Request>;

  struct Running {
    Request request;
    bool on_long_thread;
    Time began;
    StoreFile output;
  };

  static bool accepts(const Region& region);
  bool select(Request& request, bool by_user);
  void release_files(Request& request);
  Queue& queue_for(const Request& request);
  static void enqueue(Queue& queue, const Request& request);
  void submit(Queue& queue, const Request& request);
  void dispatch();
  void take_from(Queue& queue, bool on_long_thread);
  void start(const Request& request, bool on_long_thread);
  void commit(Running& job);
  void report_references(Region& region, Store& store, std::int64_t bytes_written);
  void plan_checks(const Region& region);
  Chore checker_for(const FamilySettings& family) const;

  RegionServer& server_;

  Queue short_queue_;
  Queue long_queue_;
  std::vector<Running> running_;
  int idle_short_threads_;
  int idle_long_threads_;
  int longest_queue_ = 0;
  std::uint32_t selections_ = 0;
  bool off_peak_taken_ = false;
  Time next_check_ = kNever;
};

// Empty if they run.
std::string_view switch_that_stops_compactions(const Region& region);

}  // namespace splitsim
