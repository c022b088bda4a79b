#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/base/time.h"
#include "sim/settings/setting_reader.h"
#include "sim/storage/compaction_policy.h"
#include "sim/storage/hfile.h"

namespace splitsim {

constexpr Setting kMaxFileSize{"hbase.hregion.max.filesize", "10737418240",
                               "Store bytes above which a region splits, if its policy agrees."};

struct FamilySettings {
  std::string name;
  int max_versions;
  int min_versions;
  Time ttl;  // kNever for none
  bool drop_expired_files;
  HFileFormat format;
  int blocking_files;

  CompactionRules compaction;
  double off_peak_ratio;
  std::int64_t off_peak_max_size;
  DailyHours off_peak;
  Time major_period;  // 0 for none
  double major_jitter;
  std::int64_t long_compaction_bytes;
  std::int64_t checker_multiplier;
  double close_check_bytes;
  Time close_check_period;
};

// A size together with the words that say who chose it.
struct SourcedSize {
  std::int64_t bytes;
  std::string source;
};

struct TableSettings {
  std::vector<FamilySettings> families;

  SourcedSize flush_size;  // heap bytes
  double blocking_memstore;
  double family_flush_bound;  // heap bytes; 0 flushes all families together
  Time flush_interval;        // kNever for none
  double flush_per_changes;
  double preclose_flush_bytes;
  bool compaction_enabled;
  bool compact_after_bulk_load;

  SourcedSize max_file_size;
  bool split_enabled;
  bool merge_enabled;
  bool split_on_sum_of_stores;
  bool split_despite_blocking_files;
};

// `table` must see the table's descriptor. Applies HBase's sanity checks, as creating it would.
TableSettings read_table_settings(const SettingReader& table,
                                  const std::vector<FamilyDescriptor>& families);

}  // namespace splitsim
