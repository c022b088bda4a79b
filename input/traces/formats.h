// The formats of traces. A new one is a file in this folder and a line in the list below.
#pragma once

#include <memory>
#include <string>

#include "input/traces/trace_reader.h"

namespace splitsim {

struct TraceInput {
  const TraceSpec& spec;
  std::unique_ptr<ByteSource> bytes;  // at the start; the format that fits takes them
  std::string head;                   // the first of them, without a byte-order mark
};

// Each gives null for a file that is not its own. They are asked in this order.
// clang-format off
#define SPLITSIM_TRACE_FORMATS(FORMAT) \
  FORMAT(open_binary_trace) \
  FORMAT(open_import_tsv) \
  FORMAT(open_wal_dump) \
  FORMAT(open_json_lines) \
  FORMAT(open_ycsb_workload)
// clang-format on

#define SPLITSIM_DECLARE(open) std::unique_ptr<TraceReader> open(TraceInput& input);
SPLITSIM_TRACE_FORMATS(SPLITSIM_DECLARE)
#undef SPLITSIM_DECLARE

// For any other file.
std::unique_ptr<TraceReader> open_csv_trace(TraceInput& input);

}  // namespace splitsim
