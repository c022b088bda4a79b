#pragma once

#include <deque>

#include "sim/base/time.h"

namespace splitsim {

class RegionServer;

// The server's WAL, which matters because too many files of it force flushes.
class WriteAheadLog {
 public:
  struct Size {
    int files;
    double bytes;
  };

  explicit WriteAheadLog(RegionServer& server);

  // The gate's count of logged bytes at which the current file is full.
  double next_roll_bytes() const { return next_roll_bytes_; }
  void roll_if_full();
  // Files that ended before the run, every `period` as far back as `span`.
  void assume_earlier_rolls(Time period, Time span);
  // What a recovery would have to read.
  Size unflushed();
  void roll_for_age();

 private:
  struct File {
    Time ended;
    double bytes;
  };

  double current_file_bytes();
  void roll();
  void drop_flushed_files();
  void flush_oldest_edits_if_too_many();

  RegionServer& server_;
  double next_roll_bytes_;
  std::deque<File> rolls_;  // those that may hold unflushed edits
};

}  // namespace splitsim
