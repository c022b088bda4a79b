#pragma once

#include <cstdint>
#include <vector>

#include "sim/base/time.h"
#include "sim/settings/version.h"
#include "sim/storage/cell.h"

namespace splitsim {

class SettingReader;

// Speeds that no HBase setting fixes. Rates are file bytes a second.
struct Hardware {
  double flush_rate = 0;
  Time flush_overhead = 0;
  double compaction_rate = 0;
  Time compaction_overhead = 0;
  double disk_rate = 0;
  Time split_time = 0;
  Time move_time = 0;
  Time load_time = 0;
};

struct Jvm {
  double heap = 0;
  int version = 17;
};

struct FlusherSettings {
  double high_mark;  // heap bytes of all memstores
  double low_mark;
  int handlers;
  Time blocking_wait;
  Time check_period;
  Time periodic_delay_range;
};

struct WalSettings {
  double roll_bytes;
  Time roll_period;
  int max_logs;
  int splitters;  // of a dead server's files, on each live one
};

struct ThrottleSettings {
  bool enabled;
  double lower_bound;  // data bytes a second
  double higher_bound;
  double off_peak_limit;
  double chunk_bytes;
  Time tune_period;
  DailyHours off_peak;
};

struct CompactorSettings {
  bool enabled;
  int short_threads;
  int long_threads;
  Time check_period;
  Time discharge_period;
};

struct ClientSettings {
  // How long after a write was first sent each retry comes. The write fails with the last.
  std::vector<Time> retry_after;
  // How long a server that holds all writes can queue them before it refuses more.
  Time longest_hold;

  Time patience() const { return retry_after.empty() ? 0 : retry_after.back(); }
};

// The settings that hold for a whole RegionServer; descriptors cannot change them.
struct ServerSettings {
  Version version;
  HeapLayout heap_layout;
  FlusherSettings flusher;
  WalSettings wal;
  ThrottleSettings throttle;
  CompactorSettings compactor;
  ClientSettings client;
  int region_split_limit;
  int close_threads;
  int open_threads;
  Time report_period;
  Time janitor_period;
  Time session_timeout;
  Time dispatch_delay;
  bool separate_daughters;
};

// Clients send what they have gathered this often.
constexpr Time kBatchPeriod = 20 * kMillisecond;

ServerSettings read_server_settings(const SettingReader& site, const Jvm& jvm);

DailyHours read_off_peak_hours(const SettingReader& reader);

}  // namespace splitsim
