#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sim/base/prefetch.h"
#include "sim/base/time.h"

namespace splitsim {

class RegionServer;
struct Region;

// Times the flushes and compactions that run on a server. They share the disk, and the compactions
// share the throttle's limit.
class Disk {
 public:
  static constexpr double kUnlimited = std::numeric_limits<double>::infinity();

  struct Work {
    Region* region;
    std::uint32_t compaction;  // 0 for a flush
    Time overhead;
    double rate;  // file bytes a second, with the disk to itself
    double bytes;
    double throttled_bytes = 0;  // the first of `bytes`
    double data_per_file_byte = 1;
  };

  explicit Disk(RegionServer& server) : server_(server) {}

  void start(const Work& work);
  // In data bytes a second.
  void set_compaction_limit(double limit);
  bool has_throttled_work() const;

  // Makes a compaction give up at its next check, unless it ends first. It checks after each
  // `check_bytes` of data and each `check_period`; 0 turns either off.
  void abort_at_next_check(std::uint32_t compaction, double check_bytes, Time check_period);

  void drop_all();

  // Ends the job that is due, and tells the Flusher or the Compactor.
  void finish_due_job();

  void warm_up() const { prefetch_front(jobs_); }

 private:
  struct Job {
    Work left;
    double bytes;
    Time began;
    Time abort_at = kNever;
    double throttled_rate = 0;
    double free_rate = 0;
    Time ends = kNever;

    Time time_to_write(double amount) const;
  };

  void advance();
  void plan();
  double share_of_disk() const;

  RegionServer& server_;
  std::vector<Job> jobs_;
  Time advanced_to_ = 0;
  double compaction_limit_ = kUnlimited;
};

}  // namespace splitsim
