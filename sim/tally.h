#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/base/time.h"

namespace splitsim {

enum class FlushTrigger : std::uint8_t {
  kSize,
  kPressure,
  kPeriodic,
  kWal,
  kClose,
  kRequested,
  kRecovery
};

constexpr std::array<std::string_view, 7> kFlushTriggerNames = {
    "size", "pressure", "periodic", "wal", "close", "requested", "recovery"};

// Files written by one kind of work.
struct Output {
  std::int64_t files = 0;
  std::int64_t bytes = 0;

  Output& operator+=(const Output& other) {
    files += other.files;
    bytes += other.bytes;
    return *this;
  }
};

// The running figures of one table on one server, or of several together.
struct Tally {
  double writes = 0;
  double failed_writes = 0;
  double delayed_writes = 0;
  std::array<Output, kFlushTriggerNames.size()> flushed{};  // by trigger
  Output compacted;
  std::int64_t major_compactions = 0;
  std::int64_t aborted_compactions = 0;

  // As of now.
  std::int64_t store_bytes = 0;
  std::int64_t remote_bytes = 0;  // of those, in files that another server wrote
  int regions = 0;
  int queued_compactions = 0;

  // Peaks so far.
  std::int64_t largest_region_bytes = 0;
  int most_store_files = 0;
  int most_regions = 0;
  int longest_queue = 0;
  Time longest_compaction_wait = 0;

  Output all_flushed() const {
    Output total;
    for (const Output& output : flushed) total += output;
    return total;
  }

  void note_files(std::int64_t region_bytes, int store_files) {
    largest_region_bytes = std::max(largest_region_bytes, region_bytes);
    most_store_files = std::max(most_store_files, store_files);
  }

  // Each region's files must be noted again.
  void restart_peaks() {
    largest_region_bytes = most_store_files = 0;
    longest_compaction_wait = 0;
    most_regions = regions;
    longest_queue = queued_compactions;
  }

  // `sign` is 1 or -1.
  void add_counts(const Tally& other, int sign) {
    writes += sign * other.writes;
    failed_writes += sign * other.failed_writes;
    delayed_writes += sign * other.delayed_writes;
    for (std::size_t i = 0; i < flushed.size(); ++i)
      flushed[i] += {sign * other.flushed[i].files, sign * other.flushed[i].bytes};
    compacted += {sign * other.compacted.files, sign * other.compacted.bytes};
    major_compactions += sign * other.major_compactions;
    aborted_compactions += sign * other.aborted_compactions;
  }

  void merge(const Tally& other) {
    add_counts(other, 1);
    store_bytes += other.store_bytes;
    remote_bytes += other.remote_bytes;
    regions += other.regions;
    queued_compactions += other.queued_compactions;
    raise_peaks(other);
  }

  void raise_peaks(const Tally& other) {
    note_files(other.largest_region_bytes, other.most_store_files);
    most_regions = std::max(most_regions, other.most_regions);
    longest_queue = std::max(longest_queue, other.longest_queue);
    longest_compaction_wait = std::max(longest_compaction_wait, other.longest_compaction_wait);
  }
};

}  // namespace splitsim
