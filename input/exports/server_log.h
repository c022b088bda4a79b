// What the log of a Master or a RegionServer tells of. Times are those of its clock's face.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "input/exports/region_name.h"

namespace splitsim {

// A flush or a compaction.
struct LoggedWork {
  bool is_flush = true;
  RegionId region = 0;
  Time end = 0;
  Time took = 0;
  Time slept = 0;    // in the throttle
  double bytes = 0;  // of the files that it wrote
  int files = 0;
  // These only of a flush, and not in every release.
  double data_bytes = 0;
  double cells = 0;
};

struct LoggedSplit {
  RegionId parent;
  std::array<RegionId, 2> daughters;
  Time end;
};

struct RegionMoment {
  RegionId region;
  Time time;

  auto operator<=>(const RegionMoment&) const = default;
};

struct ServerLog {
  Time first = kNever;
  Time last = 0;
  std::vector<LoggedWork> work;
  std::vector<LoggedSplit> splits;
  std::vector<RegionMoment> closes;
  std::vector<RegionMoment> opens;
  std::vector<RegionMoment> moves;        // when they were ordered
  std::vector<RegionMoment> merged_away;  // all of a merge's regions but the first
  std::vector<RegionMoment> bulk_loads;
  std::unordered_map<RegionId, std::string> tables;  // of the regions that flushed
  std::unordered_map<RegionId, Time> created;        // since 1970

  std::size_t events() const {
    return work.size() + splits.size() + closes.size() + opens.size() + moves.size() +
           merged_away.size() + bulk_loads.size();
  }
};

struct LoggedFlushes {
  std::vector<const LoggedWork*> all;
  Time first = kNever;  // of the logs that have any table's
  Time last = 0;
  double cells = 0;
  double file_bytes = 0;
  double data_bytes = 0;  // 0 before 2.0
  std::unordered_set<RegionId> regions;
};

// By table.
std::map<std::string, LoggedFlushes> logged_flushes(const std::vector<ServerLog>& logs);

// The splits of all the logs, each once, in order of time.
std::vector<LoggedSplit> splits_in(const std::vector<ServerLog>& logs);

// The zone of the logs' clocks. A daughter's name shows it, as that holds the time of its split.
std::optional<Time> utc_offset_of(const std::vector<ServerLog>& logs);

}  // namespace splitsim
