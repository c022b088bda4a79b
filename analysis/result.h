// Everything that is known of one run once it has ended. Outputs read this and nothing else.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/event.h"
#include "sim/tally.h"

namespace splitsim {

struct FinalRegion {
  RegionRef info;
  int server;
  std::int64_t bytes;
  int files;
  int references;

  bool oversized;
  std::int64_t threshold = 0;
  std::string next_check;  // in words, if it is oversized
  bool checked_soon = false;
  Time oldest_file_age = 0;
  Time in_transition_since = kNever;
  std::string_view transition;  // in words
};

// The state at each sample. Lists by table or server hold one row for each time.
struct Timeline {
  std::vector<Time> time;
  std::vector<std::vector<std::int64_t>> table_regions;
  std::vector<std::vector<std::int64_t>> table_store_bytes;
  std::vector<std::vector<std::int64_t>> table_writes;  // running totals
  std::vector<std::vector<std::int64_t>> table_failed_writes;
  std::vector<double> hottest_server_share;  // of the writes since the row before
  // These are kept only on request.
  std::vector<std::vector<std::int64_t>> server_regions;
  std::vector<std::vector<std::int64_t>> server_store_bytes;
  std::vector<std::vector<std::int64_t>> server_writes;
  std::vector<std::vector<std::int64_t>> server_memstore_bytes;
  std::vector<std::vector<std::int64_t>> server_compaction_queue;
};

// The cluster's running totals at a sample.
struct WorkDone {
  Time time;
  double writes;
  double delayed_writes;
  double compacted_bytes;
};

struct Storm {
  Time start;
  Time end;
  bool ended;  // its last references were compacted within the run
  int splits;
  std::vector<int> tables;
  int worst_server;
  int worst_server_splits;
  std::int64_t bytes_rewritten;
  Time offline;  // summed over regions
  double delayed_writes;
  std::string_view cause;
  std::string reason;
};

struct Hotspot {
  int table;
  KeyRange range;  // when it was last seen
  Time start;
  Time end;
  Time hot_time;
  Time longest_episode;
  int episodes;
  bool daily;
  int splits_survived;
  std::vector<int> servers;
  double peak_share;
  std::string_view remedy;
  std::string advice;
};

struct LoadReport {
  int table;
  Time start;
  Time end;
  std::int64_t bytes = 0;
  std::int64_t bytes_cut_again = 0;
  int rounds = 0;
  std::string_view outcome;  // "loaded", "unfinished", or why it was aborted
  std::string reason;

  // When the table next had no oversized region and no unfinished split, or kNever.
  Time settled = kNever;
  int splits = 0;  // until then
  std::int64_t bytes_rewritten_by_splits = 0;
  int oversized_regions = 0;  // at the end, if it never settled
  std::string next_check;     // of the first of those
};

struct Thrashing {
  int table = 0;
  int merges_of_split_regions = 0;
  int splits_of_merged_regions = 0;
  std::string normalizer_setting;
  std::string splitter_setting;
};

// One value for each of figures(), empty for something that never happened.
using Summary = std::vector<std::optional<double>>;

struct TableResult {
  std::string name;
  Summary summary;
};

struct RunResult {
  std::uint64_t seed;
  Time duration;  // as simulated
  int servers;
  bool stopped_early = false;
  int longest_held_up_chores = 0;  // runs of the balancer, in a row
  Summary summary;
  std::vector<TableResult> tables;  // without the system's
  Tally tally;
  std::vector<Event> events;  // in order of time
  std::vector<FinalRegion> regions;
  Timeline timeline;
  std::vector<WorkDone> work;  // kept only on request
  std::vector<Storm> storms;
  std::vector<Hotspot> hotspots;
  std::vector<LoadReport> loads;
  std::vector<Thrashing> thrashing;
  std::vector<std::string> warnings;

  // Of one table, or of the cluster for -1.
  const Summary& summary_of(int table) const { return table < 0 ? summary : tables[table].summary; }
};

}  // namespace splitsim
