// What a scenario says of a trace.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "input/text/byte_source.h"
#include "input/text/date.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

class TraceCache;

// How the rows of a trace become writes.
struct Playback {
  static constexpr std::int64_t kEndless = -1;

  bool has_table = true;     // or else rows go to the tables that they name
  bool has_family = false;   // or else a delete that names no family is for all
  std::string source_table;  // the trace's name for the workload's table, if it differs
  std::optional<double> rate;
  double speed = 1;
  double scale = 1;
  std::int64_t passes = 1;
  std::optional<Time> loop_period;
  bool new_keys_each_pass = false;
  int salt = 0;
  Origin origin;
};

struct TraceSpec {
  InputFile file;
  // Empty names stand for the usual ones.
  std::string time_column;
  std::string key_column;
  std::string size_column;
  std::optional<std::int64_t> value_size;  // for a trace without sizes
  bool escaped = false;
  DateOrder date_order = DateOrder::kUnknown;
  Time utc_offset = 0;                            // of dates that name no zone
  std::optional<Time> start_time = std::nullopt;  // the date of time 0, if the scenario gives it
  bool ignores_times = false;
  std::string tsv_columns;
  char tsv_separator = '\t';
  Properties ycsb;  // these beat the workload file's

  Playback playback;
  std::shared_ptr<TraceCache> cache;  // if several runs read it

  // Equal for two specs that give the same rows before playback.
  std::string identity() const;
};

}  // namespace splitsim
