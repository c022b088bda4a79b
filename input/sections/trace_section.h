#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "input/sections/section.h"
#include "input/traces/trace_spec.h"

namespace splitsim {

// The keys that say how a trace's file is to be read. A workload and `convert` both take them.
class TraceKeys {
 public:
  explicit TraceKeys(Section& section);

  TraceSpec spec_of(InputFile file) const;
  // Refuses any that is given.
  void forbid(std::string_view cause) const;

  std::optional<Value> value_size;
  bool escaped;

 private:
  std::optional<Value> time_column_, key_column_, size_column_, date_order_, ignore_times_;
  std::optional<Value> tsv_columns_, tsv_separator_, ycsb_;
};

// The keys that say how a workload plays its trace.
class PlaybackKeys {
 public:
  explicit PlaybackKeys(Section& section);

  Playback read() const;
  void forbid(std::string_view cause) const;

 private:
  Origin origin_;
  std::optional<Value> source_table_, speed_, scale_, loop_, loop_period_, loop_keys_;
};

// Reads `tsv_columns` and `tsv_separator`, or rather what is given of them.
void set_tsv_layout(const std::optional<Value>& columns, const std::optional<Value>& separator,
                    TraceSpec& spec);
// Reads `salt`; 0 if there is none.
int read_salt(Section& section, std::string_view help);

}  // namespace splitsim
