#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "input/traces/frames.h"
#include "input/traces/trace_reader.h"

namespace splitsim {

// Parses a trace once for any number of readers, on any threads. It parses only as far as one of
// them reads, so each gets the blocks and the errors that the file itself would give it.
class TraceCache {
 public:
  // Keeps the rows in a new file at `path`. Where that has no room, readers parse for themselves.
  TraceCache(TraceSpec spec, const std::string& path);
  ~TraceCache();
  TraceCache(const TraceCache&) = delete;
  TraceCache& operator=(const TraceCache&) = delete;

  // The cache must outlive the reader.
  std::unique_ptr<TraceReader> open();

 private:
  class Reader;
  enum class Fetched : std::uint8_t { kBlock, kEnd, kNotKept };

  Fetched fetch(std::size_t number, TraceBlock& block, TraceFacts& facts);
  void parse_next();

  TraceSpec spec_;
  int descriptor_;

  std::mutex mutex_;
  std::unique_ptr<TraceReader> parser_;
  TraceBlock parsed_;
  FrameEncoder encoder_;
  std::vector<std::int64_t> offsets_ = {0};  // of each frame, and of the end
  bool ended_ = false;
  bool keeps_more_;
  std::exception_ptr failure_;
};

}  // namespace splitsim
