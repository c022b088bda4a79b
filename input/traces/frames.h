// A block of rows as bytes, for binary traces and for the cache that runs share. docs/traces.md
// gives the layout.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "input/traces/trace_rows.h"

namespace splitsim {

// Frames must be decoded in the order of their encoding, as each holds only the facts that are new.
class FrameEncoder {
 public:
  // Valid until the next call.
  std::string_view encode(const TraceBlock& block, const TraceFacts& facts);

 private:
  std::size_t tables_ = 1;
  std::size_t families_ = 1;
  std::size_t warnings_ = 0;
  std::string bytes_;
};

// Makes the rows of the frame that is in `block.text`, and adds to `facts`. False if it is no
// frame.
bool decode_frame(TraceBlock& block, TraceFacts& facts);

}  // namespace splitsim
