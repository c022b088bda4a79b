#pragma once

#include <memory>

#include "input/traces/trace_rows.h"
#include "input/traces/trace_spec.h"

namespace splitsim {

// Reads a trace in one format. A bad row is an InputError.
class TraceReader {
 public:
  virtual ~TraceReader() = default;

  // The next rows in the file's order, which may be none. False at the end.
  virtual bool read_block(TraceBlock& block) = 0;
  // Whether reading it again costs more than keeping its rows.
  virtual bool is_text() const { return true; }

  const TraceFacts& facts() const { return facts_; }

 protected:
  TraceFacts facts_;
};

// Recognises the format by the file's content.
std::unique_ptr<TraceReader> open_trace(const TraceSpec& spec);

}  // namespace splitsim
