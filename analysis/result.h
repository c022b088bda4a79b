// Everything that is known of one run once it has ended. Outputs read this and nothing else.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/event.h"
#include "sim/tally.h"

namespace splitsim {

// From `from` up to `to`.
struct Period {
  Time from = 0;
  Time to = kNever;

  bool holds(Time time) const { return from <= time && time < to; }
  bool is_whole_run() const { return from == 0 && to == kNever; }
};

struct StormRules {
  Time window;
  int splits;
};

struct FinalRegion {
  RegionRef info;
  int server;
  std::int64_t bytes;
  int files;
  int references;

  bool oversized;
  std::int64_t threshold = 0;
  std::int64_t judged_bytes = 0;  // the size that is held against the threshold
  std::string next_check;         // in words, if it is oversized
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

// The cluster or a table at one moment.
struct Standing {
  Tally tally;  // its peaks are those since the last asserted period began
  // These are known only at the ends of the run and of asserted periods.
  std::vector<double> server_writes;
  double waiting_writes = 0;
  int oversized_regions = 0;
  Time longest_offline = 0;  // of the regions that still are
};

struct Checkpoint {
  Time time;
  std::map<int, Standing> scopes;  // by table, and -1 for the cluster

  const Tally& total() const { return scopes.at(-1).tally; }
};

// A table's writes by key and time. Keys are measured in the table's regions at the end.
struct KeyMap {
  int table;
  std::vector<Key> row_starts;
  std::vector<double> row_edges;            // one more than there are rows
  std::vector<std::vector<double>> writes;  // sent, by row and by equal part of the run
};

// Where a table's data, or its writes, lie among its keys.
struct DataProfile {
  struct Mark {
    Key key;
    double bytes_below;
  };

  std::vector<Mark> marks;  // ascending, from '' on
  double bytes = 0;         // stored, with a reference counted as what it holds; or writes
};

// The region that holds the followed key at the end.
struct FollowedRegion {
  struct Obstacle {
    std::string_view cause;
    std::string reason;
  };

  FinalRegion state;
  std::int64_t policy_threshold;
  std::string policy_reason;
  std::int64_t maximum;
  std::vector<Obstacle> obstacles;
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
  std::vector<Period> episodes;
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
  std::vector<Time> splits_of_merged_regions;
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
  StormRules storm_rules;
  bool stopped_early = false;
  int longest_held_up_chores = 0;  // runs of the balancer, in a row
  Summary summary;
  std::vector<TableResult> tables;  // without the system's
  Tally tally;
  std::vector<Event> events;  // in order of time
  std::vector<FinalRegion> regions;
  Timeline timeline;
  // In order of time: at the ends of asserted periods, on request at each sample, and at the end.
  std::vector<Checkpoint> checkpoints;
  // These four are kept only on request.
  std::vector<KeyMap> key_maps;
  std::vector<DataProfile> data_profiles;  // by table
  std::vector<DataProfile> write_profiles;
  std::optional<FollowedRegion> followed;
  std::vector<Storm> storms;
  std::vector<Hotspot> hotspots;
  std::vector<LoadReport> loads;
  std::vector<Thrashing> thrashing;
  std::vector<std::string> warnings;

  // Of one table, or of the cluster for -1.
  const Summary& summary_of(int table) const { return table < 0 ? summary : tables[table].summary; }
};

}  // namespace splitsim
