#pragma once

#include <deque>

#include "sim/base/time.h"

namespace splitsim {

class RegionServer;

// The server's WAL, which matters because too many files of it force flushes.
class WriteAheadLog {
 public:
  explicit WriteAheadLog(RegionServer& server);

  // The gate's count of logged bytes at which the current file is full.
  double next_roll_bytes() const { return next_roll_bytes_; }
  void roll_if_full();
  void roll_for_age();

 private:
  void roll();
  void flush_oldest_edits_if_too_many();

  RegionServer& server_;
  double next_roll_bytes_;
  std::deque<Time> rolls_;  // when each file that may hold unflushed edits ended
};

}  // namespace splitsim
